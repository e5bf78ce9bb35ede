import fc from 'fast-check';
import { auditTrace, diffTraces, explainStep, formatTrace, observeTrace, traceToMermaid } from 'quiesce';
import { expect, it } from 'vitest';
import { anyTrace, chainOf, fullTurn, job, nested, traceOf, turn } from './traces.js';

const rows = (trace) => trace.map(({ step, wave, job, parentStep }) => [step, wave, job.key, parentStep]);
const unlessHidden = (job) => (job.hidden ? undefined : job);

it('joins an effect to its nearest shown cause, and closes the gaps', () => {
  const seen = observeTrace(turn, (job) => (['hero', 'east', 'west'].includes(job.key) ? job : undefined));
  expect(rows(seen)).toEqual([
    [0, 0, 'hero', undefined],
    [1, 1, 'east', 0],
    [2, 1, 'west', 0],
  ]);
  expect(seen[0].job).toBe(turn[0].job);
});

it('shows a censored copy, and nothing that was rejected or deferred', () => {
  const before = structuredClone(fullTurn);
  expect(observeTrace(fullTurn, ({ kind }) => (kind === 'switch' ? { kind, key: '?' } : undefined))).toStrictEqual([
    { step: 0, wave: 0, job: { kind: 'switch', key: '?' } },
  ]);
  expect(fullTurn).toEqual(before);
});

it('agrees with a plain model, and gives a trace that every tool takes', () => {
  fc.assert(
    fc.property(anyTrace, fc.func(fc.boolean()), (trace, isShown) => {
      const kept = trace.filter(({ step }) => isShown(step));
      const waves = [...new Set(kept.map(({ wave }) => wave))];
      const model = kept.map((entry, step) => {
        const cause = explainStep(trace, entry.step).findLast((each) => each !== entry && kept.includes(each));
        const parent = cause && { parentStep: kept.indexOf(cause) };
        return { step, wave: waves.indexOf(entry.wave), job: entry.job, ...parent };
      });
      const seen = observeTrace(trace, (job, { step }) => (isShown(step) ? job : undefined));
      expect(seen).toStrictEqual(model);
      for (const tool of [formatTrace, traceToMermaid, auditTrace]) expect(() => tool(seen)).not.toThrow();
    }),
  );
});

it('gives equal traces for two chains that differ only in hidden jobs with no shown effect', () => {
  const row = fc.tuple(fc.constantFrom('a:x', 'a:y', 'b:x'), fc.nat(1), fc.nat(), fc.constantFrom(job, nested));
  const list = (item) => fc.array(item, { maxLength: 20, size: 'max' });
  /** The extra jobs are hidden, and come last, so that none of the others descends from one. */
  function observed(common, extra) {
    const nodes = [job('root:')];
    for (const [[name, priority, cause, make], hidden] of [...common, ...extra.map((each) => [each, true])]) {
      const node = make(name, { priority, hidden, id: nodes.length });
      nodes[cause % nodes.length].effects.push(node);
      nodes.push(node);
    }
    return observeTrace(traceOf(...nodes[0].effects), unlessHidden);
  }
  fc.assert(
    fc.property(list(fc.tuple(row, fc.boolean())), list(row), list(row), (common, some, others) => {
      expect(observed(common, some)).toStrictEqual(observed(common, others));
    }),
  );
});

it('changes nothing that diffTraces compares when it hides nothing', () => {
  fc.assert(fc.property(anyTrace, (trace) => diffTraces(trace, observeTrace(trace, unlessHidden)) === undefined));
});

it('takes a chain from explainStep, whose steps have gaps', () => {
  expect(rows(observeTrace(explainStep(turn, 6), (job, { step }) => (step > 0 ? job : undefined)))).toEqual([
    [0, 0, 'plate', undefined],
    [1, 1, 'west', 0],
  ]);
});

it.each(['enqueue', 'nest'])('looks through 30,000 hidden calls of %s', (way) => {
  const seen = observeTrace(chainOf(30_002, way), (job, { step }) => (step % 30_001 === 0 ? job : undefined));
  expect(rows(seen)).toEqual([
    [0, 0, '0', undefined],
    [1, way === 'nest' ? 0 : 1, '30001', 0],
  ]);
});

it.each([
  ['false', () => false],
  ['null', () => null],
  ['an object', (_, entry) => entry],
  ['an object', ({ kind }) => ({ kind })],
  ['a Promise', () => Promise.reject(new Error('late'))],
])('refuses %s for a job', (gave, observe) => {
  expect(() => observeTrace(turn, observe)).toThrow(
    `observe must return undefined, or a job with a string kind and key, but gave ${gave} for #0 arrival:hero`,
  );
});

it('refuses a missing callback, even for an empty trace', () => {
  expect(() => observeTrace([])).toThrow('observe must be a function, but is undefined');
});
