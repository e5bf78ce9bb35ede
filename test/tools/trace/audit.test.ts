import fc from 'fast-check';
import { auditTrace, runSettlementCascade } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { throughJson } from '../../support.js';
import { anyTrace, chainOf, fullTurn, job, nested, traceOf, turn } from './traces.js';

const found = (trace) => auditTrace(trace).map(({ code, steps }) => `${code} ${steps}`);

it('finds nothing in a sound trace', () => {
  expect(auditTrace(turn)).toEqual([]);
  expect(auditTrace(chainOf(100_000))).toEqual([]);
});

it('reports jobs whose order only the input decided', () => {
  const trace = traceOf(job('hit:orc', { damage: 1 }), job('hit:orc', { damage: 1 }), job('hit:orc', { damage: 5 }));
  expect(auditTrace(trace)).toEqual([
    {
      code: 'order_tie',
      message:
        '3 hit:orc jobs in wave 0 tie on priority but differ in payload, at job.damage, so the order of enqueueing ' +
        'decided; give them different keys or priorities',
      steps: [0, 1, 2],
    },
  ]);
});

it('passes equal payloads, other priorities and other waves', () => {
  expect(found(traceOf(job('a:b', { to: [1] }), job('a:b', { to: [1], priority: 0, policy: 'repeat' })))).toEqual([]);
  expect(found(traceOf(job('a:b', { n: 1 }), job('a:b', { n: 2, priority: 1 })))).toEqual([]);
  expect(found(traceOf(job('a:b', { n: 1 }, job('a:b', { n: 2 }))))).toEqual([]);
});

it('passes nested jobs, and finds a tie that they separate', () => {
  const hits = [nested('hit:orc', { n: 3 }), nested('hit:orc', { n: 4 })];
  expect(found(traceOf(job('hit:orc', { n: 1 }, ...hits)))).toEqual([]);
  expect(found(traceOf(job('hit:orc', { n: 1 }, ...hits), job('hit:orc', { n: 2 })))).toEqual(['order_tie 0,3']);
});

describe('a pause', () => {
  const plate = (by) => ({ kind: 'switch', key: 'plate', policy: 'once', by });
  const hit = (key, fields) => ({ kind: 'hit', key, ...fields });
  function pausedWith(trace) {
    const resolve = (_, { step, enqueue, pause }) =>
      step > 0 ? pause() : [hit('elf', { n: 1 }), plate('rogue'), hit('elf', { n: 2 })].forEach(enqueue);
    const seeds = [hit('orc', { policy: 'once' }), hit('orc'), plate('knight')];
    return throughJson(runSettlementCascade(null, seeds, resolve, { maxSteps: 10, trace }).paused);
  }

  it('is audited with its waiting jobs, which are not said to have run', () => {
    const paused = pausedWith('full');
    expect(auditTrace(paused.trace)).toEqual([]);
    expect(auditTrace(paused).map(({ code, message, steps }) => [code, message.split(/,| and /)[0], steps])).toEqual([
      ['mixed_policy', 'hit:orc was accepted under the policies "once"', [0]],
      ['lost_duplicate', 'switch:plate was accepted for wave 0', []],
      ['order_tie', '2 hit:elf jobs in wave 1 tie on priority but differ in payload', []],
    ]);
  });

  it('lists the waiting jobs of each finding, with their causes', () => {
    expect(auditTrace(pausedWith('full')).map(({ waiting }) => waiting)).toMatchObject([
      [{ step: 1, wave: 0, job: hit('orc') }],
      [{ step: 2, wave: 0, job: plate('knight') }],
      [1, 2].map((n) => ({ step: 2 + n, wave: 1, job: hit('elf', { n }), parentStep: 0 })),
    ]);
  });

  it('is refused if it kept no trace, or is damaged', () => {
    expect(() => auditTrace(pausedWith(false))).toThrow('trace: false');
    expect(() => auditTrace({ ...pausedWith(true), thisWave: 7 })).toThrow('paused.thisWave must be an array');
  });
});

it('does not take an infinite priority for 0 after JSON', () => {
  expect(found(throughJson(traceOf(job('a:b', { n: 1 }), job('a:b', { n: 2, priority: Infinity }))))).toEqual([]);
});

it('reports the same pair of payloads each time it ties', () => {
  const [weak, strong] = [{ by: { damage: [1] } }, { by: { damage: [2] } }];
  const trace = traceOf(job('a:x', weak), job('a:x', strong), job('a:y', weak), job('a:y', strong));
  expect(found(trace)).toEqual(['order_tie 0,1', 'order_tie 2,3']);
});

it('reports a rejected job that differed from the one that ran', () => {
  expect(auditTrace(fullTurn)).toEqual([
    {
      code: 'lost_duplicate',
      message:
        'switch:plate was accepted for wave 1, and a duplicate from #1 was rejected though it differs at job.by, so whichever came ' +
        'first decided; put the difference in the key, or read it from the state',
      steps: [3],
    },
  ]);
});

it.each([
  ['job.priority', { n: 1 }, { n: 2, priority: 1 }],
  ['job.n', {}, { n: 2 }],
  ['job.a', { a: 1, b: 1 }, { a: 2, b: 2 }],
  ['job.from.key', { from: { key: 1 }, to: { key: 1 } }, { from: { key: 2 }, to: { key: 2 } }],
  ['job.path[1].x', { path: [{ x: 0 }, { x: 1 }] }, { path: [{ x: 0 }, { x: 2 }] }],
  ['job.path.length', { path: [1] }, { path: [1, 2] }],
  [String.raw`job["\u{1b}"]`, { '\x1b': 1 }, { '\x1b': 2 }],
])('names %s as the first field that differs, whichever seed came first', (field, one, other) => {
  for (const payloads of [
    [one, one, other],
    [other, one],
  ]) {
    const seeds = payloads.map((fields) => ({ kind: 'a', key: 'b', policy: 'once', ...fields }));
    const { trace } = runSettlementCascade(null, seeds, () => {}, { maxSteps: 1, trace: 'full' });
    expect(auditTrace(trace)).toMatchObject([
      { code: 'lost_duplicate', message: expect.stringContaining(` at ${field},`) },
    ]);
  }
});

it('reports one identity under two policies', () => {
  const trace = traceOf(job('gate:east', { policy: 'once' }, job('gate:east'), job('gate:west')));
  expect(auditTrace(trace)).toEqual([
    {
      code: 'mixed_policy',
      message:
        'gate:east was accepted under the policies "once" and "repeat", and a job is compared only with others of its own ' +
        'policy; use one policy, or different keys',
      steps: [0, 1],
    },
  ]);
});

it('keeps identities apart whatever they hold', () => {
  const once = { policy: 'once' };
  expect(found(traceOf(job('', { kind: 'a:b', key: 'c' }), job('', { kind: 'a', key: 'b:c', ...once })))).toEqual([]);
  expect(found(traceOf(job('__proto__:__proto__'), job('__proto__:__proto__', once)))).toEqual(['mixed_policy 0,1']);
});

it('keeps terminal escapes out of its messages', () => {
  const [{ message }] = auditTrace(traceOf(job('\x1b:\n', { n: 1 }), job('\x1b:\n', { n: 2 })));
  expect(message).toContain(String.raw`\u{1b}:\u{a}`);
});

it('agrees with a plain model, before and after JSON', () => {
  const model = (trace, code, groupOf, valueOf) =>
    [...new Set(trace.map(groupOf))]
      .map((group) => trace.filter((entry) => groupOf(entry) === group))
      .filter((entries) => new Set(entries.map(valueOf)).size > 1)
      .map((entries) => `${code} ${entries.map(({ step }) => step)}`);
  const identity = ({ job }) => `${job.kind}:${job.key}`;
  const rank = (entry) => `${entry.wave} ${entry.job.priority ?? 0} ${identity(entry)}`;
  fc.assert(
    fc.property(anyTrace, (trace) => {
      const enqueued = trace.filter(({ wave, parentStep }) => trace[parentStep]?.wave !== wave);
      const expected = [
        ...model(enqueued, 'order_tie', rank, ({ job }) => JSON.stringify(job.amount)),
        ...model(trace, 'mixed_policy', identity, ({ job }) => job.policy ?? 'repeat'),
      ];
      expect(found(trace).sort()).toEqual(expected.sort());
      expect(auditTrace(throughJson(trace))).toEqual(auditTrace(trace));
      const firstSteps = auditTrace(trace).map(({ steps }) => steps[0]);
      expect(firstSteps).toEqual(firstSteps.toSorted((a, b) => a - b));
    }),
  );
});
