import fc from 'fast-check';
import {
  checkGame,
  createRandom,
  mctsBot,
  PlayError,
  playout,
  randomBot,
  randomFloat,
  randomPick,
  verifyReplay,
} from 'quiesce';
import { describe, expect, it } from 'vitest';
import { highCard } from '../../games/high-card.js';
import { pig } from '../../games/pig.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { deepFreeze, thrownBy } from '../../support.js';
import { asItIs, choiceGame, range } from './helpers.js';

const first = ({ legalCommands }) => legalCommands[0];
const table = { seats: ['zed', 'amy', '__proto__'], handSize: 3 };

describe('playout', () => {
  it('plays to the end and reports the scores', () => {
    expect(playout(ticTacToe, { seed: 0, bots: first })).toStrictEqual({
      state: { cells: [1, 2, 1, 2, 1, 2, 1, 0, 0], moves: 7, winner: 1 },
      turns: 7,
      over: true,
      scores: { x: 1, o: 0 },
    });
  });

  it('stops at maxTurns, which has a default', () => {
    const endless = { ...choiceGame({ commands: [0], turns: Infinity }), scores: undefined };
    expect(playout(endless, { seed: 0, bots: first, maxTurns: 2 })).toStrictEqual({
      state: { played: [[0], [0]] },
      turns: 2,
      over: false,
    });
    expect(playout({ ...endless, observe: () => null }, { seed: 0, bots: randomBot() }).turns).toBe(10_000);
    expect(playout(ticTacToe, { seed: 0, bots: first, maxTurns: 7 }).over).toBe(true);
  });

  it('shows a bot its own seat, and hands the game the batch in order of seat', () => {
    const game = {
      ...choiceGame({ seats: ['b', 'a'], commands: ['a', 'b'] }),
      observe: (_state, seat) => `for ${seat}`,
    };
    const views = [];
    const { state } = playout(game, { seed: 0, bots: (view) => (views.push(view), view.participantId) });
    expect(state.played).toEqual([['a', 'b']]);
    expect(views[1]).toEqual({
      observation: 'for b',
      legalCommands: ['a', 'b'],
      participantId: 'b',
      random: expect.any(Object),
    });
  });

  it.each([
    [pig, { goal: 15 }],
    [highCard, table],
  ])('gives one game for a seed, recorded or not, and a replay that verifies: %#', (game, config) => {
    const byHand = ({ random, legalCommands }) => randomPick(random, legalCommands);
    fc.assert(
      fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (seed) => {
        const { replay, ...result } = playout(game, { config, seed, bots: randomBot(), record: true });
        expect(playout(game, { config, seed, bots: randomBot() })).toEqual(result);
        expect(playout(game, { config, seed, bots: byHand })).toEqual(result);
        expect(playout(game, { config, seed, bots: byHand, trusted: true })).toEqual(result);
        expect(JSON.parse(JSON.stringify(replay))).toStrictEqual(replay);
        expect(replay.turns.every(({ digest }) => typeof digest === 'string')).toBe(true);
        expect(verifyReplay(game, replay)).toEqual({ ok: true, ...result });
      }),
    );
  });

  it('gives each seat and each seed a stream of its own, apart from the dice', () => {
    const draws = [];
    const drawing = ({ random }) => (draws.push(randomFloat(random)), 0);
    for (const seed of range(20)) {
      playout(choiceGame({ seats: ['a', 'b'], commands: [0], turns: 5 }), { seed, bots: drawing });
      const dice = createRandom(seed);
      draws.push(...range(10).map(() => randomFloat(dice)));
    }
    expect(new Set(draws).size).toBe(400);
  });

  it('lets randomBot pick each command about equally often', () => {
    const game = choiceGame({ commands: [0, 1, 2], turns: 3000 });
    const { state } = playout(game, { seed: 1, bots: randomBot(), trusted: true });
    for (const command of [0, 1, 2]) {
      expect(Math.abs(state.played.filter(([played]) => played === command).length - 1000)).toBeLessThan(100);
    }
  });
});

describe('nothing is shared', () => {
  it.each([{}, { trusted: true }, { record: true }])('with a position that create returns: %o', (options) => {
    const position = deepFreeze({ cells: [0, 1, 1, 2, 2, 0, 0, 0, 0], moves: 4, winner: 0 });
    const game = { ...ticTacToe, create: () => position };
    expect(playout(game, { seed: 1, bots: first, ...options })).toMatchObject({ turns: 1, scores: { x: 1, o: 0 } });
  });

  it.each([false, true])('with a bot that changes its view, record: %s', (record) => {
    const vandal = ({ observation, legalCommands }) => {
      observation.hand.length = observation.unplayed.length = 0;
      return legalCommands.splice(0)[0];
    };
    const play = (bots) => playout(highCard, { config: table, seed: 1, bots, record });
    expect(play(vandal)).toEqual(play(first));
  });

  it.each([
    [randomBot(), false],
    [first, false],
    [first, true],
  ])('with a game that changes its config and commands: %#', (bots, record) => {
    const config = deepFreeze({ played: [] });
    const game = {
      ...choiceGame({ commands: deepFreeze([{ path: [7] }]), turns: 2 }),
      create: (state) => state,
      resolveTurn: (state, intents) => (state.played.push(intents.pop().command.path.pop()), state),
    };
    const { replay, ...result } = playout(game, { config, seed: 1, bots, record });
    expect(result.state).toEqual({ played: [7, 7] });
    if (record) expect(verifyReplay(game, replay)).toEqual({ ok: true, ...result });
  });
});

describe('errors', () => {
  it.each([
    [{ bots: { x: first } }, 'bots.o must be a function, but is undefined; seat "o" must act, and has no bot'],
    [{ bots: undefined }, 'bots must be a bot or an object of bots by seat, but is undefined'],
    [{ bots: () => 4 }, 'in turn 1, the bot for seat "o" played the illegal command 4'],
    [{ bots: () => {} }, 'the bot for seat "x" played what cannot be a command (command is undefined'],
    [{ bots: async () => 4 }, 'command is a Promise, but bots must be synchronous; use compareAgents'],
    [{ bot: first }, 'playout has no option "bot"'],
    [{ record: true, trusted: true }, 'playout takes record or trusted, not both'],
    [{ seed: undefined }, 'seed must be a finite number, but is undefined'],
    [{ maxTurns: -1 }, 'playout maxTurns must be a safe integer from 0, but is -1'],
    [{ config: { at: new Date(0) } }, 'config.at is a Date'],
  ])('names a bad option or bot: %#', (options, message) => {
    expect(() => playout(ticTacToe, { seed: 1, bots: first, ...options })).toThrow(message);
  });

  it.each([
    [{ legalCommands: () => [] }, randomBot(), 'seat "x" must act, but legalCommands lists nothing for it'],
    [{ legalCommands: () => [] }, first, 'seat "x" must act, but legalCommands lists nothing for it'],
    [{ resolveTurn() {} }, first, 'resolveTurn returned undefined; it must return the state'],
    [{ observe: () => ({ seen: new Set() }) }, first, 'observation.seen is a Set'],
    [{ participants: () => ['constructor'] }, {}, 'seat "constructor" must act, and has no bot'],
  ])('names a fault of the game: %#', (change, bots, message) => {
    expect(() => playout({ ...ticTacToe, ...change }, { seed: 1, bots })).toThrow(message);
  });
});

describe.each([false, true])('refuses what a session refuses, record: %s', (record) => {
  it.each([
    [{ observe: () => ({ dice: createRandom(1) }) }, 'observation.dice is a random state'],
    [{ legalCommands: () => [createRandom(1)] }, 'legalCommands[0] is a random state'],
    [{ isCommandLegal: () => false }, 'played the illegal command'],
  ])('whichever bot plays: %#', (change, message) => {
    for (const bots of [randomBot(), first]) {
      expect(() => playout({ ...ticTacToe, ...change }, { seed: 1, bots, record })).toThrow(message);
    }
  });

  it('a command with a property that is undefined', () => {
    const bots = () => ({ a: 1, b: undefined });
    const error = thrownBy(() => playout(choiceGame({ commands: [{ a: 1 }] }), { seed: 1, bots, record }));
    expect(error).toMatchObject({
      code: 'illegal_command',
      message: expect.stringContaining('command.b is undefined'),
    });
  });
});

it('records only what a session would play, also for a seat that does not act', () => {
  const observe = (board, seat) => (seat === 'o' && board.moves === 2 ? createRandom(1) : board);
  expect(() => playout({ ...ticTacToe, observe }, { seed: 1, bots: first, record: true })).toThrow(
    'observe for seat "o" failed in "tic-tac-toe", seed 1, turn 2: observation is a random state',
  );
});

it('asks a copy, as a session does, so that a view which changes the state does not spoil a replay', () => {
  const game = { ...ticTacToe, observe: (board) => (board.looks = 1) };
  const { replay, state } = playout(game, { seed: 1, bots: first, record: true });
  expect(verifyReplay(game, replay)).toMatchObject({ ok: true, state });
});

describe('a rule that throws', () => {
  const boom = new Error('boom');
  const failing = (rule) => ({
    ...ticTacToe,
    [rule](board, ...rest) {
      if (board.moves >= 2) throw boom;
      return ticTacToe[rule](board, ...rest);
    },
  });

  it.each([
    ['participants', 'participants', 2],
    ['observe', 'observe for seat "x"', 2],
    ['legalCommands', 'legalCommands for seat "x"', 2],
    ['resolveTurn', 'resolveTurn', 2],
    ['scores', 'scores', 7],
  ])('is named, with its place, its cause and the replay if there is one: %s', (rule, name, turn) => {
    const game = failing(rule);
    const [plain, recorded] = [false, true].map((record) =>
      thrownBy(() => playout(game, { seed: 3, bots: first, record })),
    );
    for (const error of [plain, recorded]) {
      expect(error).toBeInstanceOf(PlayError);
      expect(error.message).toBe(`${name} failed in "tic-tac-toe", seed 3, turn ${turn}: boom`);
      expect(error.cause).toBe(boom);
    }
    expect(plain).not.toHaveProperty('replay');
    expect(thrownBy(() => checkGame(game, { replay: recorded.replay }))).toMatchObject({ code: 'threw', cause: boom });
  });

  it("says so if it was in a bot's imagination", () => {
    const game = failing('resolveTurn');
    const error = thrownBy(() => playout(game, { seed: 3, bots: mctsBot(game, { imagine: asItIs }) }));
    expect(error.message).toBe(
      'the bot for seat "x" failed in "tic-tac-toe", seed 3, turn 0: ' +
        'resolveTurn failed in "tic-tac-toe", turn 2 of a game imagined by seat "x": boom',
    );
    expect(error.cause).toBe(boom);
  });
});

it('refuses a view that is not JSON in any turn, rather than hand a bot less than it holds', () => {
  const observe = (board, seat) =>
    seat === ticTacToe.participants(ticTacToe.create())[0] ? board : { seen: new Set() };
  expect(() => playout({ ...ticTacToe, observe }, { seed: 1, bots: first })).toThrow('observation.seen is a Set');
});
