import { parseTurnResult, readSession, startSession, submitToSession } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { nested, thrownBy, throughJson } from '../support.js';
import { at, config, play, start, tally, WHOLE_GAME } from './tally.js';

const opening = {
  protocol: 'agilabs.turns',
  protocolVersion: '1.0',
  kind: 'turn',
  sessionId: 's',
  turnId: 's:0',
  revision: 0,
  turn: { total: 0, die: 0 },
};

it('shows each seat its own view, and no command of another', () => {
  const { read } = play([at(0, 'b', 2)]);
  const status = { game: 'tally', version: '1', over: false, awaiting: ['a'], yourTurn: false };
  expect(read('a')).toStrictEqual({
    ...opening,
    extensions: { session: { ...status, yourTurn: true, legalCommands: tally.legalCommands() } },
  });
  const waiting = { ...opening, extensions: { session: status } };
  expect(read('watcher')).toStrictEqual(waiting);
  expect(read('b')).toStrictEqual({
    ...waiting,
    kind: 'pending',
    submittedParticipants: ['b'],
    awaitingParticipants: ['a'],
    acceptedParticipantId: 'b',
    extensions: { session: { ...status, receipt: { submissionId: 'b0', revision: 0, command: { add: 2 } } } },
  });
  expect(thrownBy(() => read('stranger')).code).toBe('unknown_participant');
});

it('lets every seat read after the end', () => {
  const { read } = play(WHOLE_GAME);
  for (const seat of ['a', 'b', 'watcher']) {
    expect(read(seat)).toMatchObject({ kind: 'turn', revision: 3, turn: { total: 8 } });
    expect(read(seat).extensions.session).toMatchObject({ over: true, yourTurn: false, awaiting: [] });
  }
});

it('never shows legal commands that a client would refuse to parse', () => {
  const game = (depth) => ({ ...tally, legalCommands: () => nested(depth) });
  expect(parseTurnResult(readSession(game(126), start(), 'a')).kind).toBe('turn');
  expect(() => start(game(127))).toThrow('nested more than 126');
});

it.each([
  ['as deep as fits', nested(124), 0, true],
  ['too deep', nested(125), 0, false],
  ['as long as fits', 'x'.repeat(500_000), 500_000, true],
  ['too long beside the legal commands', 'x'.repeat(600_000), 500_000, false],
])('shows the command of a receipt only if a client can parse the view: %s', (_, extra, listed, isShown) => {
  const game = { ...tally, legalCommands: () => ['y'.repeat(listed)] };
  const command = { add: 1, extra };
  const { read } = play([{ ...at(0, 'a'), command }, at(0, 'b')], game);
  const { receipt } = parseTurnResult(read('a')).extensions.session;
  expect(receipt).toStrictEqual({ submissionId: 'a0', revision: 0, ...(isShown && { command }) });
});

describe('startSession', () => {
  it('gives plain JSON, and the game its own config', () => {
    const game = { ...tally, create: (own, seed) => (own.order.pop(), tally.create(own, seed)) };
    const session = start(game);
    expect(session).toStrictEqual(throughJson(session));
    expect([session.state.order.length, session.config.order.length, config.order.length]).toEqual([2, 3, 3]);
  });

  it('has its own list of seats, and no receipt yet', () => {
    const seats = ['b', 'a'];
    const session = start({ ...tally, seats: () => seats });
    seats.pop();
    expect(session).toMatchObject({ seats: ['b', 'a'], receipts: [] });
  });

  it('seats the first participants by default, and needs no config', () => {
    const game = { ...tally, seats: undefined, create: (_, seed) => tally.create(config, seed) };
    const session = startSession(game, { sessionId: 's', seed: -0 });
    expect(session).toMatchObject({ seats: ['b', 'a'], seed: 0 });
    expect(session).not.toHaveProperty('config');
  });

  it.each([
    [{}, { sessionId: '' }, 'sessionId must be a non-blank string'],
    [{}, { seed: NaN }, 'seed must be a finite number, but is NaN'],
    [{}, { config: { order: new Set() } }, 'config.order is a Set'],
    [{ version: 1 }, {}, 'game.version must be a non-blank string'],
    [{ create: () => ({ order: [], at: new Date() }) }, {}, 'state.at is a Date'],
    [{ create() {} }, {}, 'create returned undefined'],
    [{ seats: undefined, participants: () => [] }, {}, 'participants() is empty at the start'],
    [{ seats: () => [] }, {}, 'seats() is empty at the start'],
    [{ seats: () => ['a'] }, {}, 'participants() names "b", who has no seat; define seats()'],
    [{ observe: (state) => ({ all: [state] }) }, {}, 'observation.all[0].random is a random state'],
    [{ legalInterrupts: () => [] }, {}, 'game "tally" has legalInterrupts, so it needs resolveInterrupt too'],
    [{ resolveInterrupt: (state) => state }, {}, 'has resolveInterrupt, so it needs legalInterrupts too'],
    [{ timeoutMs: () => 1, defaultCommand: undefined }, {}, 'has timeoutMs, so it needs defaultCommand too'],
    [{ observe() {} }, {}, 'observation is undefined'],
  ])('refuses case %#', (rules, options, message) => {
    expect(() => startSession({ ...tally, ...rules }, { sessionId: 's', config, seed: 1, ...options })).toThrow(
      message,
    );
  });
});

it.each([
  [{ format: 4 }, 'session has format 4, which is newer than the 3 that this release reads; upgrade quiesce'],
  [{ format: undefined }, 'session.format must be an integer from 1 to 3, but is undefined'],
  [{ version: '2' }, 'session belongs to "tally" version "2", not to "tally" version "1"; play it under its own'],
  [{ format: undefined, session: {} }, 'session is a whole outcome; pass its .session'],
  [{ format: 0 }, 'session.format must be an integer from 1 to 3, but is 0'],
  [{ format: '3' }, 'session.format must be an integer from 1 to 3, but is "3"'],
  [{ sessionId: '' }, 'session.sessionId must be a non-blank string'],
  [{ revision: -1 }, 'session.revision must be a safe integer'],
  [{ seats: 'ab' }, 'session.seats must be an array'],
  [{ participants: 'ab' }, 'session.participants must be an array'],
  [{ state: undefined }, 'session.state is missing'],
  [{ interrupts: {} }, 'session.interrupts must be an array'],
  [{ openedAt: 0 }, 'session.openedAt must be an earlier revision, but is 0'],
  [{ receipts: {} }, 'session.receipts must be an array'],
])('refuses a stored session with %j', (fields, message) => {
  expect(() => readSession(tally, { ...start(), ...fields }, 'a')).toThrow(message);
  expect(() => submitToSession(tally, { ...start(), ...fields }, at(0, 'a'))).toThrow(message);
});

it('asks for the commands of only the seats that act', () => {
  const legalCommands = (_, seat) => (seat === 'watcher' ? expect.unreachable() : [{ add: 1 }]);
  expect(play(WHOLE_GAME, { ...tally, legalCommands }).session.revision).toBe(3);
});

it('leaves room in a view for the seats that are awaited', () => {
  const seats = Array.from({ length: 200 }, (_, index) => `${index}`.padEnd(128, 'x'));
  const game = (length) => ({
    ...tally,
    seats: () => seats,
    participants: () => seats,
    legalCommands: (_, seat) => [seat === seats[0] ? 'x'.repeat(length) : ''],
  });
  const fitting = game(2 ** 20 - 28_000);
  expect(parseTurnResult(readSession(fitting, start(fitting), seats[0])).kind).toBe('turn');
  const command = { add: 1, extra: 'x'.repeat(2 ** 20 - 27_000) };
  const { result } = submitToSession(fitting, start(fitting), { ...at(0, seats[1]), command });
  expect(result.extensions.session.receipt).not.toHaveProperty('command');
  expect(result.extensions.session.awaiting).not.toBe(result.awaitingParticipants);
  expect(() => start(game(2 ** 20 - 26_000))).toThrow('legalCommands is too large');
});

it('says so when the session was not awaited', () => {
  expect(() => readSession(tally, Promise.resolve(start()), 'a')).toThrow('session is a promise; await it first');
});

it('asks for no interrupts once the game is over, and says that no turn was voided', () => {
  const legalInterrupts = ({ order }) => (order.length === 0 ? expect.unreachable() : []);
  const { read } = play(WHOLE_GAME, { ...tally, legalInterrupts, resolveInterrupt: (state) => state });
  expect(read('a').extensions.session).not.toHaveProperty('voided');
});

it('says why a seat cannot submit', () => {
  expect(() => play([at(0, 'watcher')])).toThrow('seat "watcher" does not act in turn 0');
  expect(() => play([at(0, 'z')])).toThrow('participantId "z" is not a seat in this session');
  expect(() => play([...WHOLE_GAME, at(3, 'a')])).toThrow('the game is over');
});

it('leaves out of a view the properties that are undefined', () => {
  const game = { ...tally, observe: () => ({ hand: undefined, total: 0 }) };
  expect(readSession(game, start(game), 'a').turn).toStrictEqual({ total: 0 });
});

it.each(['id', 'version'])("leaves room in a view for the game's %s", (field) => {
  const game = { ...tally, legalCommands: () => ['x'.repeat(2 ** 20 - 2000)] };
  expect(start(game).revision).toBe(0);
  expect(() => start({ ...game, [field]: 'x'.repeat(2000) })).toThrow('legalCommands is too large');
});
