import fc from 'fast-check';
import { auditTrace } from 'quiesce';
import { expect, it } from 'vitest';
import { throughJson } from '../../support.js';
import { anyTrace, chainOf, job, traceOf, turn } from './traces.js';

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

it('does not take an infinite priority for 0 after JSON', () => {
  expect(found(throughJson(traceOf(job('a:b', { n: 1 }), job('a:b', { n: 2, priority: Infinity }))))).toEqual([]);
});

it('reports the same pair of payloads each time it ties', () => {
  const [weak, strong] = [{ by: { damage: [1] } }, { by: { damage: [2] } }];
  const trace = traceOf(job('a:x', weak), job('a:x', strong), job('a:y', weak), job('a:y', strong));
  expect(found(trace)).toEqual(['order_tie 0,1', 'order_tie 2,3']);
});

it('reports one identity under two policies', () => {
  const trace = traceOf(job('gate:east', { policy: 'once' }, job('gate:east'), job('gate:west')));
  expect(auditTrace(trace)).toEqual([
    {
      code: 'mixed_policy',
      message:
        'gate:east ran under the policies "once" and "repeat", and a job is compared only with others of its own ' +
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
      const expected = [
        ...model(trace, 'order_tie', rank, ({ job }) => JSON.stringify(job.amount)),
        ...model(trace, 'mixed_policy', identity, ({ job }) => job.policy ?? 'repeat'),
      ];
      expect(found(trace).sort()).toEqual(expected.sort());
      expect(auditTrace(throughJson(trace))).toEqual(auditTrace(trace));
      const firstSteps = auditTrace(trace).map(({ steps }) => steps[0]);
      expect(firstSteps).toEqual(firstSteps.toSorted((a, b) => a - b));
    }),
  );
});
