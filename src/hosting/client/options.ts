import { describeValue } from '../../base/describe.js';

/** Timers take a signed 32-bit delay, and fire at once when given a longer one. */
const MAX = 2_147_483_647;

export function checkInteger(value: number, name: string, min: number): number {
  if (Number.isInteger(value) && value >= min && value <= MAX) return value;
  throw new RangeError(`${name} must be an integer from ${min} to ${MAX}, but is ${describeValue(value)}`);
}
