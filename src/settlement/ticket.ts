import type { Claim } from './duplicates.js';

/**
 * An accepted job. The kernel reads this, never the job, which its owner may change or reuse.
 *
 * A wave is a list of tickets linked by `next`: most waves are tiny, and an array would cost more than their jobs.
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
  /** Whether only its priority sorts it. */
  declare readonly nested: boolean;
  /** -1 until the job starts. */
  declare step: number;
  declare next: Ticket<Job> | undefined;

  constructor(
    job: Job,
    kind: string,
    key: string,
    priority: number,
    claim: Claim | undefined,
    cause: Ticket<Job> | undefined,
    nested: boolean,
  ) {
    this.job = job;
    this.kind = kind;
    this.key = key;
    this.priority = priority;
    this.claim = claim;
    this.cause = cause;
    this.nested = nested;
    this.step = -1;
    this.next = undefined;
  }
}
