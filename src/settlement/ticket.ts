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
  declare readonly job: Job;
  declare readonly kind: string;
  declare readonly key: string;
  declare readonly priority: number;
  /** What keeps duplicates out. A `repeat` job has none. */
  declare readonly claim: Claim | undefined;
  /** The job that handed this one over, if the call is traced. */
  declare readonly cause: Ticket<Job> | undefined;
  /** A `Waiting` until the job starts. */
  declare step: number;
  declare next: Ticket<Job> | undefined;

  constructor(
    job: Job,
    kind: string,
    key: string,
    priority: number,
    claim: Claim | undefined,
    cause: Ticket<Job> | undefined,
  ) {
    this.job = job;
    this.kind = kind;
    this.key = key;
    this.priority = priority;
    this.claim = claim;
    this.cause = cause;
    this.step = Waiting.Enqueued;
    this.next = undefined;
  }
}
