import type { Lock } from './duplicates.js';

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
  // Declared only, since a field would be set twice: to undefined, and then by the constructor.
  declare readonly job: Job;
  declare readonly kind: string;
  declare readonly key: string;
  declare readonly priority: number;
  /** What keeps duplicates out. A `repeat` job has none. */
  declare readonly lock: Lock | undefined;
  /** The job that handed this one over, if the call is traced. */
  declare readonly cause: Ticket<Job> | undefined;
  /** A `Waiting` until the job starts. */
  declare step: number;
  declare next: Ticket<Job> | undefined;

  constructor(job: Job, kind: string, key: string, priority: number, lock?: Lock, cause?: Ticket<Job>) {
    this.job = job;
    this.kind = kind;
    this.key = key;
    this.priority = priority;
    this.lock = lock;
    this.cause = cause;
    this.step = Waiting.Enqueued;
    this.next = undefined;
  }
}

export function listTickets<Job>(first: Ticket<Job> | undefined): Ticket<Job>[] {
  const tickets: Ticket<Job>[] = [];
  for (let ticket = first; ticket !== undefined; ticket = ticket.next) tickets.push(ticket);
  return tickets;
}
