import { describePath, type Path } from '../../base/describe.js';
import { findDifference, keysOf } from '../../base/json/difference.js';
import { equalJson } from '../../base/json/equal.js';
import { isContainer } from '../../base/json/value.js';
import { Violation } from './violation.js';

export function includesJson(list: readonly unknown[], value: unknown): boolean {
  return list.some((item) => equalJson(item, value));
}

/** Each caller revises the code to that of its own law. */
export function expectSame(actual: unknown, expected: unknown, label: string = 'state'): void {
  const difference = findDifference(actual, expected, label);
  if (difference) throw new Violation('nondeterministic', difference.text);
}

/** Two paths to one object, as "state.target and state.units[0]". */
export function describeSharing(state: unknown): string | undefined {
  const paths = new Map<unknown, Path>([[state, []]]);
  for (const [holder, path] of paths) {
    if (!isContainer(holder)) continue;
    for (const key of keysOf(holder)) {
      const item = holder[key];
      const earlier = paths.get(item);
      if (earlier) return `${describePath('state', earlier)} and ${describePath('state', [...path, key])}`;
      if (isContainer(item)) paths.set(item, [...path, key]);
    }
  }
  return undefined;
}
