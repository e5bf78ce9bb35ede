import fc from 'fast-check';
import {
  IntentCollectionError,
  parseTurnResult,
  readSession,
  runSettlementCascade,
  SessionError,
  submitToSession,
} from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { deepFreeze, thrownBy, throughJson } from '../support.js';
import { afterResolving, at, config, play, start, tally, WHOLE_GAME } from './tally.js';

/** The rules for refusals and retries, straight from the docs. */
function model() {
  const receipts = new Map();
  const game = { revision: 0, total: 0, batch: new Map() };
  game.submit = ({ participantId: seat, submissionId, revision, command }) => {
    const acting = config.order[game.revision];
    const last = receipts.get(seat);
    if (!['a', 'b', 'watcher'].includes(seat)) return 'unknown_participant';
    if (submissionId === '') return 'invalid_submission';
    if (last?.submissionId === submissionId) {
      if (last.add !== command.add || revision > last.revision) return 'conflicting_intent';
      if (revision === last.revision) return 'retry';
    }
    if (acting === undefined) return 'game_over';
    if (revision !== game.revision) return 'stale_turn';
    if (!acting.includes(seat)) return 'not_your_turn';
    if (game.batch.has(seat)) return 'conflicting_intent';
    if (command.add > 3) return 'illegal_command';
    receipts.set(seat, { submissionId, revision, add: command.add });
    if (game.batch.set(seat, command.add).size < acting.length) return 'pending';
    for (const add of game.batch.values()) game.total += add;
    game.batch.clear();
    game.revision++;
    return 'resolved';
  };
  return game;
}

it('accepts, repeats and refuses as the model does, on frozen sessions that go through JSON', () => {
  const attempt = fc.tuple(
    fc.constantFrom(0, 0, 0, 0, -1, 1),
    fc.constantFrom('a', 'b', 'a', 'b', 'watcher', 'stranger'),
    fc.constantFrom(1, 1, 1, 2, 9),
    fc.constantFrom('x', 'y', 'x', 'y', ''),
  );
  const seen = new Set();
  const property = fc.property(fc.array(attempt, { minLength: 20, maxLength: 80, size: 'max' }), (attempts) => {
    const expected = model();
    let session = deepFreeze(start());
    for (const [drift, seat, add, id] of attempts) {
      const submission = deepFreeze(at(expected.revision + drift, seat, add, id));
      const verdict = expected.submit(submission);
      seen.add(verdict);
      if (!['retry', 'pending', 'resolved'].includes(verdict)) {
        expect(thrownBy(() => submitToSession(tally, session, submission)).code).toBe(verdict);
        continue;
      }
      const outcome = submitToSession(tally, session, submission);
      expect(outcome.session === session).toBe(verdict === 'retry');
      expect('turn' in outcome).toBe(verdict === 'resolved');
      session = deepFreeze(throughJson(outcome.session));
      expect(parseTurnResult(outcome.result)).toStrictEqual(readSession(tally, session, seat));
      expect(outcome.result).toMatchObject({
        kind: expected.batch.has(seat) ? 'pending' : 'turn',
        revision: expected.revision,
        turn: { total: expected.total },
      });
    }
  });
  fc.assert(property);
  expect(seen.size).toBe(10);
});

it('checks the protocol, the session and the seat first, in that order', () => {
  const errorFor = (submission) => thrownBy(() => submitToSession(tally, start(), submission));
  const bad = { ...at(9, 'stranger', NaN), sessionId: 't' };
  expect(errorFor({ ...bad, protocol: 'x' }).code).toBe('invalid_protocol');
  expect(errorFor(bad).code).toBe('wrong_session');
  expect(errorFor({ ...bad, sessionId: 's' })).toBeInstanceOf(IntentCollectionError);
  expect(errorFor(at(0, 'watcher'))).toBeInstanceOf(SessionError);
});

it('calls a retry with a malformed cursor stale', () => {
  const { session } = play([at(0, 'a')]);
  for (const cursor of [{ revision: { valueOf: 1, toString: 1 } }, { turnId: 'other' }]) {
    expect(thrownBy(() => submitToSession(tally, session, { ...at(0, 'a'), ...cursor })).code).toBe('stale_turn');
  }
});

it('resolves once, with the whole batch in order of seat, however often the seats retry', () => {
  const resolveTurn = vi.fn(tally.resolveTurn);
  const { turns } = play([at(0, 'b', 2), at(0, 'b', 2), at(0, 'a'), at(0, 'b', 2), at(0, 'a')], {
    ...tally,
    resolveTurn,
  });
  const intents = [
    { participantId: 'a', submissionId: 'a0', command: { add: 1 } },
    { participantId: 'b', submissionId: 'b0', command: { add: 2 } },
  ];
  expect(resolveTurn.mock.calls.map(([, batch]) => batch)).toStrictEqual([intents]);
  expect(turns).toStrictEqual([{ revision: 0, intents, digest: expect.stringMatching(/^[0-9a-f]{16}$/) }]);
});

it('does not grow with the number of turns', () => {
  const endless = { ...tally, participants: () => ['a'] };
  const sizeAfter = (count) =>
    JSON.stringify(
      play(
        Array.from({ length: count }, (_, turn) => at(turn, 'a')),
        endless,
      ).session,
    ).length;
  expect(sizeAfter(2000) - sizeAfter(10)).toBeLessThan(20);
});

describe('legality', () => {
  it.each([
    ['throws', () => null.add, 'Cannot read'],
    ['returns a promise', async () => false, 'must return a boolean, but returned a Promise'],
    ['returns a reason', () => 'wall', 'must return a boolean, but returned "wall"'],
  ])('refuses the command when isCommandLegal %s', (_, isCommandLegal, cause) => {
    const error = thrownBy(() => submitToSession({ ...tally, isCommandLegal }, start(), at(0, 'a')));
    expect(error).toMatchObject({ code: 'illegal_command', cause: { message: expect.stringContaining(cause) } });
  });

  it.each([
    [(_, seat, { add }) => `${seat} cannot add ${add}`, ': a cannot add 9'],
    [() => 'no\u001b[2J', ': no\\u{1b}[2J'],
    [() => undefined, ''],
    [() => null.reason, ''],
    [() => Promise.reject(new Error('late')), ''],
  ])('tells the sender what whyIllegal says in case %#', (whyIllegal, ending) => {
    expect(thrownBy(() => submitToSession({ ...tally, whyIllegal }, start(), at(0, 'a', 9)))).toMatchObject({
      code: 'illegal_command',
      message: `the command is not legal for seat "a" now${ending}`,
    });
  });

  it('takes no timeLeftMs from a client', () => {
    const { turns } = play([{ ...at(0, 'a'), timeLeftMs: 5 }, at(0, 'b')], { ...tally, timeoutMs: () => 10 });
    expect(turns[0].intents[0]).toStrictEqual({ participantId: 'a', submissionId: 'a0', command: { add: 1 } });
  });
});

describe('a turn that cannot resolve', () => {
  const job = { kind: 'loop', key: 'x' };
  const loop = () => runSettlementCascade(null, [job], (_, { enqueue }) => enqueue(job), { maxSteps: 5 });
  const lateView = (field, view) => ({
    ...tally,
    [field]: (state, seat) => (state.total > 0 ? view(state, seat) : tally[field](state)),
  });

  it.each([
    [afterResolving(loop), 'loop:x'],
    [afterResolving((state) => (state.seen = [new Map()])), 'state.seen[0] is a Map'],
    [afterResolving((state) => (state.total = NaN)), 'state.total is NaN'],
    [afterResolving((state) => (state.order = [['c']])), '"c", who has no seat; define seats()'],
    [afterResolving((state) => (state.order = [['a', 'a']])), 'participants() has "a" twice'],
    [{ ...tally, resolveTurn() {} }, 'resolveTurn returned undefined'],
    [{ ...tally, resolveTurn: async (state) => state }, 'state is a Promise'],
    [lateView('observe', (state, seat) => (seat === 'watcher' ? state : null)), 'observation.random is a random state'],
    [lateView('legalCommands', (state) => [{ ...state.random }]), 'legalCommands[0] is a random state'],
    [lateView('legalCommands', () => null), 'legalCommands must be an array'],
    [lateView('legalCommands', () => ['x'.repeat(2 ** 20 - 10)]), 'legalCommands is too large'],
  ])('commits nothing in case %#, and tells only the operator why', (game, cause) => {
    const session = deepFreeze(play([at(0, 'a')], game).session);
    const error = thrownBy(() => submitToSession(game, session, at(0, 'b')));
    expect(error.code).toBe('resolution_failed');
    expect(error.message).toBe('the game failed to resolve turn 0, so nothing was committed');
    expect(error.cause.message).toContain(cause);
    expect(submitToSession(tally, session, at(0, 'b')).turn.intents).toHaveLength(2);
  });
});

describe('isolation', () => {
  it('plays the same when every rule spoils what it is given', () => {
    const spoil = (value) =>
      Object.keys(value).forEach((key) => (value[key] = key === 'order' ? value[key] : 'spoilt'));
    const careless = {
      ...afterResolving((_, intents) => intents.forEach((intent) => (spoil(intent.command), spoil(intent)))),
      observe: (state) => (spoil(state), null),
      isCommandLegal: (state, _, command) => (spoil(state), spoil(command), true),
    };
    const spoilt = play(WHOLE_GAME, careless);
    const clean = play(WHOLE_GAME);
    expect([spoilt.session, spoilt.turns]).toEqual([clean.session, clean.turns]);
  });

  it('shares nothing with the state the game returned, the reply or the record', () => {
    let leaked;
    const game = { ...afterResolving((state) => (leaked = state)), observe: (state) => state.order };
    const { session, result, turn } = submitToSession(game, play([at(0, 'a')]).session, at(0, 'b'));
    const before = JSON.stringify(session);
    leaked.order.length = result.turn[0].length = turn.intents[0].command.add = 0;
    expect(JSON.stringify(session)).toBe(before);
  });

  it('keeps key order, drops undefined properties and splits an object held twice', () => {
    const game = afterResolving((state) => {
      const shared = { z: 1, gone: undefined, a: -0 };
      state.pair = [shared, shared];
    });
    const { pair } = play(WHOLE_GAME, game).session.state;
    expect(Object.entries(pair[0])).toEqual([
      ['z', 1],
      ['a', 0],
    ]);
    expect(pair[0]).not.toBe(pair[1]);
  });
});

it.each([[[[1], 2]], [7], [null]])('plays a game whose state is %j', (state) => {
  const game = {
    ...tally,
    create: () => state,
    participants: () => ['a'],
    observe: (seen) => seen,
    resolveTurn: (same) => same,
  };
  expect(play([at(0, 'a'), at(1, 'a')], game).session.state).toStrictEqual(state);
});

it('has as the cause of a refusal what a rule threw, the check before its reason, and otherwise none', () => {
  const fail = (message) => () => {
    throw new Error(message);
  };
  const causeOf = (rules) => thrownBy(() => play([at(0, 'a', 9)], { ...tally, ...rules })).cause?.message;
  expect(causeOf({})).toBeUndefined();
  expect(causeOf({ whyIllegal: fail('reason') })).toBe('reason');
  expect(causeOf({ whyIllegal: fail('reason'), isCommandLegal: fail('check') })).toBe('check');
});
