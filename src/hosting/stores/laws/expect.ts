import type { SessionStore } from '../store.js';

/** By name. Each law gets an id that no session's starts with, and throws if it does not hold. */
export type Laws<Store = SessionStore> = Record<string, (store: Store, id: string) => Promise<void>>;

export const RACERS = 8;
export const RACES = 10;

export function expectList(actual: readonly unknown[], expected: readonly unknown[], what: string): void {
  expectSame(actual.length, expected.length, `${what}.length`);
  for (const [index, item] of expected.entries()) expectSame(actual[index], item, `${what}[${index}]`);
}

export function expectSame(actual: unknown, expected: unknown, what: string): void {
  if (actual !== expected) throw new Error(`${what} is ${show(actual)}, but should be ${show(expected)}`);
}

export function show(value: unknown): string {
  const text = typeof value === 'bigint' ? `${value}n` : String(JSON.stringify(value));
  return text.length > 100 ? `${text.slice(0, 80)}… (${text.length} characters)` : text;
}
