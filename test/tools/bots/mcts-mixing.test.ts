import { mctsBot } from 'quiesce';
import { expect, it } from 'vitest';
import { analyze, asItIs, choiceGame, decide, range } from './helpers.js';

/** Seat a picks a row and seat b a column, at once. */
function matrixGame(payoffs, otherScore = (score) => 0 - score) {
  const scores = ([[row, column]]) => ({ a: payoffs[row][column], b: otherScore(payoffs[row][column]) });
  const game = choiceGame({ seats: ['a', 'b'], commands: range(payoffs.length), scores });
  return { game, bot: mctsBot(game, { imagine: asItIs }) };
}

const LOPSIDED = [
  [9, 0],
  [0, 1],
];

it.each([
  ['a lopsided game worth 0.9', LOPSIDED, 0.8],
  [
    'rock, paper and scissors with a costly rock, worth 0',
    [
      [0, -1, 5],
      [1, 0, -1],
      [-5, 1, 0],
    ],
    -0.2,
  ],
])('leaves little to an opponent who knows its chances, in %s', (_, payoffs, least) => {
  const { game, bot } = matrixGame(payoffs);
  // The opponent knows the bot, but not its seed.
  const chances = range(10).flatMap((seed) => analyze(bot, game, game.create(), 'a', seed));
  const against = (column) =>
    chances.reduce((sum, { command, share }) => sum + share * payoffs[command][column], 0) / 10;
  expect(Math.min(...range(payoffs.length).map(against))).toBeGreaterThan(least);
});

it('plays by those chances, and expects what the game is worth', () => {
  const { game } = matrixGame(LOPSIDED);
  const bot = mctsBot(game, { imagine: asItIs, iterations: 100 });
  const seeds = range(200);
  const played = seeds.filter((seed) => decide(bot, game, game.create(), 'a', seed) === 0).length;
  const rows = seeds.map((seed) => analyze(bot, game, game.create(), 'a', seed).find(({ command }) => command === 0));
  expect(Math.abs(played - rows.reduce((sum, { share }) => sum + share, 0))).toBeLessThan(15);
  expect(played).toBeGreaterThan(10);

  const [best] = analyze(matrixGame(LOPSIDED).bot, game, game.create(), 'a');
  expect(best).toEqual({ command: 1, value: expect.closeTo(0.9, 1), share: expect.any(Number) });
});

it.each([
  ['shares its score', asItIs],
  ['is paid twice as much and a fee', (score) => 2 * score + 5],
])('does not mix with a seat that %s', (_, otherScore) => {
  const { game, bot } = matrixGame(LOPSIDED, otherScore);
  for (const seat of ['a', 'b']) {
    expect(new Set(range(40).map((seed) => decide(bot, game, game.create(), seat, seed)))).toEqual(new Set([0]));
  }
});

it('plays a command that did well, when it has hardly the iterations to try each', () => {
  const { game } = matrixGame(range(200).map((row) => range(200).map(() => row)));
  const bot = mctsBot(game, { imagine: asItIs, iterations: 100 });
  expect(Math.min(...range(5).map((seed) => decide(bot, game, game.create(), 'a', seed)))).toBeGreaterThan(180);
});

it.each([1, 4, 5, 10])('has shares that add up to 1 after %i iterations', (iterations) => {
  const { game } = matrixGame(LOPSIDED);
  for (const seed of range(10)) {
    const [one, other] = analyze(mctsBot(game, { imagine: asItIs, iterations }), game, game.create(), 'a', seed);
    expect(one.share + other.share).toBeCloseTo(1, 10);
    expect(one.value + other.value).not.toBeNaN();
  }
});

it('does not mix beside a partner, although a rival acts too', () => {
  const scores = ([[a, , c]]) => {
    const pay = a === c ? [9, 1, 1][a] : 0;
    return { a: pay, b: -pay, c: pay };
  };
  const game = choiceGame({ seats: ['a', 'b', 'c'], commands: range(3), scores });
  const bot = mctsBot(game, { imagine: asItIs });
  expect(range(20).map((seed) => decide(bot, game, game.create(), 'a', seed))).toEqual(Array(20).fill(0));
});
