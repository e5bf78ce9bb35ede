import { describePath, describeValue, type Path } from '../describe.js';
import { equalJson } from './equal.js';
import { hasOwn, isContainer } from './value.js';

type Container = Record<string | number, unknown>;

export interface Difference {
  /** Such as `state.units[0].hp`. */
  path: string;
  /** Such as `state.units[0].hp is 3, not 4`. */
  text: string;
}

/**
 * Where `actual`, which may be anything, first differs from the plain JSON `expected`. As when a state is saved, key
 * order does not count and an `undefined` property is absent.
 */
export function findDifference(
  actual: unknown,
  expected: unknown,
  label: string,
  keys: Path = [],
): Difference | undefined {
  if (equalJson(expected, actual)) return undefined;
  if (!isContainer(actual) || !isContainer(expected) || Array.isArray(actual) !== Array.isArray(expected)) {
    const show = (value: unknown): string => (value === undefined ? 'absent' : describeValue(value));
    const path = describePath(label, keys);
    return { path, text: `${path} is ${show(actual)}, not ${show(expected)}` };
  }
  for (const key of new Set([...keysOf(expected), ...keysOf(actual)])) {
    const difference = findDifference(own(actual, key), own(expected, key), label, [...keys, key]);
    if (difference !== undefined) return difference;
  }
  return undefined;
}

export function keysOf(container: Container): Iterable<string | number> {
  return Array.isArray(container) ? container.keys() : Object.keys(container);
}

function own(container: Container, key: string | number): unknown {
  return hasOwn(container, String(key)) ? container[key] : undefined;
}
