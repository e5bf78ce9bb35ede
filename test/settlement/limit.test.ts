import { SettlementLimitError } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy } from '../support.js';
import { job, settle } from './helpers.js';

/** Starts at the first name; each job enqueues the names listed for it. */
function overrun(effects, options) {
  const resolve = ({ kind, key }, { enqueue }) => effects[`${kind}:${key}`]?.forEach((name) => enqueue(job(name)));
  return thrownBy(() => settle([job(Object.keys(effects)[0])], resolve, options));
}

const loop = { 'move:hero': ['switch:a'], 'switch:a': ['gate:b'], 'gate:b': ['switch:a'] };

describe('SettlementLimitError', () => {
  it('names the loop, and survives JSON', () => {
    const error = overrun(loop, { maxSteps: 3 });
    expect(error).toBeInstanceOf(SettlementLimitError);
    expect(error).toBeInstanceOf(Error);
    expect(JSON.parse(JSON.stringify(error))).toEqual({
      name: 'SettlementLimitError',
      message:
        'settlement exceeded its 3-step limit before switch:a; possible loop: switch:a -> gate:b -> switch:a; ' +
        'if the chain does end, raise maxSteps',
      maxSteps: 3,
      nextJob: job('switch:a'),
      parentStep: 2,
      trace: [
        { step: 0, wave: 0, job: job('move:hero') },
        { step: 1, wave: 1, job: job('switch:a'), parentStep: 0 },
        { step: 2, wave: 2, job: job('gate:b'), parentStep: 1 },
      ],
      cycle: [job('switch:a'), job('gate:b')],
    });
  });

  it('finds the loop behind a side effect', () => {
    const error = overrun({ 'switch:a': ['gate:b'], 'gate:b': ['switch:a', 'bell:c'] }, { maxSteps: 5 });
    expect([error.nextJob, error.cycle]).toEqual([job('bell:c'), [job('gate:b'), job('switch:a')]]);
  });

  it('falls back to kinds, and says so', () => {
    const error = overrun({ 'spawn:1': ['hatch:1'], 'hatch:1': ['spawn:2'] }, { maxSteps: 2 });
    expect(error.cycle).toEqual([job('spawn:1'), job('hatch:1')]);
    expect(error.message).toContain('possible loop by kind (the keys differ): spawn:1 -> hatch:1 -> spawn:2;');
  });

  it('finds no loop where identities only look alike when joined', () => {
    const error = overrun({ 'a:bc': ['ab:c'] }, { maxSteps: 1 });
    expect(error.cycle).toEqual([]);
    expect(error.message).toBe(
      'settlement exceeded its 1-step limit before ab:c; no loop was found, so try a higher maxSteps',
    );
  });

  it('says to turn the trace on', () => {
    const error = overrun(loop, { maxSteps: 9, trace: false });
    expect([error.trace, error.cycle]).toEqual([[], []]);
    expect(error.message).toBe(
      'settlement exceeded its 9-step limit before switch:a; turn trace on to look for a loop',
    );
  });

  it('goes by the identities that jobs had when they were enqueued', () => {
    const reused = job('belt:0');
    const resolve = (_, { step, enqueue }) => enqueue(Object.assign(reused, { key: `${step + 1}` }));
    expect(thrownBy(() => settle([reused], resolve, { maxSteps: 5 })).message).toContain('differ): belt:4 -> belt:5;');
  });

  it.each([
    [6, 'c:0 -> c:1 -> c:2 -> c:3 -> c:4 -> c:5 -> c:0;'],
    [50_000, 'c:0 -> c:1 -> c:2 -> c:3 -> c:4 -> c:5 -> (49994 more) -> c:0;'],
  ])('keeps the message short for a loop of %i', (length, named) => {
    const resolve = (_, { step, enqueue }) => enqueue(job(`c:${(step + 1) % length}`));
    const error = thrownBy(() => settle([job('c:0')], resolve, { maxSteps: length }));
    expect(error.cycle).toHaveLength(length);
    expect(error.message).toContain(`loop: ${named}`);
  });

  it.each(
    [
      ['\u001b[2J\n\u009b\u202e\u2028é😀', '\\u{1b}[2J\\u{a}\\u{9b}\\u{202e}\\u{2028}é😀'],
      ['x'.repeat(60), 'x'.repeat(60)],
      [`a${'x'.repeat(1e6)}z`, `a${'x'.repeat(29)}…${'x'.repeat(29)}z`],
    ].map(([key, shown]) => ({ key, shown })),
  )('shows a key as $shown', ({ key, shown }) => {
    const error = thrownBy(() => settle([{ kind: 'k', key }], (job, { enqueue }) => enqueue(job), { maxSteps: 1 }));
    expect(error.message).toContain(`before k:${shown}; possible loop: k:${shown} -> k:${shown};`);
  });

  it('can be made by hand', () => {
    expect(new SettlementLimitError(2, job('a:b'))).toMatchObject({
      message: 'settlement exceeded its 2-step limit',
      trace: [],
      cycle: [],
    });
  });
});

it('sees no loop in two jobs whose kinds and keys only join alike', () => {
  const long = '1'.repeat(11);
  const { message } = overrun({ [`1:${long}`]: [`${long}:`] }, { maxSteps: 1 });
  expect(message).toContain('no loop was found');
});
