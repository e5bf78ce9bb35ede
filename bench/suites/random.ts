import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { congruential32 } from 'pure-rand/generator/congruential32';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { xorshift128plus } from 'pure-rand/generator/xorshift128plus';
import { createRandom, randomFloat, randomInt, type RandomState } from 'quiesce';
import type { Case, Suite, Work } from '../harness/suite.js';

const DRAWS = 10_000;
const PEERS = { xoroshiro128plus, xorshift128plus, congruential32 };

type Draw<Generator> = (generator: Generator, index: number) => number;

function draws<Generator>(generator: Generator, draw: Draw<Generator>): Work {
  return () => {
    let high = 0;
    for (let index = 0; index < DRAWS; index++) if (draw(generator, index) > 0.5) high++;
    return high;
  };
}

function race(name: string, ours: Draw<RandomState>, theirs: Draw<ReturnType<typeof congruential32>>): Case {
  const sides: Case['sides'] = { quiesce: () => draws(createRandom(42), ours) };
  for (const [peer, create] of Object.entries(PEERS)) sides[peer] = () => draws(create(42), theirs);
  return { name, sides, operations: DRAWS, resultsDiffer: true };
}

function integers(name: string, min: number, max: number): Case {
  return race(
    `randomInt, ${name}`,
    (random) => randomInt(random, min, max),
    (generator) => uniformInt(generator, min, max),
  );
}

export default {
  title: "Random numbers, a draw, beside pure-rand's fastest generators",
  cases: [
    integers('a die', 1, 6),
    race(
      'randomInt, a new range each time',
      (random, index) => randomInt(random, 0, index + 1),
      (generator, index) => uniformInt(generator, 0, index + 1),
    ),
    integers('up to a billion', 0, 1e9),
    integers('up to 3 billion', 0, 3e9),
    integers('up to 2^48', 0, 2 ** 48),
    race('randomFloat', randomFloat, uniformFloat64),
  ],
} satisfies Suite;
