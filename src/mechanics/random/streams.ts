import { createRandom } from './seed.js';
import type { RandomState } from './state.js';
import { nextWord } from './xoshiro.js';

/** A generator for those who play the game of this seed, unrelated to any that the game itself makes from it. */
export function playersRandom(seed: number): RandomState {
  // Sixteen bits to a character: printing and hashing a long seed in decimal costs nearly half of a short game.
  return Number.isSafeInteger(seed) && seed >= 0
    ? createRandom(String.fromCharCode(seed, seed / 0x1_0000, seed / 0x1_0000_0000, seed / 0x1_0000_0000_0000))
    : createRandom(`players of ${seed}`);
}

/** A new generator filled from the draws of another, which costs far less than hashing a seed. */
export function forkRandom(parent: RandomState): RandomState {
  return {
    quiesceRandom: parent.quiesceRandom,
    s0: nextWord(parent) | 0,
    s1: nextWord(parent) | 0,
    s2: nextWord(parent) | 0,
    // The words must not all be zero.
    s3: nextWord(parent) | 1,
  };
}
