import { describeValue } from '../base/describe.js';
import { dismissPromise } from '../base/guards.js';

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
