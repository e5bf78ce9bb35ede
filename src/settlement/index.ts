export { runSettlementCascade } from './cascade.js';
export { SettlementLimitError } from './limit.js';
export type {
  SettlementContext,
  SettlementJob,
  SettlementOptions,
  SettlementPolicy,
  SettlementResolver,
  SettlementResult,
  SettlementTraceEntry,
} from './types.js';
