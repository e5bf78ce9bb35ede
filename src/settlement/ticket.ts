import { describeJob, describeValue } from './describe.js';
import type { SettlementJob, SettlementPolicy } from './types.js';

/** A job's place in the cascade. The kernel reads this, never the job, which its owner may change or reuse. */
export interface Ticket<Job = unknown> {
  readonly job: Job;
  readonly kind: string;
  readonly key: string;
  readonly priority: number;
  readonly policy: SettlementPolicy;
  /** The job that enqueued this one, if the call is traced. */
  readonly cause: Ticket<Job> | undefined;
  /** -1 until the job starts. */
  step: number;
}

/** Reads each of the job's fields once, and throws a `TypeError` for a bad one. */
export function readJob<Job extends SettlementJob>(job: Job, cause: Ticket<Job> | undefined): Ticket<Job> {
  if (job === undefined || job === null) throw new TypeError(`job is ${describeValue(job)}; use { kind, key }`);
  const { kind, key, priority = 0, policy = 'repeat' } = job;
  const ticket = { job, kind, key, priority, policy, cause, step: -1 };
  if (typeof kind !== 'string') throw badField(ticket, 'kind', 'a string');
  if (typeof key !== 'string') throw badField(ticket, 'key', 'a string');
  if (typeof priority !== 'number' || Number.isNaN(priority)) throw badField(ticket, 'priority', 'a number');
  if (policy !== 'repeat' && policy !== 'coalesce' && policy !== 'once') {
    throw badField(ticket, 'policy', '"repeat", "coalesce" or "once"');
  }
  return ticket;
}

function badField(ticket: Ticket, field: keyof SettlementJob, expected: string): TypeError {
  return new TypeError(`job ${describeJob(ticket)} has ${field} ${describeValue(ticket[field])}; use ${expected}`);
}
