import { hasOwn, isRecord, setOwn } from '../../base/json/value.js';
import { randomInt } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';

/**
 * A command with about a third of its parts taken from another, where the two have the same shape. Commands
 * too varied to list are mostly made of parts, such as an order for each unit, and a good one is close to a better one.
 */
export function blend(good: unknown, other: unknown, random: RandomState): unknown {
  if (Array.isArray(good) && Array.isArray(other)) {
    return good.map((item: unknown, index) => (index < other.length ? blend(item, other[index], random) : item));
  }
  if (isRecord(good) && isRecord(other) && Object.keys(good).every((key) => hasOwn(other, key))) {
    const blended = {};
    for (const key of Object.keys(good)) setOwn(blended, key, blend(good[key], other[key], random));
    return blended;
  }
  return randomInt(random, 0, 2) === 0 ? other : good;
}
