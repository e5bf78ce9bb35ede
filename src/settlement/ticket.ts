import type { Claim } from './duplicates.js';

/** In place of a step, for a job that has not started. */
export const enum Waiting {
  Enqueued = -1,
  Nested = -2,
}

/**
 * An accepted job. The kernel reads this, never the job, which its owner may change or reuse.
 *
 * A wave is a list of tickets linked by `next`: most waves are tiny, and an array would cost more than their jobs.
 * It is a class because V8 makes a literal at half the speed once a fractional priority follows whole ones.
 */
export class Ticket<Job = unknown> {
  /** A `Waiting` until the job starts. */
  step: number = Waiting.Enqueued;
  next: Ticket<Job> | undefined;

  constructor(
    readonly job: Job,
    readonly kind: string,
    readonly key: string,
    readonly priority: number,
    /** What keeps duplicates out. A `repeat` job has none. */
    readonly claim: Claim | undefined,
    /** The job that handed this one over, if the call is traced. */
    readonly cause: Ticket<Job> | undefined,
  ) {}
}
