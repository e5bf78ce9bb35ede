import { describePath, describeValue, type Path } from '../../base/describe.js';
import { equalJson } from '../../base/json/equal.js';
import { hasOwn, isContainer } from '../../base/json/value.js';
import { Violation } from './violation.js';

type Container = Record<string | number, unknown>;

/**
 * Where `actual`, which may be anything, first differs from the plain JSON `expected`, as "state.hp is 3, not 4".
 * As when a state is saved, key order does not count and an `undefined` property is absent.
 */
export function describeDifference(
  actual: unknown,
  expected: unknown,
  label: string,
  path: Path = [],
): string | undefined {
  if (equalJson(expected, actual)) return undefined;
  if (!isContainer(actual) || !isContainer(expected) || Array.isArray(actual) !== Array.isArray(expected)) {
    const show = (value: unknown): string => (value === undefined ? 'absent' : describeValue(value));
    return `${describePath(label, path)} is ${show(actual)}, not ${show(expected)}`;
  }
  for (const key of new Set([...keysOf(expected), ...keysOf(actual)])) {
    const difference = describeDifference(own(actual, key), own(expected, key), label, [...path, key]);
    if (difference !== undefined) return difference;
  }
  return undefined;
}

export function isSameJson(actual: unknown, expected: unknown): boolean {
  return describeDifference(actual, expected, '') === undefined;
}

/** Each caller revises the code to that of its own law. */
export function expectNoDifference(difference: string | undefined): void {
  if (difference !== undefined) throw new Violation('nondeterministic', difference);
}

export function expectSameState(actual: unknown, expected: unknown): void {
  expectNoDifference(describeDifference(actual, expected, 'state'));
}

/** Two paths to one object, as "state.target and state.units[0]". */
export function describeSharing(state: unknown): string | undefined {
  const paths = new Map<unknown, Path>([[state, []]]);
  for (const [holder, path] of paths) {
    for (const key of isContainer(holder) ? keysOf(holder) : []) {
      const item = (holder as Container)[key];
      const earlier = paths.get(item);
      if (!isContainer(item)) continue;
      if (earlier) return `${describePath('state', earlier)} and ${describePath('state', [...path, key])}`;
      paths.set(item, [...path, key]);
    }
  }
  return undefined;
}

function keysOf(container: Container): Iterable<string | number> {
  return Array.isArray(container) ? container.keys() : Object.keys(container);
}

function own(container: Container, key: string | number): unknown {
  return hasOwn(container, String(key)) ? container[key] : undefined;
}
