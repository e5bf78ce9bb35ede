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
  expect(compareBots(squads, { bots, games: 24 }).sampled.low).toBeGreaterThan(0);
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

it('improves a command part by part, and keeps to what is legal', () => {
  const total = (digits) => digits.reduce((sum, digit) => sum + digit, 0);
  const game = bidding([{ digits: [0, 0, 0, 0, 0, 0, 0, 1] }], {
    isCommandLegal: (_state, _seat, { digits }) => digits[0] !== digits[7],
    sampleCommand(_state, _seat, random) {
      const digits = range(7).map(() => randomInt(random, 0, 9));
      return { digits: [...digits, (digits[0] + randomInt(random, 1, 9)) % 10] };
    },
    scores: ({ played }) => ({ a: total(played[0]?.[0].digits ?? []) }),
  });
  const bots = mctsBot(game, { imagine: asItIs, iterations: 3000 });
  // The best of as many plain samples is about 56.
  expect(compareBots(game, { bots: { bots }, games: 10 }).bots.mean).toBeGreaterThan(61);
});

it('blends commands whose keys are whole numbers, or __proto__', () => {
  const order = (one, other) => JSON.parse(`{"910":${one},"__proto__":${other}}`);
  const total = (command = {}) => Object.values(command).reduce((sum, part) => sum + part, 0);
  const game = bidding([order(0, 0)], {
    isCommandLegal: () => true,
    sampleCommand: (_state, _seat, random) => order(randomInt(random, 0, 3), randomInt(random, 0, 3)),
    scores: ({ played }) => ({ a: total(played[0]?.[0]) }),
  });
  expect(JSON.stringify(decide(mctsBot(game, { imagine: asItIs }), game, game.create(), 'a'))).toBe(
    '{"910":3,"__proto__":3}',
  );
});

it('names an illegal sample', () => {
  const game = bidding([0], { sampleCommand: () => 100 });
  expect(() => decide(mctsBot(game, { imagine: asItIs }), game, game.create(), 'a')).toThrow(
    'sampleCommand for seat "a" failed in "choices", turn 0 of a game imagined by seat "a": it gave 100, which isCommandLegal refuses',
  );
});
