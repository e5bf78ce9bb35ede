import { amendSession, checkGame, createReplay, playout, randomBot, startSession, verifyReplay } from 'quiesce';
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
    expect(checkGame(pig, { replay })).toEqual({
      games: 1,
      turns,
      examined: 1,
      examinedTurns: turns + 1,
      finished: 1,
      sometimes: {},
    });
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

describe('an amended game', () => {
  const amendment = (revision, state, more) => ({ revision, amended: { version: '2', state }, intents: [], ...more });
  const rich = { turn: 7, gold: 50, bag: [] };
  const amended = (...turns) => ({ ...replayOf(turn(0, 'an old command'), ...turns), format: 3 });

  it('is followed from its last amendment, under the rules given', () => {
    const replay = amended(amendment(1, { old: true }), turn(2, 'fight'), amendment(3, rich), turn(4, 'rest'));
    const seen = [];
    const result = checkGame(broken, { replay, invariant: ({ turn, gold }) => void seen.push([turn, gold]) });
    expect([result.turns, ...seen]).toEqual([1, [7, 50], [8, 50]]);
  });

  it.each([
    ['after it', [amendment(1, rich), turn(2, 'fight')], 2],
    ['in the batch that it completes', [amendment(1, rich, { intents: turn(1, 'fight').intents })], 1],
    ['in its state', [amendment(1, { ...rich, gold: -1 }), turn(2, 'rest')], 1],
    ['in its state, before its batch', [amendment(1, { ...rich, gold: -1 }, { intents: turn(1, 'rest').intents })], 1],
  ])('has a fault %s reported with a replay that fails again', (_, turns, revision) => {
    const invariant = ({ gold }) => gold >= 0;
    const error = faultOf(broken, { replay: amended(...turns), invariant });
    expect(error).toMatchObject({ revision, replay: { format: 3, version: '1' } });
    expect(error.message).toContain('turn 1: amended');
    expect(faultOf(broken, { replay: error.replay, invariant }).message).toBe(error.message);
  });

  it('counts its turns from the start where it no longer fits', () => {
    const replay = amended(amendment(1, rich), turn(2, 'dance'));
    expect(() => checkGame(broken, { replay })).toThrow('no longer fits the game at turn 2: the command is not legal');
  });

  it('keeps the seats from before, even if the amendment ends the game', () => {
    const game = solo({});
    const { session, turn: record } = amendSession(game, startSession(game, { sessionId: 's', seed: 1 }), {
      ...rich,
      turn: 12,
    });
    expect(checkGame(game, { replay: createReplay(session, [record]) })).toMatchObject({ turns: 0, finished: 1 });
  });
});

it('starts from a position that create returns every time, and leaves it as it was', () => {
  const position = { turn: 9, gold: 0, bag: [1] };
  const game = { ...solo({ play: on('loot', ({ bag }) => bag.push(2)) }), create: () => position };
  for (const create of [game.create, () => ({ ...position, gold: 5 })]) {
    expect(checkGame({ ...game, create }, { effort: 0.002 }).finished).toBeGreaterThan(100);
  }
  const { replay } = faultOf(game, { invariant: ({ bag }) => bag.length < 3 });
  expect(verifyReplay(game, replay)).toMatchObject({ ok: true, state: { turn: 11, bag: [1, 2, 2] } });
  expect(position).toEqual({ turn: 9, gold: 0, bag: [1] });
});
