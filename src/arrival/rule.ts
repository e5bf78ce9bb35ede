import { describeValue } from '../base/describe.js';
import { dismissPromise } from '../base/guards.js';

/** Something that may happen when an actor lands on a cell. Both functions are called as methods, and are synchronous. */
export interface ArrivalRule<State, Arrival, Event> {
  /** Reported when the rule runs. Orders rules of equal priority, lexically. Need not be unique. */
  id: string;
  /** Lower runs first. Any number but NaN. Default 0. */
  priority?: number | undefined;
  /** Asked just before the rule would run, so it sees what earlier rules did. Default: the rule always runs. */
  applies?(state: State, arrival: Arrival): boolean;
  /** Changes the state, and pushes whatever it has to report onto `events`. */
  apply(state: State, arrival: Arrival, events: Event[]): void;
}

export type AnyRule = ArrivalRule<unknown, unknown, unknown>;

/** Throws a `TypeError` that names the rule, unless each of its fields has the right type. */
export function checkRule(
  rule: { applies?: unknown; apply: unknown },
  id: unknown,
  priority: unknown,
  position: number,
): void {
  const { applies, apply } = rule;
  if (typeof id !== 'string') throw badField(id, position, 'id', id, 'a string');
  if (typeof priority !== 'number' || Number.isNaN(priority)) {
    throw badField(id, position, 'priority', priority, 'a number');
  }
  if (typeof apply !== 'function') throw badField(id, position, 'apply', apply, 'a function');
  if (applies !== undefined && typeof applies !== 'function') {
    throw badField(id, position, 'applies', applies, 'a function');
  }
}

export function refusePromise(returned: unknown, method: string, id: string, position: number): void {
  if (!dismissPromise(returned)) return;
  throw new TypeError(`${nameOf(id, position)} returned a promise from ${method}; rules must be synchronous`);
}

function badField(id: unknown, position: number, field: string, value: unknown, expected: string): TypeError {
  return new TypeError(`${nameOf(id, position)} has ${field} ${describeValue(value)}; use ${expected}`);
}

function nameOf(id: unknown, position: number): string {
  return `arrival rule ${typeof id === 'string' ? `${describeValue(id)} ` : ''}at index ${position}`;
}
