import fc from 'fast-check';
import { alphaBetaBot, createRandom, PlayError, playout, randomBot } from 'quiesce';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { connectFour } from '../../games/connect-four.js';
import { othello, weighDiscs } from '../../games/othello.js';
import { imagineDice, pig } from '../../games/pig.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { deepFreeze, thrownBy } from '../../support.js';
import { after, analyze, asItIs, choiceGame, decide, endingGames, graphGame, range } from './helpers.js';

afterEach(() => vi.unstubAllGlobals());

const compareWorths = (one, other) =>
  one.map((part, at) => (part === other[at] ? 0 : part - other[at])).find(Boolean) ?? 0;

/** The plain model. A worth is the value, then the final lead, then how timely the end is. */
function minimax(game, evaluate, own, state, depth, turns) {
  const [seat] = game.participants(state);
  const { [own]: score, ...others } = game.scores(state);
  const lead = score - Math.max(...Object.values(others));
  if (seat === undefined) return lead === 0 ? [0, 0, 0] : [lead * Infinity, lead, -Math.sign(lead) * turns];
  if (turns === depth) return [evaluate ? evaluate(state, own) : lead, 0, 0];
  const worths = game
    .legalCommands(state, seat)
    .map((command) => minimax(game, evaluate, own, after(game, state, command), depth, turns + 1));
  return worths.sort(compareWorths).at(seat === own ? -1 : 0);
}

function expectMinimax(game, evaluate, state, depth, seed) {
  const [seat] = game.participants(state);
  const bot = alphaBetaBot(game, { imagine: asItIs, evaluate, depth });
  const analysis = analyze(bot, game, state, seat, seed);
  const commands = analysis.map(({ command }) => command);
  const worths = commands.map((command) => minimax(game, evaluate, seat, after(game, state, command), depth, 1));
  expect(commands.toSorted()).toEqual(game.legalCommands(state, seat).toSorted());
  expect(analysis).toEqual(
    commands.map((command, at) => ({ command, value: worths[at][0], share: 1 / worths.length })),
  );
  expect(worths).toEqual(worths.toSorted((one, other) => compareWorths(other, one)));
  expect(decide(bot, game, state, seat, seed)).toBe(commands[0]);
}

describe('agrees with plain minimax', () => {
  const score = fc.integer({ min: -2, max: 2 });

  it('on random games of three seats, with extra turns, loops and positions reached in many ways', () => {
    const graphs = fc.integer({ min: 2, max: 25 }).chain((size) => {
      const node = (minLength) =>
        fc.record({
          seat: fc.constantFrom('a', 'b', 'c'),
          next: fc.array(fc.nat(size - 1), { minLength, maxLength: 4 }),
          scores: fc.record({ a: score, b: score, c: score }),
          guess: fc.oneof(score, fc.constantFrom(0.1, 1e300, -1e300, Infinity, -Infinity)),
        });
      return fc.tuple(node(1), ...range(size - 1).map(() => node(0)));
    });
    fc.assert(
      fc.property(graphs, fc.integer({ min: 1, max: 6 }), fc.boolean(), fc.nat(), (nodes, depth, guesses, seed) => {
        const game = graphGame(nodes);
        expectMinimax(game, guesses ? ({ at }) => nodes[at].guess : undefined, game.create(), depth, seed);
      }),
      { numRuns: 400 },
    );
  });

  it('on random games whose end it may skip ahead to', () => {
    const games = endingGames({ seats: ['a', 'b', 'c'], scores: fc.record({ a: score, b: score, c: score }) });
    fc.assert(
      fc.property(games, fc.integer({ min: 4, max: 12 }), fc.nat(), (nodes, depth, seed) =>
        expectMinimax(graphGame(nodes), undefined, { at: 0 }, depth, seed),
      ),
      { numRuns: 60 },
    );
  });

  it('among more commands than it puts in order', () => {
    const scores = (played) => ({ a: played.flat().reduce((sum, command) => (sum * 31 + command) % 101, 7), b: 50 });
    const game = {
      ...choiceGame({ seats: ['a', 'b'], commands: range(70), scores }),
      participants: ({ played }) => [played.length % 2 === 0 ? 'a' : 'b'],
    };
    expectMinimax(game, undefined, game.create(), 2, 1);
  });

  it.each([
    [8, 3],
    [30, 3],
    [53, 9],
  ])('at Othello after %i turns, %i deep', (maxTurns, depth) => {
    const { state } = playout(othello, { seed: 1, bots: randomBot(), maxTurns });
    expectMinimax(othello, weighDiscs, deepFreeze(state), depth, 1);
  });

  it('where the rules read the order of keys', () => {
    const game = {
      ...choiceGame({ commands: ['x', 'y'] }),
      create: () => ({ turn: 0, queue: {} }),
      participants: () => ['a'],
      resolveTurn: ({ turn, queue }, [{ command }]) => ({
        turn: turn + 1,
        queue: turn > 0 ? queue : command === 'x' ? { x: 0, y: 0 } : { y: 0, x: 0 },
      }),
      scores: ({ queue }) => ({ a: Number(Object.keys(queue)[0] === 'y'), b: 0 }),
    };
    expectMinimax(game, undefined, game.create(), 5, 1);
  });
});

describe('choices', () => {
  it('breaks ties by the random of the seat, whatever shallower passes preferred', () => {
    const scores = (played) => ({ a: played.length === 1 ? played[0][0] : 0 });
    const game = choiceGame({ commands: [0, 1, 2], turns: 9, scores });
    const bot = alphaBetaBot(game, { imagine: asItIs });
    expect(new Set(range(20).map((seed) => decide(bot, game, game.create(), 'a', seed)))).toEqual(new Set([0, 1, 2]));
  });

  it('plays a lone seat for its score', () => {
    const game = choiceGame({ commands: [1, 3, 2], turns: 2, scores: (played) => ({ a: played.flat().join('') - 0 }) });
    expect(playout(game, { seed: 1, bots: alphaBetaBot(game, { imagine: asItIs }) }).scores).toEqual({ a: 33 });
  });

  it('prunes: six turns of connect four take under a tenth of the 137,256 that minimax plays', () => {
    let turns = 0;
    const game = { ...connectFour, resolveTurn: (...turn) => (turns++, connectFour.resolveTurn(...turn)) };
    decide(alphaBetaBot(game, { imagine: asItIs, depth: 6 }), game, game.create(), 'x');
    expect(turns).toBeLessThan(13_725);
  });
});

describe('budgets', () => {
  /** The same game, where each turn takes a millisecond on a mock clock. */
  function clocked(rules) {
    const spent = { turns: 0 };
    vi.stubGlobal('performance', { now: () => spent.turns });
    return { spent, game: { ...rules, resolveTurn: (...turn) => (spent.turns++, rules.resolveTurn(...turn)) } };
  }

  /** A clocked game without end, where each turn scores how far ahead it lies. */
  function endless(commands, options) {
    const { spent, game } = clocked({
      ...choiceGame({ commands, turns: Infinity }),
      participants: () => ['a'],
      resolveTurn: (depth) => depth + 1,
      scores: (depth) => ({ a: depth }),
    });
    return { spent, game, bot: alphaBetaBot(game, { imagine: asItIs, ...options }) };
  }

  it.each([0, 1, 7, 50, 500])('stops within a turn of %i ms', (timeMs) => {
    for (const ask of [decide, analyze]) {
      const { spent, game, bot } = endless(range(10), { timeMs });
      ask(bot, game, 0, 'a');
      expect(spent.turns).toBe(Math.max(1, timeMs));
    }
  });

  it.each([
    [{}, [0, 1], 4],
    [{ depth: 6, timeMs: 1000 }, [0, 1], 6],
    [{ timeMs: 30 }, [0, 1], 4],
    [{ timeMs: 1e9 }, [0], 1000],
  ])('with %o and the commands %j, values all at depth %i', (options, commands, depth) => {
    const { game, bot } = endless(commands, options);
    expect(analyze(bot, game, 0, 'a').map(({ value }) => value)).toEqual(commands.map(() => depth));
  });

  it('finds the one winning move, twelve from the end of Othello, in fewer turns than deepening to there takes', () => {
    const { game } = clocked(othello);
    const { state } = playout(othello, { seed: 39, bots: randomBot(), maxTurns: 48 });
    const ask = (question, options) =>
      question(alphaBetaBot(game, { imagine: asItIs, evaluate: weighDiscs, ...options }), game, state, 'black');
    const wins = ask(analyze, { depth: 12 }).filter(({ value }) => value === Infinity);
    expect(ask(decide, { depth: 9 })).not.toBe(wins[0].command);
    expect([ask(decide, { timeMs: 8000 })]).toEqual(wins.map(({ command }) => command));
  });

  it('drops a favourite that turns out to lose, with no time left for the other commands', () => {
    const level = { a: 0, b: 0 };
    const nodes = [
      { seat: 'a', next: [1, 2], scores: level },
      { seat: 'b', next: [3], scores: { a: 1, b: 0 } },
      { seat: 'b', next: [2], scores: level },
      { scores: { a: 0, b: 1 } },
    ];
    const { game } = clocked(graphGame(nodes));
    expect(decide(alphaBetaBot(game, { imagine: asItIs, timeMs: 5 }), game, game.create(), 'a')).toBe(1);
  });

  it('stops once it has seen every end', () => {
    const bot = alphaBetaBot(ticTacToe, { imagine: asItIs, timeMs: 1e9 });
    expect(playout(ticTacToe, { seed: 1, bots: bot }).scores).toEqual({ x: 0.5, o: 0.5 });
  });
});

describe('errors', () => {
  it.each([
    [{ depth: 0 }, 'alphaBetaBot depth must be a safe integer from 1, but is 0'],
    [{ maxDepth: 3 }, 'alphaBetaBot has no option "maxDepth"'],
    [{ evaluate: 3 }, 'alphaBetaBot evaluate must be a function, but is 3'],
    [{ imagine: undefined }, 'alphaBetaBot imagine must be a function'],
    [{ evaluate() {} }, 'evaluate() must be a number, but is undefined'],
    [{ evaluate: () => NaN }, 'evaluate() must be a number, but is NaN'],
    [{ imagine: (board) => ({ ...board, moves: 1 }) }, 'a state where it does not act'],
  ])('names a bad option: %#', (options, message) => {
    const play = () =>
      decide(alphaBetaBot(ticTacToe, { imagine: asItIs, ...options }), ticTacToe, ticTacToe.create(), 'x');
    expect(play).toThrow(message);
  });

  it.each([imagineDice, (view) => ({ ...view, dice: createRandom(1) })])(
    'points to mctsBot for dice: %#',
    (imagine) => {
      const state = pig.create({ goal: 20 }, 1);
      expect(() => decide(alphaBetaBot(pig, { imagine }), pig, state, 'a')).toThrow(/cannot search dice.*use mctsBot/);
    },
  );

  it.each([0, 2])('points to mctsBot for a simultaneous turn, %i turns on', (turn) => {
    const game = {
      ...choiceGame({ seats: ['a', 'b'], commands: [0, 1] }),
      participants: ({ played }) => (played.length === turn ? ['a', 'b'] : ['a']),
    };
    expect(() => decide(alphaBetaBot(game, { imagine: asItIs }), game, game.create(), 'a')).toThrow(
      'alphaBetaBot cannot search a simultaneous turn, but ["a","b"] act at once; use mctsBot',
    );
  });

  it('says where a rule threw', () => {
    const boom = new Error('boom');
    const resolveTurn = (board, intents) => {
      if (board.moves === 2) throw boom;
      return ticTacToe.resolveTurn(board, intents);
    };
    const game = { ...ticTacToe, resolveTurn };
    const error = thrownBy(() => decide(alphaBetaBot(game, { imagine: asItIs }), game, game.create(), 'x'));
    expect(error).toBeInstanceOf(PlayError);
    expect(error.message).toBe('resolveTurn failed in "tic-tac-toe", turn 2 of a game imagined by seat "x": boom');
    expect(error.cause).toBe(boom);
  });
});

it('finishes a game of one seat whose score is the cost of its moves', () => {
  const walk = {
    ...choiceGame({ commands: ['wait', 'go'], scores: (played) => ({ a: -played.length }) }),
    participants: ({ played }) => (played.filter(([command]) => command === 'go').length < 2 ? ['a'] : []),
  };
  const bots = alphaBetaBot(walk, { imagine: asItIs });
  expect(playout(walk, { seed: 1, bots, maxTurns: 20 })).toMatchObject({ over: true, turns: 2 });
});
