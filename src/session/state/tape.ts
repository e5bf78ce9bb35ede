/**
 * A tape lists all that is in some JSON values, in the order of a walk: each value, followed for an array by its length
 * and items, and for an object by its keys and values and then `undefined`. Comparing with a tape takes half the time
 * of copying, or of comparing with other objects.
 */
import { hasOwn, isContainer, isPlain } from '../../base/json/value.js';

export type Tape = readonly unknown[];

export function record(values: readonly unknown[]): Tape {
  const tape: unknown[] = [];
  for (const value of values) recordValue(value, tape);
  return tape;
}

function recordValue(value: unknown, tape: unknown[]): void {
  tape.push(value);
  if (Array.isArray(value)) {
    tape.push(value.length);
    for (const item of value) recordValue(item, tape);
  } else if (isContainer(value)) {
    for (const key in value) {
      if (!hasOwn(value, key)) continue;
      tape.push(key);
      recordValue(value[key], tape);
    }
    tape.push(undefined);
  }
}

/**
 * Whether `count` values from `from` are as recorded, keys in the same order. With `areLent` they must be the very
 * arrays and objects that were recorded; without, any plain ones will do.
 */
export function matches(
  values: readonly unknown[],
  from: number,
  count: number,
  tape: Tape,
  areLent: boolean,
): boolean {
  return matchItems(values, from, from + count, tape, 0, areLent) >= 0;
}

// These three return the place on the tape after what they matched, or -1. The loops spell out a comparison for each
// type, since engines compile one well only where it always sees the same; a shared function took a third longer.
function matchItems(
  values: readonly unknown[],
  from: number,
  to: number,
  tape: Tape,
  at: number,
  areLent: boolean,
): number {
  for (let index = from; index < to; index++) {
    const value = values[index];
    const was = tape[at++];
    if (typeof value === 'number') {
      if (typeof was !== 'number' || value !== was || Object.is(value, -0)) return -1;
    } else if (typeof value === 'string') {
      if (typeof was !== 'string' || value !== was) return -1;
    } else if (typeof value !== 'object' || value === null) {
      if (value !== was) return -1;
    } else if ((at = matchContainer(value, was, tape, at, areLent)) < 0) return -1;
  }
  return at;
}

function matchFields(object: Record<string, unknown>, tape: Tape, at: number, areLent: boolean): number {
  for (const key in object) {
    if (tape[at++] !== key) return -1;
    const value = object[key];
    const was = tape[at++];
    if (typeof value === 'number') {
      if (typeof was !== 'number' || value !== was || Object.is(value, -0)) return -1;
    } else if (typeof value === 'string') {
      if (typeof was !== 'string' || value !== was) return -1;
    } else if (typeof value !== 'object' || value === null) {
      if (value !== was) return -1;
    } else if ((at = matchContainer(value, was, tape, at, areLent)) < 0) return -1;
  }
  return tape[at] === undefined ? at + 1 : -1;
}

function matchContainer(value: object, was: unknown, tape: Tape, at: number, areLent: boolean): number {
  if (areLent ? value !== was : !isContainer(was) || !isPlain(value)) return -1;
  if (!Array.isArray(value)) return matchFields(value as Record<string, unknown>, tape, at, areLent);
  return value.length === tape[at] ? matchItems(value, 0, value.length, tape, at + 1, areLent) : -1;
}
