import { checkGame, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { council, sit } from '../../session/council.js';
import { faultOf, solo } from './helpers.js';

/** A fan may cheer out of turn, and the hero may give up. */
const watched = (changes = {}) =>
  solo({
    seats: () => ['hero', 'fan'],
    legalInterrupts: (_state, seat) => (seat === 'fan' ? ['cheer'] : ['resign']),
    resolveInterrupt: (state, { command }) =>
      command === 'resign' ? { ...state, turn: 12 } : { ...state, gold: state.gold + 1 },
    ...changes,
  });

describe('interrupts', () => {
  it('are sent by any seat, each once between batches', () => {
    expect(
      checkGame(watched(), { effort: 0.004, invariant: ({ gold, turn }) => gold <= turn + 1 }).games,
    ).toBeGreaterThan(50);
    const error = faultOf(watched(), { invariant: ({ gold }) => gold < 2 });
    expect(error.replay.turns.map(({ interrupt }) => interrupt?.command)).toEqual(['cheer', undefined, 'cheer']);
    expect(error.message).toContain('turn 2: fan "cheer" (interrupt)');
    expect([error.replay.format, verifyReplay(watched(), error.replay).ok]).toEqual([2, true]);
  });

  it.each([
    ['threw', 'resolveInterrupt threw', { resolveInterrupt: (state) => state.crowd.size }, 1],
    ['not_json', 'resolveInterrupt returned undefined', { resolveInterrupt() {} }, 1],
    ['nondeterministic', 'Math.random()', { resolveInterrupt: (state) => ({ ...state, gold: Math.random() }) }, 1],
    ['impure', 'legalInterrupts changed the state', { legalInterrupts: (state) => (state.offers ??= []) }, 0],
  ])('%s: %s', (code, message, bug, length) => {
    const error = faultOf(watched(bug));
    expect([error.code, error.replay.turns.length]).toEqual([code, length]);
    expect(error.message).toContain(message);
    expect(faultOf(watched(bug), { replay: error.replay }).code).toBe(code);
  });

  it('take the place of a listed command that equals one, as in a session', () => {
    const game = watched({ commands: ['resign'], play: () => expect.unreachable() });
    expect(checkGame(game, { games: 5 }).finished).toBe(5);
  });

  it("are followed in a session's replay, with the batch that one completes and the intents that were dropped", () => {
    const table = sit();
    for (const [seat, command] of [
      ['a', 2],
      ['b', 'lower'],
      ['a', 1],
      ['b', 1],
      ['c', 'resign'],
      ['a', 9],
    ]) {
      table.send(seat, command);
    }
    table.send('b', 1);
    const replay = table.replay();
    expect(replay.turns.map(({ intents, dropped }) => [intents.length, dropped])).toEqual([
      [0, ['a']],
      [2, undefined],
      [0, ['a']],
    ]);
    expect(checkGame(council, { replay, ignore: ['illegal_accepted'] }).turns).toBe(3);
    const error = faultOf(council, { replay, invariant: ({ log }) => !log.includes('11') });
    expect(error.replay.turns).toEqual(replay.turns.slice(0, 2));
  });
});

describe('clocks', () => {
  const timed = (changes = {}) =>
    solo({
      start: () => ({ bank: 5000 }),
      defaultCommand: () => 'rest',
      timeoutMs: ({ bank }) => bank,
      resolveTurn: (state, [{ timeLeftMs }]) => ({
        ...state,
        turn: state.turn + 1,
        bank: (timeLeftMs ?? state.bank) + 100,
      }),
      ...changes,
    });

  it('leave at most the time of the turn, and nothing to a default', () => {
    expect(checkGame(timed(), { games: 40, invariant: ({ bank, turn }) => bank <= 5000 + 100 * turn }).games).toBe(40);
    const { replay } = faultOf(timed(), { invariant: ({ bank }) => bank !== 100 });
    expect(replay).toMatchObject({ format: 2, turns: [{ intents: [{ timeLeftMs: 0 }] }] });
    expect(verifyReplay(timed(), replay).state.bank).toBe(100);
  });

  it('do not always run', () => {
    const resolveTurn = (state, [{ timeLeftMs }]) => ({ ...state, turn: state.turn + 1, bank: timeLeftMs + 100 });
    expect(faultOf(timed({ resolveTurn })).message).toContain('state.bank is NaN');
  });

  it('must be ones that a host accepts', () => {
    expect(faultOf(timed({ timeoutMs: ({ turn }) => 1 - turn }))).toMatchObject({
      code: 'threw',
      revision: 1,
      message: expect.stringContaining('timeoutMs() must be a finite number from 0, or undefined, but is -1'),
    });
    expect(() => checkGame(timed({ defaultCommand: undefined }))).toThrow('so it needs defaultCommand too');
  });
});
