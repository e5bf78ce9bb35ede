// Stored games depend on which outputs each function consumes and what it makes of them: neither may ever change.
// 2³² is spelled out, since bundlers turn a named constant into a variable, which every draw then has to load.
import { assertArray, mustBe } from '../../base/guards.js';
import type { RandomState } from './state.js';
import { nextWord } from './xoshiro.js';

/** A number from 0 up to, but without, 1, with 53 random bits. Advances `random` in place. */
export function randomFloat(random: RandomState): number {
  return ((nextWord(random) >>> 11) * 0x1_0000_0000 + nextWord(random)) / 0x20_0000_0000_0000;
}

/** An integer from `min` to `max`, both included, each equally likely. Any safe integers do. Advances `random` in place. */
export function randomInt(random: RandomState, min: number, max: number): number {
  if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || min > max) throw badBounds(min, max);
  return max - min < 0x1_0000_0000 ? min + below(random, max - min + 1) : wideInt(random, min, max);
}

/** One of `items`, each equally likely. Throws if there are none. Advances `random` in place. */
export function randomPick<Item>(random: RandomState, items: readonly Item[]): Item {
  assertArray(items, 'randomPick items');
  if (items.length === 0) throw new RangeError('randomPick items must not be empty');
  return items[below(random, items.length)] as Item;
}

/** A new array of `items`, with each order equally likely. Advances `random` in place. */
export function shuffle<Item>(random: RandomState, items: readonly Item[]): Item[] {
  assertArray(items, 'shuffle items');
  const shuffled = items.slice();
  for (let last = shuffled.length - 1; last > 0; last--) {
    const chosen = below(random, last + 1);
    const item = shuffled[chosen] as Item;
    shuffled[chosen] = shuffled[last] as Item;
    shuffled[last] = item;
  }
  return shuffled;
}

/**
 * An output's remainder by a `count` up to 2³². An output in the last, incomplete run of `count` would favour the low
 * results, so it is drawn again. Each `>>> 0` keeps the engine in integers; a floating-point `%` is twenty times slower.
 */
function below(random: RandomState, count: number): number {
  if (count === 0x1_0000_0000) return nextWord(random);
  for (;;) {
    const word = nextWord(random) >>> 0;
    const remainder = (word % (count >>> 0)) >>> 0;
    if ((word - remainder) >>> 0 <= -count >>> 0) return remainder;
  }
}

/** Draws a block of 2³² and a place in it, until that is in range. `max - min` is no use here: it may be inexact. */
function wideInt(random: RandomState, min: number, max: number): number {
  const firstBlock = Math.floor(min / 0x1_0000_0000);
  const blocks = Math.floor(max / 0x1_0000_0000) - firstBlock + 1;
  for (;;) {
    const value = (firstBlock + below(random, blocks)) * 0x1_0000_0000 + nextWord(random);
    if (value >= min && value <= max) return value;
  }
}

function badBounds(min: number, max: number): RangeError {
  const [name, value] = Number.isSafeInteger(min) ? ['max', max] : ['min', min];
  return new RangeError(
    Number.isSafeInteger(value)
      ? `randomInt min must not be above max, but min is ${min} and max is ${max}`
      : mustBe(`randomInt ${name}`, 'a safe integer', value),
  );
}
