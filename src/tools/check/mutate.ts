/** Commands as a careless or cheating client would send them. */
import { cloneJson } from '../../base/json/clone.js';
import { isContainer, isRecord, setOwn } from '../../base/json/value.js';
import { randomInt, randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';

/** Of every JSON type. No number is huge, since rules that loop that often would hang the check. */
export const JUNK: readonly unknown[] = [
  null,
  true,
  false,
  0,
  -1,
  0.5,
  1000,
  '',
  'junk',
  'constructor',
  [],
  [null],
  {},
];

/** How many random walks into the state look for a value like the one to replace. */
const WALKS = 8;

/** The command with one value changed, added or removed. It may by chance be the same. */
export function mutate(command: unknown, state: unknown, random: RandomState): unknown {
  const keys = isContainer(command) ? Object.keys(command) : [];
  if (keys.length > 0 && randomInt(random, 0, 3) > 0) {
    const key = randomPick(random, keys);
    const copy = cloneJson(command as Record<string, unknown>);
    setOwn(copy, key, mutate(copy[key], state, random));
    return copy;
  }
  const kind = randomInt(random, 0, 5);
  if (kind === 0) return randomPick(random, [...JUNK, [command]]);
  return (kind < 3 ? findAlike(command, state, random) : undefined) ?? nudge(command, keys, random);
}

function nudge(value: unknown, keys: readonly string[], random: RandomState): unknown {
  if (typeof value === 'number') {
    return randomPick(random, [value + 1, value - 1, 0 - value, value + 0.5, value + 10, String(value)]);
  }
  if (typeof value === 'string' && value !== '') {
    // As from "e2e4" to "e2e5".
    const place = randomInt(random, 0, 1) === 0 ? value.length - 1 : randomInt(random, 0, value.length - 1);
    const letter = String.fromCharCode(value.charCodeAt(place) + randomPick(random, [-1, 1]));
    return value.slice(0, place) + letter + value.slice(place + 1);
  }
  if (!isContainer(value)) return !value;
  const grows = randomInt(random, 0, 1) === 0;
  if (Array.isArray(value)) return grows ? [...(value as unknown[]), value[0] ?? null] : value.slice(1);
  const copy = cloneJson(value);
  if (grows || keys.length === 0) copy.extra = 1;
  else delete copy[randomPick(random, keys)];
  return copy;
}

/** A value of the state that has the same shape, such as a card of the deck in place of one in hand. */
function findAlike(value: unknown, state: unknown, random: RandomState): unknown {
  const shapeOf = (one: unknown): string => (isRecord(one) ? `{${Object.keys(one).join()}}` : typeof one);
  const shape = shapeOf(value);
  for (let walk = 0; walk < WALKS && !Array.isArray(value); walk++) {
    for (let place = state; isContainer(place);) {
      const items: readonly unknown[] = Array.isArray(place) ? place : Object.values(place);
      if (items.length === 0) break;
      place = randomPick(random, items);
      if (place !== value && shapeOf(place) === shape) return cloneJson(place);
    }
  }
  return undefined;
}
