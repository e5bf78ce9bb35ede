import { auditTrace, diffTraces, explainStep, formatTrace, observeTrace, traceToMermaid } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { chainOf } from './traces.js';

const [first, second] = chainOf(2);
const changed = (change) => [first, { ...second, ...change }];

describe.each([
  ['explainStep', 'trace', (trace) => explainStep(trace, 1)],
  ['formatTrace', 'trace', formatTrace],
  ['traceToMermaid', 'trace', traceToMermaid],
  ['auditTrace', 'trace', auditTrace],
  ['observeTrace', 'trace', (trace) => observeTrace(trace, (job) => job)],
  ['diffTraces', 'a', (trace) => diffTraces(trace, [])],
  ['diffTraces', 'b', (trace) => diffTraces([], trace)],
])('%s, given a malformed %s,', (_, name, tool) => {
  it.each([
    [' must be an array of trace entries, but is undefined', undefined],
    [' must be an array of trace entries, but is an object; pass its "trace" property', { trace: [] }],
    ['[0].parentStep is 0, but that step is missing', [second]],
    ['[1].parentStep must be a step earlier than 1, or absent for a seed, but is 1', changed({ parentStep: 1 })],
    ['[1].parentStep must be a step earlier than 1, or absent for a seed, but is "0"', changed({ parentStep: '0' })],
    [
      '[0].parentStep must be a step earlier than 0, or absent for a seed, but is 1',
      [{ ...first, parentStep: 1 }, second],
    ],
    ['[1].wave must be an integer from 0, but is undefined', changed({ wave: undefined })],
    ['[1].wave must be at least the wave before it (2), but is 1', [{ ...first, wave: 2 }, second]],
    ['[1].step must be above the step before it (1), but is 1', [{ ...first, step: 1 }, second]],
    ['[1].job must be an object, but is null', changed({ job: null })],
    ['[1].job.key must be a string, but is 7', changed({ job: { kind: 'a', key: 7 } })],
    ['[1].duplicates must be an array, but is null', changed({ duplicates: null })],
    ['[1].duplicates[0].job must be an object, but is undefined', changed({ duplicates: [null] })],
    [
      '[1].duplicates[0].parentStep must be a step, or absent for a seed, but is "0"',
      changed({ duplicates: [{ job: first.job, parentStep: '0' }] }),
    ],
    ['[1].deferred must be an array, but is an object', changed({ deferred: first.job })],
    ['[1].deferred[0].kind must be a string, but is undefined', changed({ deferred: [{}] })],
  ])('says: %s', (message, trace) => {
    expect(() => tool(trace)).toThrow(new TypeError(name + message));
  });
});

it('names an entry that is no entry at all', () => {
  expect(() => formatTrace([first, null])).toThrow('trace[1] must be an object, but is null');
  expect(() => formatTrace([first.job])).toThrow('trace[0].step must be an integer from 0, but is undefined');
});

it.each([
  [formatTrace, { maxlines: 1 }, 'formatTrace has no option "maxlines"; its options are label, maxLines'],
  [traceToMermaid, { maxLines: 1 }, 'traceToMermaid has no option "maxLines"; its options are label'],
  [formatTrace, () => 'text', 'formatTrace options must be an object, but is a function'],
  [traceToMermaid, { label: 'key' }, 'label must be a function, but is "key"'],
  [formatTrace, { label: null }, 'label must be a function, but is null'],
])('refuses an option that would do nothing: %$', (tool, options, message) => {
  expect(() => tool([], options)).toThrow(new TypeError(message));
});
