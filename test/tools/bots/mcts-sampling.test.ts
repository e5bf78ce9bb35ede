import { compareBots, mctsBot, playout, randomInt } from 'quiesce';
import { expect, it } from 'vitest';
import { listedSquads, squads } from '../../games/squads.js';
import { asItIs, choiceGame, decide, range } from './helpers.js';

/** Any bid up to the state's limit, 99 by default. The highest is best. */
function bidding(commands, change = {}) {
  return {
    ...choiceGame({ commands, scores: ([[bid]]) => ({ a: bid }) }),
    isCommandLegal: ({ limit = 99 }, _seat, bid) => bid <= limit,
    sampleCommand: ({ limit = 99 }, _seat, random) => randomInt(random, 0, limit),
    ...change,
  };
}

it('beats a bot that knows only twelve of 3,125 order sets', () => {
  const options = { imagine: asItIs, iterations: 200, maxDepth: 2 };
  const bots = { sampled: mctsBot(squads, options), listed: mctsBot(listedSquads, options) };
  const { sampled, listed } = compareBots(squads, { bots, games: 24 });
  expect(sampled.wins).toBeGreaterThan(2 * listed.wins);
});

it.each([[[]], [[0]], [[0, 1]]])('looks beyond the list %j', (commands) => {
  const game = bidding(commands);
  expect(playout(game, { seed: 1, bots: mctsBot(game, { imagine: asItIs }) }).scores.a).toBeGreaterThan(85);
  expect(playout(game, { seed: 1, bots: mctsBot(game, { imagine: asItIs, iterations: 1 }) }).over).toBe(true);
});

it('still plays a listed command that no sample matches', () => {
  const game = bidding([0, 500], { isCommandLegal: () => true });
  expect(decide(mctsBot(game, { imagine: asItIs }), game, game.create(), 'a')).toBe(500);
});

it('plays no sample in a world that forbids it, and chooses none that a world forbade', () => {
  const game = bidding([0]);
  const { resolveTurn } = game;
  game.resolveTurn = (state, intents) => {
    expect(intents[0].command).toBeLessThanOrEqual(state.limit);
    return resolveTurn(state, intents);
  };
  const imagine = (view, _seat, random) => ({ ...view, limit: randomInt(random, 0, 1) === 0 ? 50 : 99 });
  for (const seed of range(5)) {
    expect(decide(mctsBot(game, { imagine }), game, game.create(), 'a', seed)).toBeLessThanOrEqual(50);
  }
});

// Twenty digits, whose sum is the score. The best of as many plain samples as the search takes is about 123.
it.each([
  ['an array', (digits) => digits],
  [
    'an object',
    (digits) => Object.fromEntries(digits.map((digit, place) => [place === 19 ? '__proto__' : 910 + place, digit])),
  ],
])('improves %s part by part, and keeps to what is legal', (_, shape) => {
  const game = bidding([shape(range(20).map((place) => Number(place === 19)))], {
    isCommandLegal: (_state, _seat, command) => Object.values(command)[0] !== Object.values(command)[19],
    sampleCommand(_state, _seat, random) {
      const digits = range(19).map(() => randomInt(random, 0, 9));
      return shape([...digits, (digits[0] + randomInt(random, 1, 9)) % 10]);
    },
    scores({ played }) {
      const digits = Object.values(played[0]?.[0] ?? range(20));
      if (digits.length !== 20 || digits[0] === digits[19]) throw new Error(`${digits} was played`);
      return { a: digits.reduce((sum, digit) => sum + digit) };
    },
  });
  const bot = mctsBot(game, { imagine: asItIs, iterations: 3000 });
  expect(compareBots(game, { bots: { bot }, games: 10 }).bot.mean).toBeGreaterThan(128);
});

it('names an illegal sample', () => {
  const game = bidding([0], { sampleCommand: () => 100 });
  expect(() => decide(mctsBot(game, { imagine: asItIs }), game, game.create(), 'a')).toThrow(
    'sampleCommand for seat "a" failed in "choices", turn 0 of a game imagined by seat "a": it gave 100, which isCommandLegal refuses',
  );
});
