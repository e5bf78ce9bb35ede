import { describeValue } from '../../base/describe.js';
import { mustBe } from '../../base/guards.js';
import { isContainer } from '../../base/json/value.js';
import { isRandomState, type RandomState } from './state.js';

/** The next unsigned 32-bit output of xoshiro128** 1.1, by David Blackman and Sebastiano Vigna. */
export function nextWord(random: RandomState): number {
  if (random === undefined || random === null) throw unusable(random);
  const { s0, s1, s2, s3 } = random;
  // Without this, a damaged state would quietly give other numbers, and an all-zero one the same number for ever.
  if ((s0 | 0) !== s0 || (s1 | 0) !== s1 || (s2 | 0) !== s2 || (s3 | 0) !== s3 || (s0 | s1 | s2 | s3) === 0) {
    throw unusable(random);
  }
  const even = s0 ^ s2;
  const odd = s1 ^ s3;
  random.s0 = s0 ^ odd;
  random.s1 = s1 ^ even;
  random.s2 = even ^ (s1 << 9);
  random.s3 = (odd << 11) | (odd >>> 21);
  const scaled = Math.imul(s1, 5);
  return Math.imul((scaled << 7) | (scaled >>> 25), 9) >>> 0;
}

function unusable(value: unknown): TypeError {
  if (!isContainer(value) || !isRandomState(value))
    return new TypeError(mustBe('random', 'a state made by createRandom', value));
  const { s0, s1, s2, s3 } = value;
  const words = [s0, s1, s2, s3].map(describeValue).join(', ');
  return new TypeError(
    `random state is corrupt: s0 to s3 must be signed 32-bit integers, not all zero, but are ${words}`,
  );
}
