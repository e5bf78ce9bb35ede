import fc from 'fast-check';
import { runSettlementCascade, SettlementLimitError } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy } from '../support.js';
import { priorities, texts } from './helpers.js';
import { modelCascade } from './model.js';

/** A program is a table of jobs. Each lists the rows that it enqueues and defers while it has fuel. */
const programs = fc
  .record({
    kinds: fc.array(texts, { minLength: 1, maxLength: 4 }),
    keys: fc.array(texts, { minLength: 1, maxLength: 40, size: 'max' }),
    priorities: fc.array(priorities, { minLength: 1, maxLength: 3 }),
  })
  .chain(({ kinds, keys, priorities }) =>
    fc.record({
      rows: fc.array(
        fc.record({
          kind: fc.constantFrom(...kinds),
          key: fc.constantFrom(...keys),
          priority: fc.constantFrom(...priorities),
          policy: fc.constantFrom(undefined, 'repeat', 'coalesce', 'coalesce', 'once', 'once'),
          enqueues: fc.array(fc.nat(), { maxLength: 3 }),
          defers: fc.array(fc.nat(), { maxLength: 1 }),
        }),
        { minLength: 1, maxLength: 60, size: 'max' },
      ),
      seeds: fc.array(fc.nat(), { maxLength: 40, size: 'max' }),
      fuel: fc.nat(150),
    }),
  );

/** Every job gets a serial number, and the state logs all that a resolver can see. */
function run(kernel, { rows, seeds, fuel }, options = {}) {
  let serial = 0;
  const make = (row) => Object.freeze({ ...rows[row % rows.length], serial: serial++ });
  const resolve = (job, { state, step, wave, enqueue, defer }) => {
    const accepted = step < fuel ? job.enqueues.map((row) => enqueue(make(row))) : [];
    for (const row of job.defers) defer(make(row));
    state.push([job.serial, step, wave, accepted]);
  };
  return kernel([], Object.freeze(seeds.map(make)), resolve, { maxSteps: 1000, ...options });
}

// Shrinking a whole program takes minutes, so a failure is reported as it was found.
const forAll = (law) => fc.assert(fc.property(programs, fc.nat(), law), { numRuns: 60, endOnFailure: true });

describe('any program', () => {
  it('gives the same result as the model', () => {
    forAll((program) => {
      expect(run(runSettlementCascade, program)).toStrictEqual(run(modelCascade, program));
    });
  });

  it('differs only in its trace when that is off', () => {
    forAll((program) => {
      const traced = run(runSettlementCascade, program, { trace: true });
      expect(run(runSettlementCascade, program, { trace: false })).toEqual({ ...traced, trace: [] });
    });
  });

  it('runs each job in the wave after its cause, and waves one after another', () => {
    forAll((program) => {
      const { trace } = run(runSettlementCascade, program);
      const waves = trace.map(({ wave }) => wave);
      expect(waves).toEqual(trace.map(({ parentStep }) => (parentStep === undefined ? 0 : waves[parentStep] + 1)));
      expect(waves).toEqual(waves.toSorted((a, b) => a - b));
    });
  });

  it('runs a once identity once, a coalesced one once a wave, and nothing that it deferred', () => {
    forAll((program) => {
      const { trace, deferred } = run(runSettlementCascade, program);
      const names = trace.map(({ step, wave, job: { kind, key, policy } }) =>
        JSON.stringify([kind, key, policy, { once: 0, coalesce: wave }[policy] ?? step]),
      );
      expect(new Set(names).size).toBe(trace.length);
      expect(trace.filter(({ job }) => deferred.includes(job))).toEqual([]);
    });
  });

  it('fits in exactly its own steps, and stops as the model does under any lower limit', () => {
    forAll((program, cut) => {
      const { steps } = run(runSettlementCascade, program);
      fc.pre(steps > 1);
      expect(run(runSettlementCascade, program, { maxSteps: steps }).steps).toBe(steps);
      for (const maxSteps of [steps - 1, 1 + (cut % (steps - 1))]) {
        const error = thrownBy(() => run(runSettlementCascade, program, { maxSteps }));
        expect(error).toBeInstanceOf(SettlementLimitError);
        const { nextJob, trace, cycle } = error;
        expect({ maxSteps: error.maxSteps, nextJob, trace, cycle }).toEqual(
          thrownBy(() => run(modelCascade, program, { maxSteps })),
        );
      }
    });
  });
});
