/**
 * The checks run at every step, so each is a bare condition, and the wording is worked out only after it fails. They
 * are kept short enough to inline, which is also why NaN is found without a call.
 */
import { describeValue } from '../base/describe.js';
import { dismissPromise, isCount, mustBe } from '../base/guards.js';
import { describeJob } from './describe.js';
import type { Ticket } from './ticket.js';

/** What the running step has done. It may hand over jobs or pause, but not both: a job that pauses runs again. */
export const enum Phase {
  Fresh,
  HandedOver,
  Pausing,
  Ended,
}

type Field = 'kind' | 'key' | 'priority' | 'policy';

export function checkCall(seeds: unknown, resolve: unknown, maxSteps: number, trace: unknown): void {
  if (!isCount(maxSteps, 1)) throw new RangeError(mustBe('settlement maxSteps', 'a positive safe integer', maxSteps));
  if (typeof trace !== 'boolean' && trace !== 'full') {
    throw new TypeError(mustBe('settlement trace', 'a boolean or "full"', trace));
  }
  if (!Array.isArray(seeds)) throw new TypeError(mustBe('settlement seeds', 'an array', seeds));
  if (typeof resolve !== 'function') throw new TypeError(mustBe('settlement resolver', 'a function', resolve));
}

export function missingJob(job: unknown): never {
  throw new TypeError(mustBe('settlement job', 'an object', job));
}

export function checkJob(kind: unknown, key: unknown, priority: unknown, policy: unknown, phase: Phase): void {
  let faulty: Field | undefined;
  if (typeof kind !== 'string') faulty = 'kind';
  else if (typeof key !== 'string') faulty = 'key';
  else if (typeof priority !== 'number' || priority !== priority) faulty = 'priority';
  else if (policy !== 'repeat' && policy !== 'coalesce' && policy !== 'once') faulty = 'policy';
  else if (phase < Phase.Pausing) return;
  throw badJob(kind, key, priority, policy, phase, faulty);
}

function badJob(kind: unknown, key: unknown, priority: unknown, policy: unknown, phase: Phase, faulty?: Field): Error {
  const job = { kind, key, priority, policy };
  if (faulty === undefined) return outOfPlace(job, phase);
  const expected =
    faulty === 'policy' ? '"repeat", "coalesce" or "once"' : faulty === 'priority' ? 'a number' : 'a string';
  return new TypeError(`job ${describeJob(job)} has ${faulty} ${describeValue(job[faulty])}; use ${expected}`);
}

export function outOfPlace(job: { kind: unknown; key: unknown }, phase: Phase): Error {
  const rule =
    phase === Phase.Ended
      ? 'came after its settlement had ended'
      : 'must return pause(), and not enqueue, nest or defer too';
  return new Error(`job ${describeJob(job)} ${rule}`);
}

export function refusePromise(returned: unknown, ticket: Ticket): void {
  if (!dismissPromise(returned)) return;
  throw new TypeError(`the resolver returned a promise for job ${describeJob(ticket)}; it must be synchronous`);
}
