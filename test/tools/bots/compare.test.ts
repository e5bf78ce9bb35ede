import { inspect } from 'node:util';
import { checkGame, compareBots, PlayError, randomBot, randomInt } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { pig } from '../../games/pig.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { thrownBy } from '../../support.js';
import { choiceGame, range } from './helpers.js';

const says = (number) => () => number;

/** Each seat names a number, which is its score. */
function naming(seats, change = {}) {
  const scores = ([batch]) => Object.fromEntries(seats.map((seat, place) => [seat, batch[place]]));
  return { ...choiceGame({ seats, commands: range(10), scores }), ...change };
}

describe('rounds', () => {
  it('seats every bot everywhere with one seed, then takes another', () => {
    const seen = [];
    const game = naming(['a', 'b', 'c'], {
      create: (_config, seed) => ({ played: [], seed }),
      resolveTurn(state, intents) {
        state.played.push(intents.map(({ command }) => command));
        seen.push([state.seed, state.played[0].join('')]);
        return state;
      },
    });
    expect(compareBots(game, { bots: { one: says(1), two: says(2) }, games: 1, seed: 7 })).toStrictEqual({
      one: { mean: 1, low: 1, high: 1, wins: 0, unfinished: 0 },
      two: { mean: 2, low: 2, high: 2, wins: 4, unfinished: 0 },
    });
    const second = seen[2][0];
    expect(second).not.toBe(7);
    expect(seen).toEqual([
      [7, '121'],
      [7, '212'],
      [second, '121'],
      [second, '212'],
    ]);
  });

  it('lets each of more bots than seats meet every other, in both seats', () => {
    const seen = [];
    const game = naming(['a', 'b']);
    const scores = (state) => (seen.push(state.played.flat().join('')), game.scores(state));
    const bots = { one: says(1), two: says(2), three: says(3), four: says(4) };
    const standings = compareBots({ ...game, scores }, { bots, games: 1 });
    expect(seen.filter(Boolean).slice(0, 12).sort().join(' ')).toBe('12 13 14 21 23 24 31 32 34 41 42 43');
    expect(Object.values(standings).map(({ mean, wins }) => [mean, wins])).toEqual([
      [1, 0],
      [2, 4],
      [3, 8],
      [4, 12],
    ]);
  });

  it('gives the bots of a game for one the same seeds, and a win to the best on each', () => {
    const game = naming(['a'], {
      create: (_config, seed) => ({ played: [], luck: seed % 1000 }),
      scores: ({ played, luck }) => ({ a: luck + (played[0]?.[0] ?? 0) }),
    });
    const { one, five } = compareBots(game, { bots: { one: says(1), five: says(5) }, games: 20 });
    expect([five.mean - one.mean, one.wins, five.wins]).toEqual([expect.closeTo(4, 9), 0, 10]);
    expect(one.high).toBeGreaterThan(one.low);
  });

  it('rounds games up, and counts those that were stopped', () => {
    const bots = { a: randomBot(), b: randomBot() };
    expect(compareBots(ticTacToe, { bots, games: 7, maxTurns: 2 }).a).toEqual({
      mean: 0.5,
      low: 0.5,
      high: 0.5,
      wins: 0,
      unfinished: 8,
    });
  });

  it('cancels the luck of seat and dice between equal bots', () => {
    const { a, b } = compareBots(pig, { config: { goal: 20 }, bots: { a: randomBot(), b: randomBot() }, games: 20 });
    expect(a).toEqual({ mean: 0, low: 0, high: 0, wins: 10, unfinished: 0 });
    expect(b).toEqual(a);
  });
});

describe('the interval', () => {
  it.each([
    [2, 12.7062],
    [3, 4.3027],
    [4, 3.1824],
    [11, 2.2281],
    [30, 2.0452],
    [1001, 1.9623],
  ])("of %i rounds is Student's %f standard errors", (games, t) => {
    let count = 0;
    const { mean, low, high } = compareBots(naming(['a']), { bots: { bot: () => count++ % 10 }, games }).bot;
    const squares = range(games).reduce((sum, index) => sum + ((index % 10) - mean) ** 2, 0);
    expect((high - mean) / Math.sqrt(squares / (games - 1) / games)).toBeCloseTo(t, 4);
    expect(mean - low).toBeCloseTo(high - mean, 10);
  });

  it.each([6, 40])('covers the true mean about 95 times in 100, with %i games', (games) => {
    const game = naming(['a', 'b'], { isCommandLegal: () => true });
    const threeDice = ({ random }) => randomInt(random, 1, 6) + randomInt(random, 1, 6) + randomInt(random, 1, 6);
    const covered = range(1000).filter((seed) => {
      const { low, high } = compareBots(game, { bots: { dice: threeDice, other: says(0) }, games, seed }).dice;
      return low <= 10.5 && 10.5 <= high;
    });
    expect(covered.length).toBeGreaterThan(925);
    expect(covered.length).toBeLessThan(975);
  });
});

describe('errors', () => {
  const bots = { one: says(1), two: says(2) };

  it('carries a replay that checkGame follows to the same fault', () => {
    const boom = new Error('boom');
    const resolveTurn = (board, intents) => {
      if (board.moves === 3) throw boom;
      return ticTacToe.resolveTurn(board, intents);
    };
    const game = { ...ticTacToe, resolveTurn };
    const error = thrownBy(() => compareBots(game, { bots: { any: randomBot() }, games: 2, seed: 4 }));
    expect(error).toBeInstanceOf(PlayError);
    expect(error.message).toBe('resolveTurn failed in "tic-tac-toe", seed 4, turn 3: boom');
    expect(error.cause).toBe(boom);
    expect(inspect(error)).not.toContain('intents');
    expect(thrownBy(() => checkGame(game, { replay: error.replay }))).toMatchObject({ code: 'threw', cause: boom });
  });

  it.each([
    [{}, { rounds: 2 }, 'compareBots has no option "rounds"'],
    [{}, { games: undefined }, 'compareBots games must be a safe integer from 1, but is undefined'],
    [{}, { bots: {} }, 'compareBots bots is empty'],
    [{}, { bots: { one: 1 } }, 'compareBots bots.one must be a function, but is 1'],
    [{ scores: () => ({}) }, {}, 'scores() names no seat'],
    [{}, { bots: { ...bots, two: says(77) } }, 'bot "two" for seat "b" played the illegal command 77'],
    [{ scores: undefined }, {}, 'compareBots needs game "choices" to define scores(state)'],
    [{ scores: () => ({ a: 0, b: NaN }) }, {}, 'scores.b must be a finite number, but is NaN'],
    [{ scores: () => ({ a: 0, c: 0 }) }, {}, 'seat "b" must act, but has no bot'],
  ])('names what is wrong: %#', (change, options, message) => {
    expect(() => compareBots(naming(['a', 'b'], change), { bots, games: 2, ...options })).toThrow(message);
  });
});
