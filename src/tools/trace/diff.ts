import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { PayloadComparer, policyOf, sameRank } from './compare.js';
import { checkTrace } from './structure.js';

/** Where two traces part. */
export interface TraceDifference<A extends SettlementJob = SettlementJob, B extends SettlementJob = A> {
  step: number;
  /** The first trace's entry; absent if that trace has ended. */
  a?: SettlementTraceEntry<A>;
  /** The second trace's entry; absent if that trace has ended. */
  b?: SettlementTraceEntry<B>;
}

/**
 * The first step at which two traces differ in job, payload, wave or cause, or `undefined` if they agree. Jobs are
 * compared by value, and a trace agrees with its copy through JSON. `duplicates` and `deferred` are ignored.
 */
export function diffTraces<A extends SettlementJob, B extends SettlementJob = A>(
  a: readonly SettlementTraceEntry<A>[],
  b: readonly SettlementTraceEntry<B>[],
): TraceDifference<A, B> | undefined {
  checkTrace(a, 'a');
  checkTrace(b, 'b');
  const payloads = new PayloadComparer();
  for (const [position, left] of a.entries()) {
    const right = b[position];
    if (!right) return { step: left.step, a: left };
    const same =
      left.step === right.step &&
      left.wave === right.wave &&
      left.parentStep === right.parentStep &&
      sameRank(left.job, right.job) &&
      policyOf(left.job) === policyOf(right.job) &&
      payloads.difference(left.job, right.job) === undefined;
    if (!same) return { step: Math.min(left.step, right.step), a: left, b: right };
  }
  const extra = b[a.length];
  return extra && { step: extra.step, b: extra };
}
