import { inspect } from 'node:util';
import { checkGame, compareBots, createRandom, PlayError, randomBot, randomInt } from 'quiesce';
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
      one: { mean: 1, low: expect.closeTo(-11.73), high: expect.closeTo(13.73), wins: 0, unfinished: 0 },
      two: { mean: 2, low: expect.closeTo(-10.73), high: expect.closeTo(14.73), wins: 4, unfinished: 0 },
    });
    const second = seen[2][0];
    expect(second).not.toBe(7);
    expect(seen.map(([seed]) => seed)).toEqual([7, 7, second, second]);
    // A 1 and a 2 in each seat.
    expect([0, 2].map((first) => Number(seen[first][1]) + Number(seen[first + 1][1]))).toEqual([333, 333]);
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
    expect(a).toMatchObject({ mean: 0, wins: 10, unfinished: 0 });
    expect(b).toEqual(a);
  });
});

describe('seating', () => {
  /** A seat scores what the one before it, round the table, gives away. */
  const ring = (seats) =>
    choiceGame({
      seats,
      commands: [0, 1],
      scores: ([batch]) => Object.fromEntries(seats.map((seat, place) => [seat, batch.at(place - 1)])),
    });
  const bots = { giver: says(1), copy: says(0), twin: says(0) };

  it.each(['abc', 'abcd', 'abcdef'])('puts no bot beside another more often, at the ring %s', (seats) => {
    const { copy, twin } = compareBots(ring([...seats]), { bots, games: 3000 });
    expect(copy.mean).toBeGreaterThan(0.3);
    expect(copy.mean).toBeCloseTo(twin.mean, 1);
  });

  it('gives each bot every partner alike', () => {
    const scores = ([[a, b, c, d]]) => ({ a: a + c, b: b + d, c: a + c, d: b + d });
    const teams = choiceGame({ seats: [...'abcd'], commands: [0, 1], scores });
    const { copy, twin, third } = compareBots(teams, { bots: { ...bots, third: says(0) }, games: 4000 });
    for (const { mean } of [copy, twin, third]) expect(mean).toBeCloseTo(1 / 3, 1);
  });

  it('is the same in whatever order the bots are named', () => {
    const play = (bots) => compareBots(ring([...'abcd']), { bots, games: 12 });
    expect(play(Object.fromEntries(Object.entries(bots).reverse()))).toEqual(play(bots));
  });
});

describe('the interval', () => {
  it.each([
    [1, 2, 25.4517],
    [1, 3, 6.2053],
    [2, 4, 4.1765],
    [2, 11, 2.6338],
    [5, 11, 3.1693],
    [5, 30, 2.7564],
    [5, 1001, 2.5808],
  ])("of %i bots in %i rounds is Student's %f standard errors, with two upsets added", (size, rounds, t) => {
    let count = 0;
    const bots = { ...range(size - 1).map(() => says(0)), bot: () => count++ % 10 };
    const { mean, low, high } = compareBots(naming(['a']), { bots, games: size * rounds }).bot;
    const upsets = 2 * Math.min(rounds - 1, 9) ** 2;
    const squares = range(rounds).reduce((sum, index) => sum + ((index % 10) - mean) ** 2, upsets);
    expect((high - mean) / Math.sqrt(squares / (rounds - 1) / rounds)).toBeCloseTo(t, 3);
    expect(mean - low).toBeCloseTo(high - mean, 10);
  });

  it.each([
    [2, 4],
    [2, 8],
    [2, 60],
    [4, 36],
  ])('tells %i copies of a bot apart from at most one seed in twenty, in %i games', (size, games) => {
    const scores = ([[a, b]]) => ({ a: Math.sign(a - b), b: Math.sign(b - a) });
    const game = { ...choiceGame({ seats: ['a', 'b'], commands: [0], scores }), isCommandLegal: () => true };
    // Each copy has dice of its own, which a round does not cancel.
    const dice = createRandom(1);
    const bots = { ...range(size).map(() => () => randomInt(dice, 0, 999)) };
    const apart = range(500).filter((seed) => {
      const standings = Object.values(compareBots(game, { bots, games, seed }));
      expect(standings.every(({ low, high }) => low < high)).toBe(true);
      return standings.some(({ low }) => standings.some(({ high }) => low > high));
    });
    expect(apart.length).toBeLessThanOrEqual(25);
  });
});

it('offers no command that is also an interrupt, and takes none', () => {
  const game = naming(['a'], { legalInterrupts: () => [9], resolveInterrupt: (state) => state });
  const highest = ({ legalCommands }) => Math.max(...legalCommands);
  expect(compareBots(game, { bots: { highest }, games: 2 }).highest.mean).toBe(8);
  expect(() => compareBots(game, { bots: { nine: says(9) }, games: 2 })).toThrow('(bots send no interrupts)');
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
    [{}, { bots: { ...bots, two: says(77) } }, /bot "two" for seat "[ab]" played the illegal command 77/],
    [{ scores: undefined }, {}, 'compareBots needs game "choices" to define scores(state)'],
    [{ scores: () => ({ a: 0, b: NaN }) }, {}, 'scores.b must be a finite number, but is NaN'],
    [{ scores: () => ({ a: 0, c: 0 }) }, {}, 'seat "b" must act, but has no bot'],
  ])('names what is wrong: %#', (change, options, message) => {
    expect(() => compareBots(naming(['a', 'b'], change), { bots, games: 2, ...options })).toThrow(message);
  });
});
