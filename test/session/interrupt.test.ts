import fc from 'fast-check';
import { parseTurnResult, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { deepFreeze, thrownBy, throughJson } from '../support.js';
import { council, POISON, SEATS, sit } from './council.js';

const digest = expect.stringMatching(/^[0-9a-f]{16}$/);
const intent = (participantId, submissionId, command) => ({ participantId, submissionId, command });

/** The rules for interrupts, amendments and bad commands, straight from the docs. */
function model() {
  const game = { state: council.create(), revision: 0, batch: new Map(), sent: new Set() };
  const acting = () => council.participants(game.state);
  const bids = () => acting().map((seat) => game.batch.get(seat));
  const isWhole = () => acting().length > 0 && game.batch.size === acting().length;
  const fails = () => bids().includes(POISON) || bids().filter((bid) => bid === 3).length > 1;
  const drop = (isLost) => game.batch.forEach((bid, seat) => isLost(bid, seat) && game.batch.delete(seat));
  const resolve = () => {
    game.state = council.resolveTurn(
      game.state,
      bids().map((command) => ({ command })),
    );
    game.batch.clear();
    game.sent.clear();
  };

  function interrupt(seat, command) {
    if (game.sent.has(seat + command)) return 'illegal_command';
    game.sent.add(seat + command);
    council.resolveInterrupt(game.state, { participantId: seat, command });
    return carry('interrupted');
  }

  function carry(cause) {
    game.revision++;
    drop((bid, bidder) => !acting().includes(bidder) || bid > game.state.cap);
    if (!isWhole()) return cause;
    if (!fails()) return (resolve(), `${cause} and resolved`);
    const isPoisoned = bids().includes(POISON);
    drop((bid) => !isPoisoned || bid === POISON);
    return `${cause} and dropped`;
  }

  game.awaiting = () => acting().filter((seat) => !game.batch.has(seat));
  game.amend = (fields) => {
    Object.assign(game.state, structuredClone(fields));
    return carry('amended');
  };
  game.submit = (seat, command) => {
    if (acting().length === 0) return 'game_over';
    if (council.legalInterrupts(game.state, seat).includes(command)) return interrupt(seat, command);
    if (!acting().includes(seat)) return 'not_your_turn';
    if (game.batch.has(seat)) return 'conflicting_intent';
    if (!council.isCommandLegal(game.state, seat, command)) return 'illegal_command';
    game.batch.set(seat, command);
    if (!isWhole()) return 'pending';
    if (fails() && (command === POISON || !bids().includes(POISON)))
      return (game.batch.delete(seat), 'resolution_failed');
    game.revision++;
    if (!fails()) return (resolve(), 'resolved');
    drop((bid) => bid === POISON);
    return 'dropped';
  };
  return game;
}

it('interrupts, amends, carries and drops as the model does, on frozen sessions that go through JSON', () => {
  const move = fc.tuple(
    fc.constantFrom(...SEATS),
    fc.constantFrom(1, 1, 2, 3, 3, 3, POISON, POISON, 'wave', 'lower', 'resign'),
  );
  const amendment = fc.tuple(
    fc.constant('operator'),
    fc.record({ playing: fc.subarray(SEATS), cap: fc.constantFrom(2, POISON) }),
  );
  const event = fc.oneof({ weight: 8, arbitrary: move }, { weight: 1, arbitrary: amendment });
  const seen = new Set();
  const property = fc.property(fc.array(event, { minLength: 10, maxLength: 40, size: 'max' }), (moves) => {
    const expected = model();
    const table = sit();
    const lastSent = new Map();
    for (const [seat, command] of moves) {
      table.session = deepFreeze(throughJson(table.session));
      if (seat === 'operator') {
        seen.add(expected.amend(command));
        for (const loser of table.amend(command).turn.dropped ?? []) lastSent.delete(`${loser} number`);
        expect(table.status('a')).toMatchObject({ amended: true, awaiting: expected.awaiting() });
        continue;
      }
      const submission = table.compose(seat, command);
      const verdict = expected.submit(seat, command);
      seen.add(verdict);
      if (verdict.includes('_')) {
        expect(thrownBy(() => table.submit(submission)).code).toBe(verdict);
        continue;
      }
      const { result, turn, failure } = table.submit(submission);
      expect(parseTurnResult(result)).toStrictEqual(table.read(seat));
      expect(result).toMatchObject({ revision: expected.revision, turn: expected.state.log });
      expect(result.extensions.session.awaiting).toEqual(expected.awaiting());
      expect(failure !== undefined).toBe(verdict.includes('dropped'));

      lastSent.set(`${seat} ${typeof command}`, submission);
      for (const loser of turn?.dropped ?? []) lastSent.delete(`${loser} number`);
      for (const retry of lastSent.values()) {
        const before = table.session;
        expect(table.submit(retry).session).toBe(before);
      }
    }
    expect(verifyReplay(council, throughJson(table.replay()), { amendments: true })).toMatchObject({
      ok: true,
      turns: expected.revision,
      state: expected.state,
    });
  });
  fc.assert(property, { numRuns: 300 });
  expect(seen.size).toBe(14);
});

it('commits an interrupt as one revision, and carries the intents that are still legal', () => {
  const table = sit();
  table.send('a', 1);
  const lost = table.compose('b', 2);
  table.submit(lost);
  expect(table.send('a', 'lower').turn).toStrictEqual({
    revision: 0,
    interrupt: intent('a', 'id2', 'lower'),
    intents: [],
    digest,
    dropped: ['b'],
  });
  expect(table.read('a')).toMatchObject({ kind: 'pending', revision: 1, submittedParticipants: ['a'] });
  expect(table.status('a')).toMatchObject({
    receipt: { submissionId: 'id0', revision: 0, command: 1 },
    legalInterrupts: ['resign', 'wave'],
  });
  expect(table.status('b')).toMatchObject({ yourTurn: true, awaiting: ['b', 'c'] });
  expect(table.status('b')).not.toHaveProperty('receipt');
  expect(thrownBy(() => table.submit(lost)).code).toBe('stale_turn');
});

it('resolves the batch in the same revision when the last awaited seat resigns', () => {
  const table = sit();
  table.send('b', 2);
  table.send('a', 1);
  expect(table.send('c', 'resign').turn).toStrictEqual({
    revision: 0,
    interrupt: intent('c', 'id2', 'resign'),
    intents: [intent('a', 'id1', 1), intent('b', 'id0', 2)],
    digest,
  });
  expect(table.read('c').turn).toEqual(['c resign', '12']);
});

it('offers an interrupt again after a batch, and none once the game is over', () => {
  const table = sit();
  table.send('c', 'resign');
  table.send('c', 'wave');
  expect(table.status('c')).not.toHaveProperty('legalInterrupts');
  expect(thrownBy(() => table.send('c', 'wave')).message).toContain('already sent this interrupt');
  table.send('a', 1);
  table.send('b', 1);
  expect(table.status('c').legalInterrupts).toEqual(['wave']);
  expect(table.session.interrupts.map(({ command }) => command)).toEqual(['wave']);
  table.send('b', 'resign');
  expect(table.status('a')).not.toHaveProperty('legalInterrupts');
});

it("refuses an interrupt on a stale cursor, or under another command's id", () => {
  const table = sit();
  const late = table.compose('b', 'wave');
  const first = table.compose('a', 'wave');
  table.submit(first);
  expect(thrownBy(() => table.submit(late)).code).toBe('stale_turn');
  expect(thrownBy(() => table.submit({ ...first, command: 'lower' })).code).toBe('conflicting_intent');
  expect(table.submit({ ...table.compose('b', 'wave'), submissionId: first.submissionId }).turn.revision).toBe(1);
});

it.each([
  [{ resolveInterrupt: () => null.state }, 'Cannot read'],
  [{ resolveInterrupt() {} }, 'resolveInterrupt returned undefined'],
  [{ observe: ({ log }, seat) => (seat === 'c' && log.length > 0 ? NaN : 0) }, 'observation is NaN'],
  [
    { legalInterrupts: ({ log }, seat) => (seat === 'c' && log.length > 0 ? 0 : ['wave']) },
    'legalInterrupts must be an array',
  ],
])('commits nothing of an interrupt that fails in case %#', (rules, cause) => {
  const error = thrownBy(() => sit({ ...council, ...rules }).send('a', 'wave'));
  expect(error).toMatchObject({ code: 'resolution_failed', cause: { message: expect.stringContaining(cause) } });
});

it('raises the format only for what the first one cannot hold', () => {
  const table = sit();
  for (const seat of SEATS) table.send(seat, 1);
  expect([table.session.format, table.replay().format]).toEqual([1, 1]);
  table.send('a', 'wave');
  for (const seat of SEATS) table.send(seat, 1);
  expect([table.session.format, table.replay().format]).toEqual([2, 2]);
});

describe('a replay with interrupts', () => {
  const table = sit();
  table.send('c', 'resign');
  table.send('a', 'wave');
  table.send('b', 'resign');

  it.each([
    [(turns) => (turns[1].interrupt.command = 'win'), 1, 'seat "a" was not offered the interrupt "win"'],
    [(turns) => (turns[1].interrupt.participantId = 'z'), 1, 'seat "z" was not offered'],
    [(turns) => (turns[2].interrupt = turns[1].interrupt), 2, 'was not offered the interrupt "wave"'],
    [(turns) => (turns[1].interrupt.command = 'lower'), 1, "the state's digest is"],
    [(turns) => (turns[1].interrupt = null), 1, 'an intent must be an object'],
    [(turns) => (turns[1].interrupt.timeLeftMs = -1), 1, 'timeLeftMs must be a finite number from 0, but is -1'],
    [(turns) => (turns[1].dropped = 'a'), 1, 'dropped must be an array'],
    [(turns) => turns.push({ ...turns[1], revision: 3 }), 3, 'the game is over'],
  ])('names the first record that is wrong in case %#', (tamper, revision, reason) => {
    const replay = throughJson(table.replay());
    tamper(replay.turns);
    expect(verifyReplay(council, replay)).toEqual({ ok: false, revision, reason: expect.stringContaining(reason) });
  });
});
