import { setImmediate } from 'node:timers/promises';
import { runSettlementCascade } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { thrownBy } from '../support.js';
import { job, order, settle, times } from './helpers.js';

describe('a call', () => {
  it('does nothing without seeds', () => {
    expect(settle([])).toStrictEqual({ state: null, steps: 0, waves: 0, trace: [], deferred: [] });
  });

  it('hands on the very state and jobs', () => {
    const [state, seed, later] = [{}, job('a:a'), job('b:b')];
    const resolve = vi.fn((_, { defer }) => defer(later));
    const result = runSettlementCascade(state, [seed], resolve, { maxSteps: 1 });
    const [given, context] = resolve.mock.calls[0];
    for (const same of [given, result.trace[0].job]) expect(same).toBe(seed);
    for (const same of [context.state, result.state]) expect(same).toBe(state);
    expect(result.deferred[0]).toBe(later);
  });

  it('reads each field of a job once', () => {
    const reads = [];
    const watched = () =>
      new Proxy(job('a:a', { policy: 'coalesce' }), { get: (job, field) => (reads.push(field), job[field]) });
    const resolve = (_, { enqueue, nest, defer }) => [enqueue(watched()), nest(watched()), defer(watched())];
    expect(thrownBy(() => settle([watched()], resolve, { maxSteps: 1 })).name).toBe('SettlementLimitError');
    expect(reads).toEqual(times(4, () => ['kind', 'key', 'priority', 'policy']).flat());
  });

  it('is not misled by a job that changes while it waits', () => {
    const changed = job('b:b', { policy: 'coalesce' });
    const result = settle([job('a:a'), changed, job('c:c')], (_, { step, enqueue }) => {
      if (step === 0) Object.assign(changed, { key: 'changed', priority: 9, policy: 'once' });
      if (step === 2) enqueue(job('b:b', { policy: 'coalesce' }));
    });
    expect(order(result)).toEqual(['0 a:a', '0 b:changed', '0 c:c', '1 b:b']);
  });

  it('keeps step and wave in an old context, whose enqueue counts for the running step', () => {
    const contexts = [];
    const { trace } = settle([job('a:a'), job('b:b')], (_, context) => {
      contexts.push(context);
      if (context.step === 1) contexts[0].enqueue(job('c:c'));
    });
    expect(contexts.map(({ step, wave }) => `${step} ${wave}`)).toEqual(['0 0', '1 0', '2 1']);
    expect(trace[2].parentStep).toBe(1);
  });

  it('shares nothing with an inner call, even one that fails', () => {
    const seeds = times(40, (n) => job(`blast:${n}`, { policy: 'once' }));
    const plain = settle(seeds);
    const outer = settle(seeds, () => {
      expect(settle(seeds)).toEqual(plain);
      expect(() => settle(seeds, undefined, { maxSteps: 20 })).toThrow('20-step limit');
    });
    expect(outer).toEqual(plain);
  });

  it('runs a chain of 100,000 waves', () => {
    const belt = job('belt:crate', { policy: 'coalesce' });
    const { waves, trace } = settle([belt], (_, { wave, enqueue }) => wave < 99_999 && enqueue(belt));
    expect([waves, trace.at(-1)]).toEqual([1e5, { step: 99_999, wave: 99_999, job: belt, parentStep: 99_998 }]);
  });

  it("lets a resolver's error through unchanged", () => {
    const failure = { not: 'an Error' };
    const fail = () => {
      throw failure;
    };
    expect(thrownBy(() => settle([job('a:a')], fail))).toBe(failure);
  });

  it.each([null, false, 0, 'text', { then: 1 }])('ignores a returned %o', (value) => {
    expect(settle([job('a:a'), job('b:b')], () => value).steps).toBe(2);
  });
});

describe('misuse', () => {
  it.each([
    [0, '0'],
    [-1, '-1'],
    [1.5, '1.5'],
    [NaN, 'NaN'],
    [Infinity, 'Infinity'],
    [2 ** 53, '9007199254740992'],
    ['5', '"5"'],
    [5n, 'a BigInt'],
    [undefined, 'undefined'],
  ])('refuses maxSteps %o', (maxSteps, shown) => {
    expect(thrownBy(() => settle([], undefined, { maxSteps }))).toStrictEqual(
      new RangeError(`settlement maxSteps must be a positive safe integer, but is ${shown}`),
    );
  });

  it('refuses other bad arguments', () => {
    expect(thrownBy(() => runSettlementCascade(null, [], () => {}))).toBeInstanceOf(RangeError);
    expect(
      [() => settle(job('a:a')), () => settle([], null), () => settle([], undefined, { trace: 0 })].map(thrownBy),
    ).toStrictEqual([
      new TypeError('settlement seeds must be an array, but is an object'),
      new TypeError('settlement resolver must be a function, but is null'),
      new TypeError('settlement trace must be a boolean or "full", but is 0'),
    ]);
  });

  const door = (fields) => job('door:east', fields);
  it.each([
    [door({ kind: undefined }), 'job ?:east has kind undefined; use a string'],
    [door({ kind: Symbol('door') }), 'job ?:east has kind a symbol; use a string'],
    [door({ key: 7 }), 'job door:? has key 7; use a string'],
    [door({ key: [1, 2] }), 'job door:? has key an array; use a string'],
    [door({ key: Object.create(null) }), 'job door:? has key an object; use a string'],
    [door({ priority: NaN }), 'job door:east has priority NaN; use a number'],
    [door({ priority: '1' }), 'job door:east has priority "1"; use a number'],
    [door({ priority: null }), 'job door:east has priority null; use a number'],
    [door({ priority: () => 1 }), 'job door:east has priority a function; use a number'],
    [door({ policy: 'Once' }), 'job door:east has policy "Once"; use "repeat", "coalesce" or "once"'],
    [door({ policy: '' }), 'job door:east has policy ""; use "repeat", "coalesce" or "once"'],
    [null, 'settlement job must be an object, but is null'],
    [undefined, 'settlement job must be an object, but is undefined'],
  ])('refuses %o wherever it is handed over', (bad, message) => {
    const resolve = vi.fn();
    const errors = [thrownBy(() => settle([job('a:a'), bad], resolve))];
    const result = settle([job('a:a')], (_, { enqueue, nest, defer }) => {
      errors.push(
        thrownBy(() => enqueue(bad)),
        thrownBy(() => nest(bad)),
        thrownBy(() => defer(bad)),
      );
    });
    expect(errors).toStrictEqual(times(4, () => new TypeError(message)));
    expect([resolve.mock.calls, result.steps, result.deferred]).toEqual([[], 1, []]);
  });

  it.each(['enqueue', 'nest', 'defer'])('refuses a late %s, however the call ended', (method) => {
    const contexts = [];
    const { deferred } = settle([job('a:a')], (_, context) => contexts.push(context));
    thrownBy(() => settle([job('a:a'), job('b:b')], (_, context) => contexts.push(context), { maxSteps: 1 }));
    expect(contexts.map((context) => thrownBy(() => context[method](job('door:east'))).message)).toEqual(
      times(2, () => 'job door:east came after its settlement had ended'),
    );
    expect(deferred).toEqual([]);
  });

  it('refuses a promise, and leaves no unhandled rejection behind', async () => {
    const late = async (job, { enqueue }) => enqueue(await job);
    for (const resolve of [late, () => ({ then() {} })]) {
      expect(thrownBy(() => settle([job('a:b')], resolve))).toStrictEqual(
        new TypeError('the resolver returned a promise for job a:b; it must be synchronous'),
      );
    }
    await setImmediate();
  });
});
