import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { job, order, priorities, scrambled, settle, texts, times } from './helpers.js';
import { byOrder } from './model.js';

/** Compares places in `jobs`, so that ties must stay in order too. */
function expectSorted(jobs) {
  const seeds = jobs.map((fields, place) => ({ kind: 'k', key: '', ...fields, place }));
  const ran = settle(seeds).trace.map(({ job }) => job.place);
  expect(ran.join()).toBe(
    seeds
      .toSorted(byOrder)
      .map(({ place }) => place)
      .join(),
  );
}

describe('the order of a wave', () => {
  it('is by priority, then kind, then key, in code units', () => {
    const names = ['b:a', 'a:9', 'a:10', 'a:\uffff', 'a:😀', 'a:', 'B:z'];
    const seeds = [job('a:a', { priority: 0.5 }), ...names.map((name) => job(name)), job('z:z', { priority: -1 })];
    expect(order(settle(seeds))).toEqual(
      ['z:z', 'B:z', 'a:', 'a:10', 'a:9', 'a:😀', 'a:\uffff', 'b:a', 'a:a'].map((name) => `0 ${name}`),
    );
  });

  it('never lets an urgent job into the wave that caused it', () => {
    const result = settle([job('move:a'), job('move:b', { priority: Infinity })], ({ kind, key }, { enqueue }) => {
      if (kind === 'move') enqueue(job(`trap:${key}`, { priority: -Infinity }));
    });
    expect(order(result)).toEqual(['0 move:a', '0 move:b', '1 trap:a', '1 trap:b']);
  });

  const jobs = fc
    .tuple(fc.array(priorities, { minLength: 1 }), fc.array(texts, { minLength: 1 }))
    .chain(([priorities, kinds]) =>
      fc.array(fc.record({ priority: fc.constantFrom(...priorities), kind: fc.constantFrom(...kinds), key: texts }), {
        maxLength: 200,
        size: 'max',
      }),
    );

  it('matches a plain sort for any jobs', () => {
    fc.assert(fc.property(jobs, expectSorted));
  });

  it('does not depend on the order of the seeds, but for full ties', () => {
    const fields = (seeds) => settle(seeds).trace.map(({ job }) => [(job.priority ?? 0) + 0, job.kind, job.key]);
    fc.assert(
      fc.property(jobs, (seeds) => void expect(fields(scrambled(seeds))).toEqual(fields(seeds))),
      { numRuns: 30 },
    );
  });

  const styles = {
    'numbered keys': (n) => ({ key: `unit-${n}` }),
    'repeated keys': (n) => ({ key: `${n % 7}` }),
    'one identity': () => ({}),
    coordinates: (n) => ({ key: `${n % 23},${Math.floor(n / 23)}` }),
    'long shared prefixes': (n) => ({ key: `${'x'.repeat(200)}${n % 3}${'y'.repeat(200)}${n}` }),
    'keys that are prefixes of each other': (n) => ({ key: '\0'.repeat(n >> 1) }),
    'code units far apart': (n) => ({ key: String.fromCharCode((n % 5) * 16383 + (n % 3), n * 61) }),
    'many kinds': (n) => ({ kind: `kind-${n % 40}`, key: `${n % 3}` }),
    'distinct priorities': (n) => ({ priority: n / 3 - 50, key: `${-n}` }),
    'priorities of every magnitude': (n) => ({ priority: (n % 2 ? -1 : 1) * 4 ** ((n >> 2) % 500), key: `${n % 3}` }),
    'huge priorities': (n) => ({ priority: [Infinity, Number.MAX_VALUE, 1e301][n % 3], key: `${n % 4}` }),
    'infinite priorities': (n) => ({ priority: [Infinity, 0, -Infinity, 1][n % 4], key: `${n % 5}` }),
    'tiny priorities': (n) => ({ priority: (n % 3) * Number.MIN_VALUE, key: `${n % 4}` }),
  };

  // Sorting changes method after 16 jobs, after 128, and after 24 rounds of dealing.
  const sizes = [...times(20, (size) => size), 41, 42, 127, 128, 129, 1000];

  it.each(Object.entries(styles))('is right at every size for %s', (_, make) => {
    for (const size of sizes) {
      const sorted = times(size, (n) => ({ kind: 'k', key: '', ...make(n) })).sort(byOrder);
      const rotated = [...sorted.slice(1), ...sorted.slice(0, 1)];
      for (const jobs of [sorted, rotated, sorted.toReversed(), scrambled(sorted)]) expectSorted(jobs);
    }
  });

  it('uses little stack on keys that part one at a time', () => {
    expectSorted(scrambled(times(8000, (n) => ({ key: 'a'.repeat(n) }))));
  });
});
