import type { SettlementJob } from '../../settlement/types.js';
import { sameScalar } from './payload.js';

/** Whether two jobs tie on everything that orders a wave. */
export function sameRank(a: SettlementJob, b: SettlementJob): boolean {
  // Defaults and not `??`: a priority of null was infinite before it went through JSON.
  const { priority: left = 0 } = a;
  const { priority: right = 0 } = b;
  return a.key === b.key && a.kind === b.kind && sameScalar(left, right);
}

export function policyOf(job: SettlementJob): NonNullable<SettlementJob['policy']> {
  return job.policy ?? 'repeat';
}
