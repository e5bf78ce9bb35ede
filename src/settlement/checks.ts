/** The checks run at every step, so each is a bare condition, and the wording is worked out only after it fails. */
import { describeValue } from '../base/describe.js';
import { dismissPromise, isCount, mustBe } from '../base/guards.js';
import { describeJob } from './describe.js';
import type { Ticket } from './ticket.js';

export function checkCall(seeds: unknown, resolve: unknown, maxSteps: number, trace: unknown): void {
  if (!isCount(maxSteps, 1)) throw new RangeError(mustBe('settlement maxSteps', 'a positive safe integer', maxSteps));
  if (typeof trace !== 'boolean') throw new TypeError(mustBe('settlement trace', 'a boolean', trace));
  if (!Array.isArray(seeds)) throw new TypeError(mustBe('settlement seeds', 'an array', seeds));
  if (typeof resolve !== 'function') throw new TypeError(mustBe('settlement resolver', 'a function', resolve));
}

export function missingJob(job: unknown): never {
  throw new TypeError(mustBe('settlement job', 'an object', job));
}

export function checkJob(kind: unknown, key: unknown, priority: unknown, policy: unknown, ended: boolean): void {
  if (typeof kind !== 'string') throw badField(kind, key, 'kind', kind);
  if (typeof key !== 'string') throw badField(kind, key, 'key', key);
  if (typeof priority !== 'number' || Number.isNaN(priority)) throw badField(kind, key, 'priority', priority);
  if (policy !== 'repeat' && policy !== 'coalesce' && policy !== 'once') throw badField(kind, key, 'policy', policy);
  if (ended) throw tooLate(kind, key);
}

function badField(kind: unknown, key: unknown, field: 'kind' | 'key' | 'priority' | 'policy', value: unknown): Error {
  const expected = {
    kind: 'a string',
    key: 'a string',
    priority: 'a number',
    policy: '"repeat", "coalesce" or "once"',
  };
  return new TypeError(
    `job ${describeJob({ kind, key })} has ${field} ${describeValue(value)}; use ${expected[field]}`,
  );
}

function tooLate(kind: string, key: string): Error {
  return new Error(`job ${describeJob({ kind, key })} came after its settlement had ended`);
}

export function refusePromise(returned: unknown, ticket: Ticket): void {
  if (!dismissPromise(returned)) return;
  throw new TypeError(`the resolver returned a promise for job ${describeJob(ticket)}; it must be synchronous`);
}
