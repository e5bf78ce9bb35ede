import fc from 'fast-check';
import { explainStep } from 'quiesce';
import { expect, it } from 'vitest';
import { throughJson } from '../../support.js';
import { anyTrace, chainOf, turn } from './traces.js';

const names = (chain) => chain.map(({ job }) => `${job.kind}:${job.key}`);

it('lists the causes from the seed down to the step', () => {
  expect(names(explainStep(turn, 6))).toEqual(['arrival:hero', 'switch:plate', 'gate:west']);
  expect(names(explainStep(throughJson(turn), 2))).toEqual(['belt:crate', 'arrival:crate']);
});

it('explains a seed by its own entry', () => {
  const chain = explainStep(turn, 0);
  expect(chain).toHaveLength(1);
  expect(chain[0]).toBe(turn[0]);
});

it('agrees with a recursive model, also within a chain that it returned', () => {
  fc.assert(
    fc.property(anyTrace, (trace) => {
      const model = (step) => (step === undefined ? [] : [...model(trace[step].parentStep), trace[step]]);
      for (const { step } of trace) {
        const chain = explainStep(trace, step);
        expect(chain).toEqual(model(step));
        for (const link of chain) expect(explainStep(chain, link.step)).toEqual(model(link.step));
      }
    }),
  );
});

it.each(['enqueue', 'nest'])('follows 30,000 calls of %s', (way) => {
  expect(explainStep(chainOf(30_000, way), 29_999)).toHaveLength(30_000);
});

it.each([7, -1, 1.5, NaN, '1', undefined])('refuses the step %o', (step) => {
  expect(() => explainStep(turn, step)).toThrow(RangeError);
  expect(() => explainStep(turn, step)).toThrow(/^the trace has no step .+; its last is 6$/);
});

it('says when the trace is empty', () => {
  expect(() => explainStep([], 0)).toThrow('the trace has no step 0; it is empty');
});
