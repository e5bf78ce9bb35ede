export const GENERATOR = 'xoshiro128**';

/**
 * A seeded generator as plain JSON. Keep it in the game's state, so that it is saved, cloned and replayed with it, and
 * out of every observation: it gives away all future draws. Only the `random…` functions and `shuffle` change it.
 */
export interface RandomState {
  /** Names the algorithm, and lets a session recognise a generator that leaks into a view. */
  readonly quiesceRandom: typeof GENERATOR;
  /** The four words of state: signed 32-bit integers, not all zero. */
  s0: number;
  s1: number;
  s2: number;
  s3: number;
}

/** Whether an object is a generator's state. It reads one property, so it can be asked of every object in a view. */
export function isRandomState(value: object): boolean {
  return (value as Partial<RandomState>).quiesceRandom === GENERATOR;
}
