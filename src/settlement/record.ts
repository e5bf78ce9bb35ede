/** Writes the trace. A property that would be empty is left out. */
import type { Claim } from './duplicates.js';
import type { Ticket } from './ticket.js';
import type { SettlementJob, SettlementTraceEntry } from './types.js';

type Origin = Pick<SettlementTraceEntry, 'parentStep' | 'duplicates'>;

export function traceEntry<Job extends SettlementJob>(ticket: Ticket<Job>, wave: number): SettlementTraceEntry<Job> {
  // Not a filled literal: after one long cascade V8 would make every later entry in the old heap, which is far slower.
  const entry = {} as SettlementTraceEntry<Job>;
  entry.step = ticket.step;
  entry.wave = wave;
  entry.job = ticket.job;
  return withOrigin(entry, ticket);
}

/** Adds the step that enqueued a job, and the jobs that were rejected while it waited. */
export function withOrigin<Saved>(saved: Saved & Origin, { cause, claim }: Ticket): Saved {
  if (cause !== undefined) saved.parentStep = cause.step;
  if (claim?.duplicates !== undefined) saved.duplicates = claim.duplicates;
  return saved;
}

/** A `once` job that has started has an entry. Any other holder is waiting, and its claim keeps the list until then. */
export function recordDuplicate(
  trace: SettlementTraceEntry[] | undefined,
  claim: Claim,
  job: SettlementJob,
  cause: Ticket | undefined,
): void {
  const holder = claim.step < 0 ? claim : trace![claim.step]!;
  (holder.duplicates ??= []).push(cause === undefined ? { job } : { job, parentStep: cause.step });
}
