import { describeValue } from '../../base/describe.js';

export function assertCount(value: number, name: string, least: number): void {
  if (!Number.isSafeInteger(value) || value < least) {
    throw new RangeError(`${name} must be a safe integer from ${least}, but is ${describeValue(value)}`);
  }
}

export function notAFunction(value: unknown, name: string, advice: string): TypeError {
  return new TypeError(`${name} must be a function, but is ${describeValue(value)}; ${advice}`);
}
