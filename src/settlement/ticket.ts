import type { Claim } from './duplicates.js';

/**
 * An accepted job. The kernel reads this, never the job, which its owner may change or reuse.
 *
 * A wave is a list of tickets linked by `next`: most waves are tiny, and an array would cost more than their jobs.
 */
export interface Ticket<Job = unknown> {
  readonly job: Job;
  readonly kind: string;
  readonly key: string;
  readonly priority: number;
  /** What keeps duplicates out. A `repeat` job has none. */
  readonly claim: Claim | undefined;
  /** The job that enqueued this one, if the call is traced. */
  readonly cause: Ticket<Job> | undefined;
  /** -1 until the job starts. */
  step: number;
  next: Ticket<Job> | undefined;
}
