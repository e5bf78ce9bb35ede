import type { RandomState } from '../random/state.js';
import { nextWord } from '../random/xoshiro.js';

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
