import fc from 'fast-check';
import { assertJsonValue, resumeSettlementCascade, runSettlementCascade } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { deepFreeze, throughJson, thrownBy } from '../support.js';
import { job, order, priorities, settle, times } from './helpers.js';
import { forAll, run } from './programs.js';

/** A kernel that pauses once for each mention of a step, and goes on from a frozen copy through JSON. */
const pausingAt = (steps) => (state, seeds, resolve, options) => {
  const left = [...steps];
  let hasNested = false;
  const asking = (job, context) => {
    const nest = (next) => context.nest(next) && (hasNested = true);
    if (!left.includes(context.step)) return resolve(job, { ...context, nest });
    left.splice(left.indexOf(context.step), 1);
    return context.pause();
  };
  let result = runSettlementCascade(state, seeds, asking, options);
  while (result.paused) {
    expect(result.paused.format).toBe(hasNested ? 2 : 1);
    const saved = deepFreeze(throughJson(result.paused));
    result = resumeSettlementCascade(throughJson(result.state), saved, asking, options);
  }
  return result;
};

describe.each([true, false, 'full'])('any program with trace %o, paused anywhere,', (trace) => {
  const cases = {
    extra: fc.array(fc.oneof(fc.nat(12), fc.nat(120)), { maxLength: 12 }),
    ranks: priorities.filter((priority) => Math.abs(priority) !== Infinity),
  };

  it('ends as if it had never paused', () => {
    forAll((program, steps) => {
      const whole = run(runSettlementCascade, program, { trace });
      expect(throughJson(run(pausingAt(steps), program, { trace }))).toStrictEqual(throughJson(whole));
    }, cases);
  });

  it('meets the limit as if it had never paused', () => {
    forAll((program, steps) => {
      const maxSteps = run(runSettlementCascade, program).steps - 1;
      fc.pre(maxSteps > 0);
      const errorOf = (kernel) => throughJson(thrownBy(() => run(kernel, program, { trace, maxSteps })));
      expect(errorOf(pausingAt(steps))).toStrictEqual(errorOf(runSettlementCascade));
    }, cases);
  });
});

describe('a choice of discard', () => {
  const trigger = job('trigger:altar', { policy: 'once' });
  const options = { maxSteps: 10 };

  function resolve({ kind }, { state, enqueue, defer, pause }) {
    if (kind === 'play') {
      for (const next of [trigger, job('discard:north'), job('pain:north')]) enqueue(next);
      defer(job('draw:north'));
    }
    if (kind === 'discard') {
      if (state.answer === undefined) return pause();
      state.hand = state.hand.filter((card) => card !== state.answer);
      delete state.answer;
      enqueue(trigger);
    }
    if (kind === 'pain') state.hp -= state.hand.length;
    if (kind === 'trigger') state.triggers++;
  }
  const start = () =>
    runSettlementCascade({ hp: 10, hand: ['a', 'b', 'c'], triggers: 0 }, [job('play:north')], resolve, options);
  const answer = ({ state, paused }, card, limit = options) =>
    resumeSettlementCascade({ ...state, answer: card }, paused, resolve, limit);

  it('stops before the job that asks, and holds back what was deferred', () => {
    const result = start();
    expect(result).toMatchObject({ steps: 1, waves: 1, deferred: [], paused: { job: job('discard:north') } });
    expect(order(result)).toEqual(['0 play:north']);
    assertJsonValue(result.paused);
  });

  it('goes on from one pause with different answers', () => {
    const first = start();
    const results = [answer(first, 'a'), answer(first, 'c')];
    expect(results.map(({ state }) => state)).toEqual([
      { hp: 8, hand: ['b', 'c'], triggers: 1 },
      { hp: 8, hand: ['a', 'b'], triggers: 1 },
    ]);
    expect(results[1]).toMatchObject({ steps: 4, waves: 2, deferred: [job('draw:north')] });
    expect(results[1]).not.toHaveProperty('paused');
    expect(first).toStrictEqual(start());
  });

  it('pauses again, unchanged, without an answer', () => {
    expect(answer(start(), undefined).paused).toStrictEqual(start().paused);
  });

  it('keeps the trace setting of the first call', () => {
    expect(answer(start(), 'a', { ...options, trace: false }).trace).toHaveLength(4);
  });

  it("does not share its list of steps with the result's", () => {
    const first = start();
    first.trace.length = 0;
    expect(answer(first, 'a').steps).toBe(4);
  });
});

const askAt =
  (at) =>
  (_, { step, pause }) =>
    step === at ? pause() : undefined;
const resume = (paused, resolve = () => {}, maxSteps = 1e7) =>
  resumeSettlementCascade(null, paused, resolve, { maxSteps });

it('throws at once under a limit that has already been passed', () => {
  const { paused } = settle(
    times(5, (n) => job(`a:${n}`)),
    askAt(3),
  );
  expect(thrownBy(() => resume(paused, expect.unreachable, 2))).toMatchObject({ maxSteps: 2, nextJob: job('a:3') });
});

it('saves the same value however the seeds were listed', () => {
  const seeds = times(50, (n) => job(`blast:${n}`, { policy: 'once' }));
  expect(settle(seeds.toReversed(), askAt(30)).paused).toStrictEqual(settle(seeds, askAt(30)).paused);
});

it('is not misled by a job that changed while it waited', () => {
  const changed = job('b:b', { policy: 'coalesce' });
  const { paused } = settle([job('a:a'), job('a:b')], (_, { step, enqueue, pause }) => {
    if (step === 1) return pause();
    enqueue(changed);
    Object.assign(changed, { key: 'changed', priority: 9, policy: 'repeat' });
  });
  const others = [job('b:b', { policy: 'coalesce' }), job('c:c')];
  const result = resume(throughJson(paused), (_, { step, enqueue }) => step === 1 && others.forEach(enqueue));
  expect(order(result).slice(2)).toEqual(['1 b:changed', '1 c:c']);
});

it('resumes a trace that is larger than any state may be', () => {
  const belt = job('belt:crate', { cargo: 'x'.repeat(1000) });
  const { paused } = settle([belt], (_, { step, enqueue, pause }) => (step < 20_000 ? enqueue(belt) : pause()));
  expect(resume(paused).steps).toBe(20_001);
});

describe('misuse', () => {
  const once = job('a:a', { policy: 'once' });
  const rule = 'job a:a must return pause(), and not enqueue, nest or defer too';

  it.each([
    ['a pause that is not returned', ({ pause }) => void pause()],
    ['another value', ({ pause }) => (pause(), true)],
    ['an enqueue and then a pause', ({ enqueue, pause }) => (enqueue(job('b:b')), pause())],
    ['a rejected enqueue and then a pause', ({ enqueue, pause }) => (enqueue(once), pause())],
    ['a nest and then a pause', ({ nest, pause }) => (nest(job('b:b')), pause())],
    ['a pause and then a nest', ({ nest, pause }) => [pause(), nest(once)][0]],
    ['a defer and then a pause', ({ defer, pause }) => (defer(once), pause())],
    ['a pause and then an enqueue', ({ enqueue, pause }) => [pause(), enqueue(once)][0]],
    ['a pause and then a defer', ({ defer, pause }) => [pause(), defer(once)][0]],
    ['a pause that an inner cascade swallows', ({ pause }) => void settle([once], pause)],
  ])('refuses %s', (_, act) => {
    expect(thrownBy(() => settle([once], (_, context) => act(context)))).toStrictEqual(new Error(rule));
  });

  it('refuses a pause in a promise', () => {
    expect(() => settle([once], async (_, { pause }) => pause())).toThrow('it must be synchronous');
  });

  it.each(['pause', 'enqueue', 'nest', 'defer'])('refuses a late %s once the call has paused', (method) => {
    let kept;
    settle([once], (_, context) => (kept = context).pause());
    expect(() => kept[method](once)).toThrow('job a:a came after its settlement had ended');
  });
});

it('gives an empty trace with a pause when the trace is off', () => {
  const { trace, paused } = settle([job('ask:a')], (_, { pause }) => pause(), { trace: false });
  expect([trace, paused.trace]).toEqual([[], []]);
});

describe.each([Infinity, -Infinity])('a pause beside a job of priority %d', (priority) => {
  const odd = { kind: 'odd', key: 'x', priority, policy: 'once' };
  const ask = { kind: 'ask', key: 'x' };
  const pauseAfter = (start, trace) => {
    const resolve = ({ kind }, context) => (kind === 'start' ? start(context) : kind === 'ask' && context.pause());
    return runSettlementCascade(null, [{ kind: 'start', key: 'x' }], resolve, { maxSteps: 9, trace }).paused;
  };
  const ran = ({ nest, enqueue }) => [nest(odd), enqueue(ask)];

  it.each(
    Object.entries({
      'has run': ran,
      waits: ({ nest, enqueue }) => [nest(ask), enqueue(odd)],
      'is deferred': ({ nest, defer }) => [nest(ask), defer(odd)],
      'was rejected': ({ nest }) => [nest(ask), nest({ ...odd, priority: 0 }), nest(odd)],
    }),
  )('says why it cannot be saved, if that job %s', (_, start) => {
    expect(() => pauseAfter(start, 'full')).toThrow(
      `job odd:x has priority ${priority}; a pause can save only a finite number`,
    );
  });

  it('resumes if it no longer holds that job', () => {
    const saved = throughJson(pauseAfter(ran, false));
    expect(resumeSettlementCascade(null, saved, () => {}, { maxSteps: 9 }).steps).toBe(3);
  });
});
