import { readFileSync } from 'node:fs';
import { produce } from 'immer';
import { resumeSettlementCascade } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy } from '../support.js';
import { job, settle } from './helpers.js';

const stored = (format = 1) =>
  JSON.parse(readFileSync(new URL(`../fixtures/paused-settlement-${format}.json`, import.meta.url), 'utf8'));

const altar = job('altar:east', { policy: 'once' });
const aura = job('aura:board', { policy: 'coalesce', priority: 5 });
const ask = job('ask:north', { policy: 'once', among: ['sword', 'shield'] });
const effects = {
  'play:north': [ask, ask, aura, job('add:north'), altar],
  'add:north': [job('hit:orc', { amount: 2 }), aura],
  'ask:north': [altar, aura, ask, job('hit:orc', { amount: 3 })],
};
const options = { maxSteps: 100, trace: 'full' };

function answered({ kind, key }, { enqueue, defer }) {
  effects[`${kind}:${key}`]?.forEach(enqueue);
  if (kind === 'play') defer(job('draw:north'));
}
const asking = (job, context) => (job.kind === 'ask' ? context.pause() : answered(job, context));
const seeds = [job('play:north'), altar, altar];
const resume = (paused, resolve = answered) => resumeSettlementCascade(null, paused, resolve, options);

describe('format 1', () => {
  it('is what a pause writes', () => {
    expect(settle(seeds, asking, options).paused).toStrictEqual(stored());
  });

  it('resumes to the end of the cascade that never paused', () => {
    expect(resume(stored())).toStrictEqual(settle(seeds, answered, options));
  });

  it('is read from an Immer draft, which the result outlives', () => {
    let result;
    const game = { paused: stored() };
    expect(produce(game, (draft) => void (result = resume(draft.paused)))).toBe(game);
    expect(result).toStrictEqual(resume(stored()));
  });

  it('is never changed, even by a resolver that changes its jobs', () => {
    const paused = stored();
    resume(paused, (job) => job.among?.pop());
    expect(paused).toStrictEqual(stored());
  });
});

describe('format 2', () => {
  // Sorted again, the waiting jobs would run backwards.
  const nests = {
    'play:north': [job('trigger:wolf'), job('trigger:bear')],
    'trigger:wolf': [job('ask:wolf'), job('wound:ox')],
  };
  function nesting(job, context) {
    nests[`${job.kind}:${job.key}`]?.forEach(context.nest);
    answered(job, context);
  }

  it('is what a pause writes once a job was nested', () => {
    const resolve = (job, context) => (job.kind === 'ask' ? context.pause() : nesting(job, context));
    expect(settle([...seeds, job('rest:south')], resolve, options).paused).toStrictEqual(stored(2));
  });

  it('resumes to the end of the cascade that never paused', () => {
    expect(resume(stored(2), nesting)).toStrictEqual(settle([...seeds, job('rest:south')], nesting, options));
  });

  it.each([
    ['paused.trace[2].parentStep must be absent, but is 1', (p) => (p.format = 1)],
    ['paused.parentStep must be an earlier step of this wave or the one before, but is 3', (p) => (p.parentStep = 3)],
    ['paused.nextWave[0].parentStep must be a step of the wave before', (p) => delete p.nextWave[0].parentStep],
  ])('is refused when %s', (message, damage) => {
    const paused = stored(2);
    damage(paused);
    expect(() => resume(paused, expect.unreachable)).toThrow(message);
  });
});

describe('a damaged pause', () => {
  const refusal = (paused) => {
    const error = thrownBy(() => resume(paused, expect.unreachable));
    expect(error).toBeInstanceOf(TypeError);
    return error.message;
  };

  it.each([
    ['paused must be an object, but is undefined', undefined],
    ['paused must be an object, but is "{}"', '{}'],
    ['paused.format must be 1 or 2, but is undefined; pass the "paused" property of the result', { paused: {} }],
    ['paused.format must be 1 or 2, but is undefined', {}],
    ['paused.format must be 1 or 2, but is 3; a later release saved it', { format: 3 }],
  ])('%s', (message, paused) => {
    expect(refusal(paused)).toBe(message);
  });

  it.each([
    ['paused.job.among is a Set, which is not plain JSON; use an array', (p) => (p.job.among = new Set())],
    ['paused.job.self refers back to paused.job,', (p) => (p.job.self = p.job)],
    ['paused.thisWave[0].job.priority is Infinity,', (p) => (p.thisWave[0].job.priority = Infinity)],
    ['paused.thisWave[0].priority must be a finite number, but is null', (p) => (p.thisWave[0].priority = null)],
    ['paused.trace.length must be 3, by paused.steps and .tracing, but is 2', (p) => p.trace.pop()],
    ['paused.trace[0].step must be its index, but is 1', (p) => p.trace.shift()],
    [
      'paused.nextWave[0].parentStep must be a step of the wave before, but is 0',
      (p) => (p.nextWave[0].parentStep = 0),
    ],
    ['paused.parentStep must be a step of the wave before, but is undefined', (p) => delete p.parentStep],
    ['paused.once[0].step must be a step that has run, but is 3', (p) => (p.once[0].step = 3)],
    ['paused.nextWave[1] repeats aura:board,', (p) => p.nextWave.push({ ...p.thisWave[0], parentStep: 2 })],
    ['paused.trace[0].duplicates must be absent unless the trace is full', (p) => (p.tracing = true)],
    ['paused.trace[0].parentStep must be absent, but is 0', (p) => (p.trace[0].parentStep = 0)],
    ['paused.parentStep must be a step of the wave before, but is 9', (p) => (p.parentStep = 9)],
    ['paused.duplicates[0].parentStep must be a step that has run, but is 3', (p) => (p.duplicates[0].parentStep = 3)],
    ['paused.trace[2].wave must be in order, up to paused.waves, but is 2', (p) => (p.trace[2].wave = 2)],
    [
      'paused.trace[2].wave must be in order, up to paused.waves, but is 0',
      (p) => ((p.trace[1].wave = 1), (p.trace[1].parentStep = 0), (p.trace[2].wave = 0)),
    ],
    ['paused.duplicates must be absent from a "repeat" job', (p) => (p.policy = 'repeat')],
    ['paused.steps must be an integer from 0, but is -1', (p) => (p.steps = -1)],
    ['paused.tracing must be a boolean or "full", but is "on"', (p) => (p.tracing = 'on')],
    ['paused.kind must be a string, but is 1', (p) => (p.kind = 1)],
    ['paused.key must be a string, but is 1', (p) => (p.key = 1)],
    ['paused.policy must be "repeat", "coalesce" or "once", but is "Once"', (p) => (p.policy = 'Once')],
    ['paused.waves must be an integer from 0 to paused.steps, but is 4', (p) => (p.waves = 4)],
    ['paused.deferred[1] must be an object, but is undefined', (p) => p.deferred.length++],
  ])('%s', (message, damage) => {
    const paused = stored();
    damage(paused);
    expect(refusal(paused)).toContain(message);
  });

  it.each([1, 2])('of format %i is refused by its path, whichever of its own values has the wrong type', (format) => {
    const payload = /\.(among|amount)/;
    function* places(value, path) {
      for (const key of typeof value === 'object' ? Object.keys(value) : []) {
        yield [...path, key];
        yield* places(value[key], [...path, key]);
      }
    }
    const all = [...places(stored(format), [])];
    expect(all.length).toBeGreaterThan(100);
    for (const path of all) {
      const name = `paused${path.map((key) => (/^\d/.test(key) ? `[${key}]` : `.${key}`)).join('')}`;
      if (payload.test(name)) continue;
      const paused = stored(format);
      path.slice(0, -1).reduce((holder, key) => holder[key], paused)[path.at(-1)] = null;
      expect(refusal(paused)).toContain(`${name} must be`);
    }
  });
});
