import fc from 'fast-check';
import { priorities, texts } from './helpers.js';

/** A program is a table of jobs. Each lists the rows that it enqueues, nests and defers while it has fuel. */
const programsOf = (priorities) =>
  fc
    .record({
      kinds: fc.array(texts, { minLength: 1, maxLength: 4 }),
      keys: fc.array(texts, { minLength: 1, maxLength: 40, size: 'max' }),
      priorities: fc.array(priorities, { minLength: 1, maxLength: 3 }),
      ways: fc.constantFrom(['enqueue'], ['enqueue', 'nest'], ['enqueue', 'enqueue', 'nest'], ['nest']),
    })
    .chain(({ kinds, keys, priorities, ways }) =>
      fc.record({
        rows: fc.array(
          fc.record({
            kind: fc.constantFrom(...kinds),
            key: fc.constantFrom(...keys),
            priority: fc.constantFrom(...priorities),
            policy: fc.constantFrom(undefined, 'repeat', 'coalesce', 'coalesce', 'once', 'once'),
            effects: fc.array(fc.tuple(fc.constantFrom(...ways), fc.nat()), { maxLength: 4 }),
            defers: fc.array(fc.nat(), { maxLength: 1 }),
          }),
          { minLength: 1, maxLength: 60, size: 'max' },
        ),
        seeds: fc.array(fc.nat(), { maxLength: 40, size: 'max' }),
        fuel: fc.nat(150),
      }),
    );

/** Every job gets a serial number, and the state logs all that a resolver can see. */
export function run(kernel, { rows, seeds, fuel }, options = {}) {
  let serial = 0;
  const make = (row, way = 'seed') => Object.freeze({ ...rows[row % rows.length], serial: serial++, way });
  const resolve = (job, context) => {
    const { state, step, wave, defer } = context;
    const accepted = step < fuel ? job.effects.map(([way, row]) => context[way](make(row, way))) : [];
    for (const row of job.defers) defer(make(row));
    state.push([job.serial, step, wave, accepted]);
  };
  return kernel([], Object.freeze(seeds.map((row) => make(row))), resolve, { maxSteps: 1000, ...options });
}

// Shrinking a whole program takes minutes, so a failure is reported as it was found.
export const forAll = (law, { extra = fc.nat(), ranks = priorities } = {}) =>
  fc.assert(fc.property(programsOf(ranks), extra, law), { numRuns: 40, endOnFailure: true });
