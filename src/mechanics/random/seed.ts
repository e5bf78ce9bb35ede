import { mustBe } from '../../base/guards.js';
import { GENERATOR, type RandomState } from './state.js';

/**
 * A new generator. The same seed gives the same draws on every machine and in every release; seeds that differ at all,
 * even `1` and `'1'`, give unrelated ones. It is not cryptographic.
 *
 * @param seed Any finite number or any string.
 */
export function createRandom(seed: number | string): RandomState {
  if (typeof seed !== 'string' && !Number.isFinite(seed)) {
    throw new TypeError(mustBe('random seed', 'a finite number or a string', seed));
  }
  // A number's text holds all its bits, and reads -0 as 0, just as a seed that was stored as JSON comes back.
  const text = String(seed);
  const random: RandomState = { quiesceRandom: GENERATOR, s0: 1, s1: 2, s2: 3, s3: typeof seed === 'string' ? 4 : 5 };
  for (let index = 0; index < text.length; index++) absorb(random, text.charCodeAt(index));
  absorb(random, text.length);
  return random;
}

/** Stirs a word into all 128 bits. Each line can be undone, so nothing that was absorbed earlier is lost. */
function absorb(random: RandomState, word: number): void {
  random.s0 = scramble((random.s0 ^ word) + random.s3);
  random.s1 = scramble(random.s1 + random.s0);
  random.s2 = scramble(random.s2 + random.s1);
  random.s3 = scramble(random.s3 + random.s2);
}

/** MurmurHash3's 32-bit finaliser: one-to-one, and each input bit flips about half of the output. */
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}
