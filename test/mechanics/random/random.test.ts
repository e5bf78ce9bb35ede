import fc from 'fast-check';
import { createRandom, randomFloat, randomInt, randomPick, shuffle } from 'quiesce';
import { describe, expect, it } from 'vitest';

const MAX = Number.MAX_SAFE_INTEGER;
const WORD = 2 ** 32;
const seeds = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.string({ unit: 'binary' }));
const times = (count, draw) => Array.from({ length: count }, draw);
const stateOf = (s0, s1, s2, s3) => ({ quiesceRandom: 'xoshiro128**', s0, s1, s2, s3 });
const nextWord = (random) => randomInt(random, 0, WORD - 1);

/** How far the counts are from even, in standard deviations of chi-squared. */
function unevenness(values, kinds) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  expect(counts.size).toBe(kinds);
  const expected = values.length / kinds;
  const chiSquared = [...counts.values()].reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  return (chiSquared - (kinds - 1)) / Math.sqrt(2 * (kinds - 1));
}

describe('the sequence, which stored games depend on', () => {
  // From the tests of the Rust crate rand_xoshiro 0.6.0 (MIT or Apache-2.0), whose authors produced it with Blackman
  // and Vigna's reference program, xoshiro128starstar.c 1.1.
  it('matches the reference output of xoshiro128**', () => {
    const random = stateOf(1, 2, 3, 4);
    expect(times(10, () => nextWord(random))).toEqual([
      11520, 0, 5927040, 70819200, 2031721883, 1637235492, 1287239034, 3734860849, 3729100597, 4258142804,
    ]);
  });

  it('never changes for a seed', () => {
    expect([0, 0.5, -MAX, '', 'vault 🗝'].map((seed) => JSON.stringify(createRandom(seed)))).toMatchInlineSnapshot(`
      [
        "{"quiesceRandom":"xoshiro128**","s0":1912477220,"s1":-1089190753,"s2":1068582396,"s3":-1395714198}",
        "{"quiesceRandom":"xoshiro128**","s0":950599578,"s1":1511543299,"s2":-451054594,"s3":723384047}",
        "{"quiesceRandom":"xoshiro128**","s0":1960478140,"s1":-939864717,"s2":830320699,"s3":648069863}",
        "{"quiesceRandom":"xoshiro128**","s0":-871541811,"s1":1139810000,"s2":12670832,"s3":344655783}",
        "{"quiesceRandom":"xoshiro128**","s0":499572725,"s1":-121888475,"s2":1080791551,"s3":1395528327}",
      ]
    `);
  });

  it('never changes for a function', () => {
    const random = createRandom(2024);
    expect({
      float: randomFloat(random),
      dice: times(8, () => randomInt(random, 1, 6)).join(' '),
      wide: randomInt(random, -MAX, MAX),
      pick: randomPick(random, [...'abcdefg']),
      shuffled: shuffle(random, [...'abcdefg']).join(''),
      next: nextWord(random),
    }).toMatchInlineSnapshot(`
      {
        "dice": "2 1 5 3 1 2 2 2",
        "float": 0.1415461199628686,
        "next": 417031552,
        "pick": "g",
        "shuffled": "gbcaefd",
        "wide": -7985289160620772,
      }
    `);
  });

  it('carries on alike after JSON, and in a shallow copy', () => {
    fc.assert(
      fc.property(seeds, (seed) => {
        const random = createRandom(seed);
        randomFloat(random);
        const copies = [JSON.parse(JSON.stringify(random)), { ...random }];
        const expected = times(5, () => randomFloat(random));
        for (const copy of copies) expect(times(5, () => randomFloat(copy))).toEqual(expected);
      }),
    );
  });
});

describe('seeds', () => {
  it('counts every bit of a number', () => {
    const bytes = new DataView(new ArrayBuffer(8));
    const flipped = times(64, (_, bit) => {
      bytes.setFloat64(0, 1e-5 / 3);
      bytes.setBigUint64(0, bytes.getBigUint64(0) ^ (1n << BigInt(bit)));
      return bytes.getFloat64(0);
    });
    const all = [1e-5 / 3, ...flipped, 0, ...times(53, (_, bit) => 2 ** bit), MAX, MAX - 1, -1];
    expect(new Set(all.map((seed) => nextWord(createRandom(seed)))).size).toBe(all.length);
  });

  it('tells apart strings that are nearly the same', () => {
    const long = 'x'.repeat(1000);
    const all = [1, '1', '', '\0', '\0\0', 'ab', 'ba', '\ud800', '\ud801', '\u0101', '\x01', `a${long}`, `b${long}`];
    expect(new Set(all.map((seed) => nextWord(createRandom(seed)))).size).toBe(all.length);
  });

  it('reads -0 as 0, as JSON does', () => expect(createRandom(-0)).toEqual(createRandom(0)));

  it('gives neighbouring seeds unrelated first draws', () => {
    const first = times(20_001, (_, seed) => randomInt(createRandom(seed), 0, 9));
    const pairs = times(10_000, (_, index) => first[2 * index] * 10 + first[2 * index + 1]);
    expect(unevenness(pairs, 100)).toBeLessThan(4);
  });
});

describe('randomInt', () => {
  const bounds = fc
    .tuple(fc.maxSafeInteger(), fc.integer({ min: 0, max: 54 }), fc.bigInt(0n, 2n ** 54n))
    .map(([min, bits, size]) => [min, Math.min(MAX, Number(BigInt(min) + (size % 2n ** BigInt(bits))))]);

  /** The same method in exact arithmetic. */
  function model(random, min, max) {
    const below = (count) => {
      for (;;) {
        const word = BigInt(nextWord(random));
        if (word < (2n ** 32n / count) * count) return word % count;
      }
    };
    if (max - min < 2n ** 32n) return min + below(max - min + 1n);
    for (;;) {
      const value = (((min >> 32n) + below((max >> 32n) - (min >> 32n) + 1n)) << 32n) + BigInt(nextWord(random));
      if (value >= min && value <= max) return value;
    }
  }

  it('agrees with exact arithmetic, for ranges of every size', () => {
    const edges = [WORD - 2, WORD - 1, WORD, 2 ** 31, 0].map((max) => [1, [0, max]]);
    fc.assert(
      fc.property(seeds, bounds, (seed, [min, max]) => {
        const [random, twin] = [createRandom(seed), createRandom(seed)];
        expect(times(20, () => randomInt(random, min, max))).toEqual(
          times(20, () => Number(model(twin, BigInt(min), BigInt(max)))),
        );
      }),
      { numRuns: 500, examples: [...edges, [1, [-MAX, MAX]], [1, [MAX, MAX]], [1, [-MAX, -MAX + WORD]]] },
    );
  });

  // Three quarters of a power of two is where scaling or a remainder, with no second draw, is most biased.
  it.each([
    [1, 6],
    [0, 3 * 2 ** 30 - 1],
    [-5, 3 * 2 ** 31 - 6],
    [0, 3 * 2 ** 51 - 1],
    [-MAX, MAX],
  ])('is even from %d to %d, in both its high and its low digits', (min, max) => {
    const random = createRandom('even');
    const offsets = times(12_000, () => BigInt(randomInt(random, min, max)) - BigInt(min));
    const size = BigInt(max) - BigInt(min) + 1n;
    expect(
      unevenness(
        offsets.map((offset) => (offset * 6n) / size),
        6,
      ),
    ).toBeLessThan(4);
    expect(
      unevenness(
        offsets.map((offset) => offset % 6n),
        6,
      ),
    ).toBeLessThan(4);
  });
});

it('randomFloat stays below 1 on the highest outputs, and uses all 53 bits', () => {
  const random = createRandom('float');
  const draws = times(8000, () => randomFloat(random));
  expect(
    unevenness(
      draws.map((draw) => Math.floor(draw * 8)),
      8,
    ),
  ).toBeLessThan(4);
  expect(
    unevenness(
      draws.map((draw) => (draw * 2 ** 53) % 8),
      8,
    ),
  ).toBeLessThan(4);
  // An output depends on s1 alone, and the next s1 is s0 ^ s1 ^ s2: this state gives 0xffffffff twice.
  const highest = () => stateOf(0, -2095287865, 0, 0);
  expect(nextWord(highest())).toBe(WORD - 1);
  expect(randomFloat(highest())).toBe(1 - 2 ** -53);
});

it('randomPick picks evenly, undefined included', () => {
  const random = createRandom('pick');
  expect(
    unevenness(
      times(3000, () => randomPick(random, [0, '', undefined])),
      3,
    ),
  ).toBeLessThan(4);
});

it('shuffle gives every order equally often, in a new array', () => {
  const random = createRandom('shuffle');
  const cards = Object.freeze([...'abcd']);
  expect(
    unevenness(
      times(12_000, () => shuffle(random, cards).join('')),
      24,
    ),
  ).toBeLessThan(4);
  const none = [];
  expect(shuffle(random, none)).toEqual([]);
  expect(shuffle(random, none)).not.toBe(none);
});

describe('bad arguments', () => {
  it.each([
    [() => createRandom(NaN), 'random seed must be a finite number or a string, but is NaN'],
    [() => createRandom(Infinity), 'but is Infinity'],
    [() => createRandom(), 'but is undefined'],
    [() => createRandom(1n), 'but is a BigInt'],
    [(random) => randomInt(random, 6, 1), 'randomInt min must not be above max, but min is 6 and max is 1'],
    [(random) => randomInt(random, 0.5, 1), 'randomInt min must be a safe integer, but is 0.5'],
    [(random) => randomInt(random, 0, 2 ** 53), 'randomInt max must be a safe integer, but is 9007199254740992'],
    [(random) => randomInt(random, 1, '6'), 'randomInt max must be a safe integer, but is "6"'],
    [(random) => randomPick(random, []), 'randomPick items must not be empty'],
    [(random) => randomPick(random, new Set([1])), 'randomPick items must be an array, but is a Set'],
    [(random) => shuffle(random, 'abc'), 'shuffle items must be an array, but is "abc"'],
    [() => randomFloat(undefined), 'random must be a state made by createRandom, but is undefined'],
    [() => randomInt(42, 1, 6), 'made by createRandom, but is 42'],
    [(random) => randomFloat({ random }), 'made by createRandom, but is an object'],
    [() => randomInt(stateOf(0, 0, 0, 0), 1, 6), 'random state is corrupt'],
    [() => randomFloat(stateOf(1, null, '3', 4.5)), 'not all zero, but are 1, null, "3", 4.5'],
  ])('%# draws nothing and says what is wrong', (call, message) => {
    const random = createRandom(1);
    expect(() => call(random)).toThrow(message);
    expect(random).toEqual(createRandom(1));
  });
});
