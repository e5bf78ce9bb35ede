import type { SettlementJob } from '../../settlement/types.js';
import { sameScalar } from './payload.js';

/** Whether two jobs tie on everything that orders a wave. */
export function sameRank(a: SettlementJob, b: SettlementJob): boolean {
  return a.key === b.key && a.kind === b.kind && samePriority(a, b);
}

// Defaults and not `??`: a priority of null was infinite before it went through JSON.
export function samePriority({ priority: a = 0 }: SettlementJob, { priority: b = 0 }: SettlementJob): boolean {
  return sameScalar(a, b);
}

export function policyOf(job: SettlementJob): NonNullable<SettlementJob['policy']> {
  return job.policy ?? 'repeat';
}
