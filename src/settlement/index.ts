export { runSettlementCascade } from './cascade.js';
export { SettlementLimitError } from './limit.js';
export { resumeSettlementCascade } from './resume.js';
export type {
  PausedSettlement,
  SettlementContext,
  SettlementDuplicate,
  SettlementJob,
  SettlementOptions,
  SettlementPolicy,
  SettlementResolver,
  SettlementResult,
  SettlementTraceEntry,
} from './types.js';
