import fc from 'fast-check';
import {
  canonicalJson,
  collectIntent,
  createIntentWindow,
  createSubmission,
  IntentCollectionError,
  IntentCollector,
  validateIntentSubmission,
} from 'quiesce';
import { describe, expect, it } from 'vitest';
import { deepFreeze, nested, thrownBy, throughJson } from '../support.js';

const SEATS = ['a', 'B', '10', '2', '__proto__', 'constructor', 'p:1@x'];
const seatLists = fc.shuffledSubarray(SEATS, { minLength: 1 });
const open = createIntentWindow('s', 3, ['b', 'a']);
const fromA = createSubmission(open, 'a', 'a1', { move: [1, 2], fast: true });
const half = deepFreeze(collectIntent(open, fromA).window);
const fromB = (command) => createSubmission(open, 'b', 'b1', command);

/** The error table, straight from the docs. */
function modelCode(seats, kept, submission) {
  if (submission.protocolVersion !== '1.0') return 'invalid_protocol';
  if (submission.sessionId !== 's') return 'wrong_session';
  if (submission.revision !== 3 || submission.turnId !== 's:3') return 'stale_turn';
  if (!seats.includes(submission.participantId)) return 'unknown_participant';
  if (submission.submissionId.trim() === '' || Number.isNaN(submission.command)) return 'invalid_submission';
  const earlier = kept.get(submission.participantId);
  const text = ({ submissionId, command }) => canonicalJson([submissionId, command]);
  return earlier && text(earlier) !== text(submission) ? 'conflicting_intent' : undefined;
}

it('gives one batch for any order of arrival, with any retries', () => {
  const arrivals = seatLists.chain((seats) =>
    fc.tuple(
      fc.constant(seats),
      fc
        .array(fc.constantFrom(...seats))
        .chain((again) => fc.shuffledSubarray([...seats, ...again], { minLength: seats.length + again.length })),
    ),
  );
  fc.assert(
    fc.property(arrivals, ([seats, order]) => {
      const collector = new IntentCollector(createIntentWindow('s', 3, seats));
      const results = order.map((seat) => collector.submit(createSubmission(open, seat, `id-${seat}`, [seat])));
      const intents = seats
        .toSorted()
        .map((seat) => ({ participantId: seat, submissionId: `id-${seat}`, command: [seat] }));
      expect(results.filter(({ status, retry }) => status === 'ready' && !retry)).toEqual([
        { status: 'ready', retry: false, intents },
      ]);
    }),
  );
});

it('collectIntent, IntentCollector and the model agree, on frozen windows that go through JSON', () => {
  const rarely = (usual, odd) => fc.oneof({ weight: 9, arbitrary: fc.constant(usual) }, fc.constant(odd));
  const submissions = fc.record({
    protocol: fc.constant('agilabs.turns'),
    protocolVersion: rarely('1.0', '2.0'),
    sessionId: rarely('s', 't'),
    turnId: rarely('s:3', 's:2'),
    revision: rarely(3, 4),
    participantId: fc.constantFrom(...SEATS),
    submissionId: fc.constantFrom('x', 'x', 'x', 'y', ' '),
    command: fc.constantFrom({ a: 1, b: 2 }, { b: 2, a: 1 }, { a: 1 }, 0, NaN),
  });
  const property = fc.property(seatLists, fc.array(submissions, { maxLength: 60, size: 'max' }), (seats, sent) => {
    let window = deepFreeze(createIntentWindow('s', 3, seats));
    let collector = new IntentCollector(window);
    const kept = new Map();
    for (const submission of sent.map(deepFreeze)) {
      const code = modelCode(seats, kept, submission);
      if (code !== undefined) {
        expect(thrownBy(() => validateIntentSubmission(window, submission)).code).toBe(code);
        expect(thrownBy(() => collectIntent(window, submission)).code).toBe(code);
        expect(thrownBy(() => collector.submit(submission)).code).toBe(code);
      } else {
        const { participantId, submissionId, command } = submission;
        const retry = kept.has(participantId);
        if (!retry) kept.set(participantId, { participantId, submissionId, command });
        const submittedParticipants = [...kept.keys()].sort();
        const awaitingParticipants = seats.filter((seat) => !kept.has(seat)).sort();
        const progress = { submittedParticipants, awaitingParticipants };
        const ready = awaitingParticipants.length === 0 && {
          status: 'ready',
          intents: submittedParticipants.map((seat) => kept.get(seat)),
        };

        validateIntentSubmission(window, submission);
        const { window: next, ...result } = collectIntent(window, submission);
        expect(result).toStrictEqual(ready || { status: 'pending', ...progress });
        expect(next === window).toBe(retry);
        expect(collector.submit(submission)).toEqual({ ...(ready || { status: 'pending' }), retry });
        expect(collector).toMatchObject(progress);
        window = deepFreeze(throughJson(next));
        if (retry) collector = new IntentCollector(deepFreeze(throughJson(collector)));
      }
      expect(canonicalJson(collector.window)).toBe(canonicalJson(window));
    }
  });
  fc.assert(property);
});

describe('refusals', () => {
  let doubled = [];
  for (let level = 0; level < 40; level++) doubled = [doubled, doubled];

  it.each(
    [
      [null, 'invalid_protocol', /^submission must be an object, but is null; wrap a command with createSubmission$/],
      [[], 'invalid_protocol', 'submission must be an object, but is an array'],
      ['{}', 'invalid_protocol', 'parse the JSON text first'],
      [
        { ...fromA, protocol: 'other' },
        'invalid_protocol',
        'submission.protocol must be "agilabs.turns", but is "other"',
      ],
      [{ ...fromA, protocolVersion: 1 }, 'invalid_protocol', 'submission.protocolVersion must be "1.0", but is 1'],
      [{ ...fromA, sessionId: 't' }, 'wrong_session', 'submission.sessionId is "t", but this is session "s"'],
      [{ ...fromA, revision: '3' }, 'stale_turn', 'submission.revision is "3", but the open turn has 3'],
      [{ ...fromA, turnId: 's:2' }, 'stale_turn', 'submission.turnId is "s:2", but the open turn has "s:3"'],
      [{ ...fromA, participantId: 'toString' }, 'unknown_participant', '"toString" is not a seat in this turn'],
      [{ ...fromA, participantId: ['a'] }, 'unknown_participant', 'an array is not a seat'],
      [{ ...fromA, submissionId: 7 }, 'invalid_submission', 'submissionId must be a non-blank string, but is 7'],
      [{ ...fromA, submissionId: null }, 'invalid_submission', 'submissionId must be a non-blank string, but is null'],
      [{ ...fromA, submissionId: 'x'.repeat(1025) }, 'invalid_submission', 'has 1025 characters; the limit is 1024'],
      [{ ...fromA, extensions: [] }, 'invalid_submission', 'extensions must be a JSON object'],
      [{ ...fromA, extensions: { note: 'x'.repeat(2 ** 20) } }, 'invalid_submission', 'extensions is too large'],
      [fromB(undefined), 'invalid_submission', 'command is undefined'],
      [fromB({ path: [0, 1, undefined] }), 'invalid_submission', 'command.path[2] is undefined'],
      [fromB({ to: undefined }), 'invalid_submission', 'command.to is undefined'],
      [fromB(nested(100_000)), 'invalid_submission', 'nested more than 128 levels'],
      [fromB('x'.repeat(100e6)), 'invalid_submission', /^command is too large: the limit is about 1 MiB of JSON$/],
      [fromB(new Array(100e6)), 'invalid_submission', 'command is too large'],
      [fromB(doubled), 'invalid_submission', 'command is too large'],
      [{ ...fromA, submissionId: 'a2' }, 'conflicting_intent', 'seat "a" has already submitted "a1"'],
      [{ ...fromA, command: { move: [2, 1], fast: true } }, 'conflicting_intent', 'not its exact retry'],
      [{ ...fromA, command: { move: [1, 2, 3], fast: true } }, 'conflicting_intent', 'not its exact retry'],
      [{ ...fromA, command: { move: { 0: 1, 1: 2 }, fast: true } }, 'conflicting_intent', 'not its exact retry'],
      [{ ...fromA, command: { ...fromA.command, more: 1 } }, 'conflicting_intent', 'not its exact retry'],
    ].map((row) => [() => row[0], ...row.slice(1)]),
  )('case %# leaves the collector as it was', (submission, code, message) => {
    const collector = new IntentCollector(half);
    for (const act of [() => collectIntent(half, submission()), () => collector.submit(submission())]) {
      const error = thrownBy(act);
      expect(error).toBeInstanceOf(IntentCollectionError);
      expect(error).toMatchObject({ name: 'IntentCollectionError', code });
      expect(error.message).toMatch(message);
    }
    expect(collector.window).toEqual(half);
    expect(collector.submit(fromB(0))).toMatchObject({ status: 'ready', retry: false });
  });

  it('accepts an id and a command just within their limits', () => {
    const submission = createSubmission(open, 'b', 'x'.repeat(1024), 'x'.repeat(2 ** 20 - 2), { tag: 1 });
    expect(collectIntent(half, submission).status).toBe('ready');
  });
});

describe('the kept command', () => {
  it('has 0 for -0, and __proto__ as data', () => {
    const { intents } = collectIntent(half, fromB(JSON.parse('{"__proto__":{"admin":true},"x":[-0]}')));
    expect(JSON.stringify(intents[1].command)).toBe('{"__proto__":{"admin":true},"x":[0]}');
    expect(intents[1].command.admin).toBeUndefined();
    expect(intents[1].command.x[0]).toBe(0);
  });

  it('is out of reach of the sender, the game and a snapshot', () => {
    const command = { path: [1] };
    const collector = new IntentCollector(half);
    const before = collector.window;
    const collected = collectIntent(half, fromB(command));
    collector.submit(fromB(command)).intents[1].command.path.push(2);
    collected.intents[1].command.path.push(2);
    collector.window.intents.b.command.path.push(3);
    command.path.push(4);
    expect(collector.submit(fromB({ path: [1] })).retry).toBe(true);
    expect(collectIntent(collected.window, fromB({ path: [1] })).window).toBe(collected.window);
    expect(before).toEqual(half);
  });
});
