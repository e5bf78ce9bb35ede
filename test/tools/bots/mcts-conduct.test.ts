import { alphaBetaBot, createRandom, mctsBot, playout } from 'quiesce';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { connectFour } from '../../games/connect-four.js';
import { imagineDice, pig } from '../../games/pig.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { deepFreeze } from '../../support.js';
import { analyze, asItIs, choiceGame, decide } from './helpers.js';

afterEach(() => vi.restoreAllMocks());

describe('budgets', () => {
  /** One decision in a game that never ends, where each turn takes a millisecond on a mock clock. */
  function think(options, commands = [0, 1]) {
    const spent = { iterations: 0, turns: 0 };
    vi.spyOn(performance, 'now').mockImplementation(() => spent.turns);
    const game = { ...choiceGame({ commands, turns: Infinity }), resolveTurn: (state) => (spent.turns++, state) };
    const imagine = (state) => (spent.iterations++, state);
    expect(commands).toContain(decide(mctsBot(game, { imagine, ...options }), game, game.create(), 'a'));
    return spent;
  }

  it.each([
    [{}, 1000, 200_000],
    [{ iterations: 7, maxDepth: 3 }, 7, 21],
    [{ timeMs: 50 }, 1, 50],
    [{ timeMs: 50, maxDepth: 1e9 }, 1, 50],
    [{ timeMs: 3000, maxDepth: 2 }, 1500, 3000],
    [{ timeMs: 3000, maxDepth: 2, iterations: 10 }, 10, 20],
    [{ timeMs: 0 }, 1, 1],
  ])('with %o it runs %i iterations and %i turns', (options, iterations, turns) => {
    expect(think(options)).toEqual({ iterations, turns });
  });

  it('still finds the best command once long ones have filled the tree', () => {
    // The text is shared, but weighed for each command: the root takes most of the room.
    const commands = [0, 2, 1].map((gain) => ({ gain, note: 'x'.repeat(20_000_000) }));
    const scores = (played) => ({ a: played.reduce((sum, [{ gain }]) => sum + gain, 0) });
    const game = { ...choiceGame({ commands, turns: 3, scores }), isCommandLegal: () => true };
    expect(decide(mctsBot(game, { imagine: asItIs, iterations: 40 }), game, game.create(), 'a').gain).toBe(2);
  });

  it('does not think about a forced move', () => {
    expect(think({}, ['pass'])).toEqual({ iterations: 0, turns: 0 });
  });
});

describe('what it is handed', () => {
  it.each([
    ['with clone', connectFour],
    ['without', { ...connectFour, clone: undefined }],
  ])('leaves the live state alone, %s', (_, game) => {
    const state = game.create();
    decide(mctsBot(game, { imagine: asItIs, iterations: 50 }), game, state, 'x');
    expect(state).toEqual(game.create());
  });

  it('copies with clone where there is one, and plays the same game either way', () => {
    const clone = vi.fn(ticTacToe.clone);
    const play = (game) => playout(game, { seed: 3, bots: mctsBot(game, { imagine: asItIs, iterations: 20 }) }).state;
    expect(play({ ...ticTacToe, clone })).toEqual(play({ ...ticTacToe, clone: undefined }));
    expect(clone).toHaveBeenCalled();
  });

  it('gives an imagine that changes its observation a fresh one each time', () => {
    const game = choiceGame({ commands: [0, 1] });
    const seen = new Set();
    const imagine = (view) => (seen.add(view.unseen.pop()), view);
    decide(mctsBot(game, { imagine, iterations: 20 }), game, deepFreeze({ played: [], unseen: [1, 2] }), 'a');
    expect(seen).toEqual(new Set([2]));
  });

  it('is not misled by a game that changes its commands', () => {
    const commands = deepFreeze([{ path: [1] }, { path: [3] }, { path: [2] }]);
    const game = {
      ...choiceGame({ commands, turns: 3, scores: (played) => ({ a: played.reduce((sum, [step]) => sum + step, 0) }) }),
      resolveTurn: ({ played }, [{ command }]) => ({ played: [...played, [command.path.pop()]] }),
    };
    expect(decide(mctsBot(game, { imagine: asItIs }), game, game.create(), 'a')).toEqual({ path: [3] });
  });
});

describe('analyze', () => {
  it('lists every command, the one that it would play first, with values in the units of scores', () => {
    const game = { ...pig, scores: (state) => ({ a: 500 + 100 * pig.scores(state).a, b: pig.scores(state).b }) };
    const state = { ...pig.create({ goal: 20 }, 1), atStake: 20 };
    const bot = mctsBot(game, { imagine: imagineDice });
    const [hold, roll, ...others] = analyze(bot, game, state, 'a');
    expect(hold).toMatchObject({ command: decide(bot, game, state, 'a'), value: expect.closeTo(600, 6) });
    expect([hold.command, roll.command, others]).toEqual(['hold', 'roll', []]);
    expect(roll.value).toBeGreaterThan(500);
    expect(roll.value).toBeLessThan(600);
    expect(hold.share).toBeGreaterThan(roll.share);
    expect(hold.share + roll.share).toBeCloseTo(1, 10);
  });

  it('values a forced move too', () => {
    const game = choiceGame({ commands: ['pass'], scores: () => ({ a: 7 }) });
    const analysis = analyze(mctsBot(game, { imagine: asItIs }), game, game.create(), 'a');
    expect(analysis).toEqual([{ command: 'pass', value: 7, share: 1 }]);
  });
});

describe('errors', () => {
  it.each([mctsBot, alphaBetaBot])('refuses to look at the real dice: %o', (makeBot) => {
    const game = { ...pig, observe: asItIs };
    for (const ask of [decide, analyze]) {
      expect(() => ask(makeBot(game, { imagine: asItIs }), game, game.create({ goal: 20 }, 1), 'a')).toThrow(
        'observation.dice is a random state',
      );
    }
  });

  it.each([
    [{ scores: undefined }, { imagine: asItIs }, 'mctsBot needs game "tic-tac-toe" to define scores(state)'],
    [{}, undefined, 'mctsBot imagine must be a function, but is undefined; with nothing hidden, pass (state) => state'],
    [{}, { imagine: asItIs, iterations: 0 }, 'mctsBot iterations must be a safe integer from 1, but is 0'],
    [{}, { imagine: asItIs, maxDepth: 1.5 }, 'mctsBot maxDepth must be a safe integer from 1, but is 1.5'],
    [{}, { imagine: asItIs, timeMS: 5 }, 'mctsBot has no option "timeMS"'],
    [{}, { imagine: asItIs, timeMs: '5' }, 'mctsBot timeMs must be a finite number from 0, but is "5"'],
  ])('refuses a bad set-up at once: %#', (change, options, message) => {
    expect(() => mctsBot({ ...ticTacToe, ...change }, options)).toThrow(message);
  });

  it.each([
    [
      { scores: () => ({ x: 1 }) },
      asItIs,
      'scores.o must be a number, but is undefined; mctsBot needs a score for every',
    ],
    [{ scores: () => ({ x: NaN, o: 0 }) }, asItIs, 'scores.x must be a number, but is NaN'],
    [{}, () => {}, 'imagined state is undefined'],
    [{}, (board) => ({ ...board, seen: new Set() }), 'imagined state.seen is a Set'],
    [{}, (board) => ({ ...board, moves: 1 }), 'a state where it does not act: participants gives ["o"]'],
    [{}, (board) => ({ ...board, winner: 1 }), 'imagine gave seat "x" a state where the game is over'],
    [{}, (board) => ({ ...board, cells: Array(9).fill(1) }), 'a state where none of its commands is legal'],
    [{ legalCommands: () => [] }, asItIs, 'seat "o" must act, but legalCommands lists nothing for it'],
  ])('names what went wrong in the search: %#', (change, imagine, message) => {
    const view = {
      observation: ticTacToe.create(),
      legalCommands: [0, 1],
      participantId: 'x',
      random: createRandom(1),
    };
    expect(() => mctsBot({ ...ticTacToe, ...change }, { imagine })(view)).toThrow(message);
  });
});

const lastStanding = {
  id: 'last',
  version: '1',
  create: () => ({ alive: ['a'], won: 0 }),
  participants: (state) => state.alive,
  observe: (state) => state,
  legalCommands: () => [0, 1],
  isCommandLegal: () => true,
  resolveTurn(state, [{ command }]) {
    state.alive.length = 0;
    state.won = command;
    return state;
  },
  scores: ({ won }) => ({ a: won }),
};

it('plays a game whose turn changes the array that participants returned', () => {
  const bots = mctsBot(lastStanding, { imagine: (state) => state, iterations: 20 });
  expect(playout(lastStanding, { seed: 1, bots }).scores).toEqual({ a: 1 });
});

it('refuses a time budget on a clock that stands still', () => {
  vi.stubGlobal('performance', { now: () => 0 });
  try {
    const endless = { ...lastStanding, resolveTurn: asItIs };
    const bots = mctsBot(endless, { imagine: asItIs, timeMs: 10, maxDepth: 1e9 });
    expect(() => playout(endless, { seed: 1, bots })).toThrow('performance.now() stands still; use iterations');
  } finally {
    vi.unstubAllGlobals();
  }
});
