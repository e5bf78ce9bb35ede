import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { thrownBy } from '../support.js';
import { job, order, priorities, settle, texts, times } from './helpers.js';
import { byPriority } from './model.js';

/** Starts at the first name. Each job nests the names listed for it, and enqueues those that start with a `+`. */
function play(effects, options) {
  const resolve = ({ kind, key }, { enqueue, nest }) => {
    for (const name of effects[`${kind}:${key}`] ?? []) {
      if (name.startsWith('+')) enqueue(job(name.slice(1), { policy: 'coalesce' }));
      else nest(job(name));
    }
  };
  return settle([job(Object.keys(effects)[0])], resolve, options);
}

describe('nested jobs', () => {
  it('run in the order given, each with its effects, and before what was enqueued', () => {
    const turn = play({
      'play:horn': ['trigger:wolf', 'trigger:bear'],
      'trigger:wolf': ['hit:ox', 'expose:ox'],
      'trigger:bear': ['heal:ox'],
      'hit:ox': ['+deaths:all'],
      'heal:ox': ['+deaths:all'],
    });
    expect(order(turn)).toEqual([
      '0 play:horn',
      '0 trigger:wolf',
      '0 hit:ox',
      '0 expose:ox',
      '0 trigger:bear',
      '0 heal:ox',
      '1 deaths:all',
    ]);
    expect(turn.trace.map(({ parentStep }) => parentStep)).toEqual([undefined, 0, 1, 1, 0, 4, 2]);
  });

  it('run by priority and then as given, however many, before a waiting job of any priority', () => {
    const jobs = fc.array(fc.record({ kind: texts, key: texts, priority: priorities }), {
      maxLength: 200,
      size: 'max',
    });
    const [first, waiting] = ['a:a', 'a:b'].map((name) => job(name, { priority: -Infinity }));
    fc.assert(
      fc.property(jobs, (nested) => {
        const numbered = nested.map((fields, n) => ({ ...fields, n }));
        const { trace } = settle([first, waiting], (_, { step, nest }) => step === 0 && numbered.forEach(nest));
        expect(trace.map(({ job }) => job)).toEqual([first, ...numbered.toSorted(byPriority), waiting]);
      }),
      { numRuns: 40 },
    );
  });

  it('keep ties as given among priorities of every magnitude', () => {
    const nested = times(2000, (n) => job(`a:${-n}`, { priority: 2 ** ((n * 7) % 1000) }));
    const { trace } = settle([job('a:a')], (_, { step, nest }) => step === 0 && nested.forEach(nest));
    expect(trace.slice(1).map(({ job }) => job)).toEqual(nested.toSorted(byPriority));
  });

  it.each([
    ['enqueue', 'nest', '1 check:all'],
    ['nest', 'enqueue', '0 check:all'],
  ])('share identities, so %s keeps its place against a later %s', (first, second, ran) => {
    const check = job('check:all', { policy: 'coalesce' });
    let accepted;
    const turn = settle([job('a:a')], (_, context) => {
      accepted ??= [context[first](check), context[second](check)];
    });
    expect([accepted, order(turn)]).toEqual([
      [true, false],
      ['0 a:a', ran],
    ]);
  });

  it('use no call stack', () => {
    const echo = job('echo:cave');
    const { steps, waves } = settle([echo], (_, { step, nest }) => step < 100_000 && [nest(echo), nest(echo)]);
    expect([steps, waves]).toEqual([200_001, 1]);
  });

  it('meet the limit, which names their loop', () => {
    const loop = { 'heal:ox': ['drain:bat'], 'drain:bat': ['heal:ox'] };
    expect(thrownBy(() => play(loop, { maxSteps: 50 })).message).toContain('loop: heal:ox -> drain:bat -> heal:ox;');
  });
});
