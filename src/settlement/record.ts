/**
 * Writes the trace and the pause. A property that would be empty is left out.
 *
 * Users store a pause and it enters their digests, so its layout, and the order of each list, are fixed for its format.
 * Nothing in it may depend on how the kernel hashes.
 */
import { describeJob } from './describe.js';
import { type Lock, type Locks, listLocks } from './duplicates.js';
import { listTickets, type Ticket } from './ticket.js';
import type { PausedSettlement, SettlementJob, SettlementTraceEntry, WaitingJob } from './types.js';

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
function withOrigin<Saved>(saved: Saved & Origin, { cause, lock }: Ticket): Saved {
  if (cause !== undefined) saved.parentStep = cause.step;
  if (lock?.duplicates !== undefined) saved.duplicates = lock.duplicates;
  return saved;
}

/** A `once` job that has started has an entry. Any other holder is waiting, and its lock keeps the list until then. */
export function recordDuplicate(
  trace: SettlementTraceEntry[] | undefined,
  lock: Lock,
  job: SettlementJob,
  cause: Ticket | undefined,
): void {
  const holder = lock.step < 0 ? lock : trace![lock.step]!;
  (holder.duplicates ??= []).push(cause === undefined ? { job } : { job, parentStep: cause.step });
}

export function saveWave<Job extends SettlementJob>(first: Ticket<Job> | undefined): WaitingJob<Job>[] {
  return listTickets(first).map((ticket) => {
    const { job, kind, key, priority, lock } = ticket;
    return withOrigin({ job, kind, key, priority, policy: lock?.policy ?? 'repeat' }, ticket);
  });
}

/** The `once` jobs that ran before step number `steps`. */
export function saveSpent(locks: Locks | undefined, steps: number): PausedSettlement['once'] {
  return listLocks(locks?.buckets ?? [])
    .filter(({ step }) => step >= 0 && step < steps)
    .map(({ kind, key, step }) => ({ kind, key, step }))
    .sort((a, b) => a.step - b.step);
}

/** JSON would turn an infinite priority into null, and the loss would show only when the game was loaded. */
export function checkSavable(paused: PausedSettlement): void {
  const deferred = paused.deferred.map((job) => ({ job }));
  for (const entries of [[paused], paused.trace, paused.thisWave, paused.nextWave, deferred])
    entries.forEach(checkEntry);
}

function checkEntry({ job, duplicates }: Pick<WaitingJob, 'job' | 'duplicates'>): void {
  if (Math.abs(job.priority ?? 0) === Infinity) {
    throw new TypeError(`job ${describeJob(job)} has priority ${job.priority}; a pause can save only a finite number`);
  }
  duplicates?.forEach(checkEntry);
}
