import fc from 'fast-check';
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
      cycleSteps: [1, 2],
      cycleByKind: false,
    });
  });

  it('finds the loop behind a side effect', () => {
    const error = overrun({ 'switch:a': ['gate:b'], 'gate:b': ['switch:a', 'bell:c'] }, { maxSteps: 5 });
    expect([error.nextJob, error.cycle]).toEqual([job('bell:c'), [job('switch:a'), job('gate:b')]]);
  });

  it.each([20, 21, 22, 23])('marks a loop, and not the long chain beside it, at a limit of %i', (maxSteps) => {
    const belts = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`belt:${n}`, [`belt:${n + 1}`]]));
    const error = overrun({ ...loop, ...belts, 'move:hero': ['switch:a', 'belt:0'] }, { maxSteps });
    expect([error.cycle.map(({ kind }) => kind).sort(), error.cycleByKind]).toEqual([['gate', 'switch'], false]);
  });

  it('marks the latest repeat among the causes of any waiting job', () => {
    const names = fc.constantFrom('a:1', 'a:2', 'a:3', 'b:1', 'b:2', 'c:1', 'd:1');
    const handedOver = fc.array(fc.tuple(names, fc.constantFrom('enqueue', 'nest')), { minLength: 1, maxLength: 3 });
    const property = fc.property(fc.array(handedOver, { minLength: 1, maxLength: 12 }), (steps) => {
      const made = [];
      const resolve = (cause, context) => {
        cause.step = context.step;
        for (const [name, verb] of steps[context.step]) {
          made.push({ ...job(name), name, causes: [cause, ...cause.causes] });
          context[verb](made.at(-1));
        }
      };
      const seeds = ['a:1', 'b:1'].map((name) => ({ ...job(name), name, causes: [] }));
      const error = thrownBy(() => settle(seeds, resolve, { maxSteps: steps.length }));
      const live = made.filter(({ step }) => step === undefined).flatMap((last) => [last, ...last.causes]);
      const roundsBy = (field) =>
        live
          .map((last) => last.causes.slice(0, last.causes.findIndex((cause) => cause[field] === last[field]) + 1))
          .filter((round) => round.length > 0)
          .map((round) => round.map(({ step }) => step).reverse());
      const [exact, byKind] = [roundsBy('name'), roundsBy('kind')];
      const rounds = exact.length > 0 ? exact : byKind;
      const end = Math.max(...rounds.map((round) => round.at(-1)));
      expect(rounds.length > 0 ? rounds.filter((round) => round.at(-1) === end) : [[]]).toContainEqual(
        error.cycleSteps,
      );
      expect(error.cycle.map(({ step }) => step)).toEqual(error.cycleSteps);
      expect(error.cycleByKind).toBe(rounds.length > 0 && rounds === byKind);
    });
    fc.assert(property, { numRuns: 500 });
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
