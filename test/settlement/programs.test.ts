import fc from 'fast-check';
import { runSettlementCascade, SettlementLimitError } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy } from '../support.js';
import { modelCascade } from './model.js';
import { forAll, run } from './programs.js';

describe('any program', () => {
  it.each([true, 'full'])('gives the same result as the model, with trace %o', (trace) => {
    forAll((program) => {
      expect(run(runSettlementCascade, program, { trace })).toStrictEqual(run(modelCascade, program, { trace }));
    });
  });

  it('differs only in its trace when that is off', () => {
    forAll((program) => {
      const traced = run(runSettlementCascade, program, { trace: true });
      expect(run(runSettlementCascade, program, { trace: false })).toEqual({ ...traced, trace: [] });
    });
  });

  it('runs a nested job in the wave of its cause, an enqueued one in the next, and waves one after another', () => {
    forAll((program) => {
      const { trace } = run(runSettlementCascade, program);
      const waves = trace.map(({ wave }) => wave);
      expect(waves).toEqual(
        trace.map(
          ({ job, parentStep }) => ({ seed: 0, nest: waves[parentStep], enqueue: waves[parentStep] + 1 })[job.way],
        ),
      );
      expect(waves).toEqual(waves.toSorted((a, b) => a - b));
    });
  });

  it('runs a once identity once, a coalesced one once a wave unless it is nested, and nothing that it deferred', () => {
    forAll((program) => {
      const { trace, deferred } = run(runSettlementCascade, program);
      const names = trace.map(({ step, wave, job: { kind, key, policy, way } }) =>
        JSON.stringify([
          kind,
          key,
          policy,
          { once: 0, coalesce: way === 'nest' ? undefined : wave }[policy] ?? `#${step}`,
        ]),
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
        const { nextJob, parentStep, trace } = error;
        expect({ maxSteps: error.maxSteps, nextJob, parentStep, trace }).toEqual(
          thrownBy(() => run(modelCascade, program, { maxSteps })),
        );
      }
    });
  });
});
