import { checkGame, playout, randomBot } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { pig } from '../../games/pig.js';
import { commandsOf, faultOf, on, solo } from './helpers.js';

const turn = (revision, command, more) => ({
  revision,
  intents: [{ participantId: 'hero', submissionId: `id${revision}`, command }],
  ...more,
});
const replayOf = (...turns) => ({ format: 1, game: 'solo', version: '1', seed: 5, turns });
const broken = solo({ play: on('fight', (state) => (state.gold = NaN)) });

describe('along a replay', () => {
  it('passes a recorded game, with its config', () => {
    const { replay, turns } = playout(pig, { config: { goal: 10 }, seed: 4, bots: randomBot(), record: true });
    expect(checkGame(pig, { replay })).toEqual({ games: 1, turns, examined: 1, finished: 1, cutShort: false });
    expect(faultOf(pig, { replay, invariant: ({ banked }) => banked.a + banked.b < 10 }).code).toBe('invariant');
  });

  it('passes once the bug is fixed, though the digests and the version changed', () => {
    const { replay } = faultOf(solo({ play: (state) => state.gold-- }), { invariant: ({ gold }) => gold > -3 });
    const fixed = { ...solo({ play: (state) => state.gold++ }), version: '2' };
    expect(checkGame(fixed, { replay, invariant: ({ gold }) => gold > -3 })).toMatchObject({
      games: 1,
      finished: 0,
      turns: 3,
    });
  });

  it('skips voided turns, takes defaults as recorded, and stops at the failing turn', () => {
    const replay = replayOf(
      { revision: 0, intents: [], voided: true },
      turn(1, 'nap', { defaulted: ['hero'] }),
      turn(2, 'fight'),
      turn(3, 'rest'),
    );
    const before = structuredClone(replay);
    const error = faultOf(broken, { replay });
    expect(error).toMatchObject({
      code: 'not_json',
      seed: 5,
      revision: 2,
      replay: { turns: before.turns.slice(0, 3) },
    });
    expect(checkGame(solo({}), { replay })).toMatchObject({ games: 1, finished: 0, turns: 4 });
    expect(replay).toEqual(before);
  });

  it('follows only that game', () => {
    expect(checkGame(broken, { replay: replayOf(turn(0, 'rest')) })).toMatchObject({ games: 1, finished: 0, turns: 1 });
    expect(commandsOf(faultOf(broken, { replay: replayOf(turn(0, 'rest'), turn(1, 'fight')) }))).toEqual([
      'rest',
      'fight',
    ]);
  });

  it.each([
    [
      solo({}),
      replayOf(turn(0, 'rest'), turn(1, 'dance')),
      'no longer fits the game at turn 1: the command is not legal',
    ],
    [
      solo({ turns: 1 }),
      replayOf(turn(0, 'rest'), turn(1, 'rest')),
      'at turn 1: the game is over, but the replay goes on',
    ],
    [solo({ participants: () => ['foe'] }), replayOf(turn(0, 'rest')), 'at turn 0: the seats differ'],
    [solo({ id: 'other' }), replayOf(), 'replay belongs to "solo"'],
    [solo({}), replayOf(turn(1, 'rest')), 'a turn is missing or doubled'],
  ])('does not pass a replay that checks less than it says: %#', (game, replay, message) => {
    expect(() => checkGame(game, { replay })).toThrow(message);
  });
});
