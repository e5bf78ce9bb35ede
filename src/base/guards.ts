/** Checks on what users pass in. Each error gives the field, the rule and the value. */
import { describeValue } from './describe.js';
import { isRecord } from './json/value.js';

/** Timers take a signed 32-bit delay, and fire at once when given a longer one. */
export const MAX_DELAY_MS = 2_147_483_647;

export function mustBe(name: string, expected: string, value: unknown, advice: string = ''): string {
  return `${name} must be ${expected}, but is ${describeValue(value)}${advice && `; ${advice}`}`;
}

export function isCount(value: unknown, least: number = 0): value is number {
  return Number.isSafeInteger(value) && (value as number) >= least;
}

export function isDuration(value: unknown): boolean {
  return Number.isFinite(value) && (value as number) >= 0;
}

/** Returns `value`, or throws a `RangeError`. Both bounds are included. */
export function checkCount(value: unknown, name: string, least: number = 0, most: number = Infinity): number {
  if (isCount(value, least) && value <= most) return value;
  const range = most === Infinity ? `a safe integer from ${least}` : `an integer from ${least} to ${most}`;
  throw new RangeError(mustBe(name, range, value));
}

export function assertText(value: unknown, name: string): asserts value is string {
  if (typeof value !== 'string' || value.trim() === '') throw new TypeError(mustBe(name, 'a non-blank string', value));
}

export function assertArray(value: unknown, name: string): void {
  if (!Array.isArray(value)) throw new TypeError(mustBe(name, 'an array', value));
}

export function assertRecord(value: unknown, name: string): void {
  if (!isRecord(value)) throw new TypeError(mustBe(name, 'an object', value));
}

export function assertFunction(value: unknown, name: string, advice?: string): void {
  if (typeof value !== 'function') throw new TypeError(mustBe(name, 'a function', value, advice));
}

/** A misspelt option would otherwise be ignored in silence. */
export function assertKnownOptions(options: unknown, caller: string, known: readonly string[]): void {
  assertRecord(options, `${caller} options`);
  for (const name in options as object) {
    if (known.includes(name)) continue;
    throw new TypeError(`${caller} has no option ${describeValue(name)}; its options are ${known.join(', ')}`);
  }
}

/**
 * Whether a rule, which must be synchronous, returned a promise. The caller then throws, so the promise's own rejection
 * is silenced: left unhandled, it would end the process after that error had been dealt with.
 */
export function dismissPromise(returned: unknown): boolean {
  if (typeof (returned as Partial<PromiseLike<unknown>> | null | undefined)?.then !== 'function') return false;
  (returned as Partial<Promise<unknown>>).catch?.(() => {});
  return true;
}
