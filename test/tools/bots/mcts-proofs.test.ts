import fc from 'fast-check';
import { createRandom, mctsBot, randomInt } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { connectFour } from '../../games/connect-four.js';
import { after, analyze, asItIs, choiceGame, decide, endingGames, graphGame, range } from './helpers.js';

const choices = (game, options, seeds = 10, state = game.create()) => {
  const bot = mctsBot(game, { imagine: asItIs, ...options });
  return [...new Set(range(seeds).map((seed) => decide(bot, game, state, game.participants(state)[0], seed)))].sort();
};

const lead = (a) => ({ a, b: 0 - a });

/** Seat a picks a key of `lines`. Each line is a function from the picks that follow to a's final lead, if it is over. */
function lineGame(lines, width = 3) {
  const leadIn = ({ played }) => (played.length === 0 ? undefined : lines[played[0][0]](played.slice(1).flat()));
  return {
    ...choiceGame({ commands: [] }),
    participants: (state) => (leadIn(state) === undefined ? ['a'] : []),
    legalCommands: ({ played }) => (played.length === 0 ? Object.keys(lines) : range(width)),
    isCommandLegal: () => true,
    scores: (state) => lead(leadIn(state) ?? 0),
  };
}

/** Ends at the first pick that is not 0. */
const needle = (length, found, missed) => (picks) =>
  picks.some(Boolean) ? missed : picks.length === length ? found : undefined;

describe('with nothing hidden', () => {
  it('gives the exact values of any small game, and plays the quickest win or the slowest loss', () => {
    const games = endingGames({ seats: ['a', 'b'], scores: fc.constantFrom(-10, -2, -1, 1, 2, 10).map(lead) });
    fc.assert(
      fc.property(games, fc.nat(), (drawn, seed) => {
        const nodes = drawn.map((node) => (node.next.length > 0 ? { ...node, scores: lead(0) } : node));
        const own = nodes[0].seat;
        const worthOf = (at, turns) => {
          const { seat, next, scores } = nodes[at];
          if (next.length === 0) return scores[own] - (Math.sign(scores[own]) * turns) / 100;
          return Math[seat === own ? 'max' : 'min'](...next.map((to) => worthOf(to, turns + 1)));
        };
        const game = graphGame(nodes);
        const analysis = analyze(mctsBot(game, { imagine: asItIs, iterations: 1e9 }), game, game.create(), own, seed);
        const worths = analysis.map(({ command }) => worthOf(nodes[0].next[command], 1));
        expect(analysis.map(({ value }) => value)).toEqual(worths.map(Math.round));
        expect(worths).toEqual(worths.toSorted((one, other) => other - one));
      }),
      { numRuns: 300 },
    );
  });

  it('never misses a win in three at connect four', () => {
    const board = [...'54653556172'].reduce(
      (board, column) => after(connectFour, board, column - 1),
      connectFour.create(),
    );
    expect(choices(connectFour, {}, 20, board)).toEqual([3]);
  });

  it('searches out an endgame that random play says nothing about', () => {
    // Whoever takes the last stone wins, so only a multiple of four is safe to leave.
    const game = {
      ...choiceGame({ seats: ['a', 'b'], commands: [1, 2, 3] }),
      create: () => ({ stones: 17, seat: 'a' }),
      participants: ({ stones, seat }) => (stones > 0 ? [seat] : []),
      resolveTurn: ({ stones, seat }, [{ command }]) => ({ stones: stones - command, seat: seat === 'a' ? 'b' : 'a' }),
      scores: ({ stones, seat }) => lead(stones > 0 ? 0 : seat === 'a' ? -1 : 1),
    };
    expect(choices(game, { iterations: 100 }, 20)).toEqual([1]);
  });

  it('does not follow a loop for ever', () => {
    const game = graphGame([
      { seat: 'a', next: [1, 2], scores: lead(0) },
      { seat: 'b', next: [0, 3], scores: lead(0) },
      { scores: lead(-1) },
      { scores: lead(1) },
    ]);
    expect(choices(game, { iterations: 300, maxDepth: 1e9 }, 1)).toEqual([0]);
  });

  it('takes a win in one among more commands than it has iterations', () => {
    const lines = Object.fromEntries(range(300).map((n) => [`line ${n}`, () => (n === 217 ? 1 : undefined)]));
    expect(choices(lineGame(lines), { iterations: 1, maxDepth: 5 }, 3)).toEqual(['line 217']);
  });

  it('prefers 10:0 later to 1:0 now, though random play would lose on the way', () => {
    expect(choices(lineGame({ now: () => 1, later: needle(6, 10, -1) }), {})).toEqual(['later']);
  });

  it('looks past a small win for a large one, also further down', () => {
    const deep = ([first, ...rest]) => (first === undefined ? undefined : first > 0 ? 1 : needle(5, 10, -1)(rest));
    expect(choices(lineGame({ now: () => 1, deep }), {})).toEqual(['deep']);
  });

  it.each([-1, -5])('does not resign at -1 while there is hope, though random play ends at %i', (usual) => {
    const hope = (picks) => (picks.length < 30 ? undefined : picks.some(Boolean) ? usual : 1);
    expect(choices(lineGame({ resign: () => -1, hope }), { iterations: 50 })).toEqual(['hope']);
  });

  it.each([
    [-1, 'draw'],
    [1, 'fight'],
  ])('weighs a sure draw against a fight that mostly ends at %i', (usual, best) => {
    const fight = (picks) => (picks.length < 30 ? undefined : picks.at(-1) > 0 ? usual : -usual);
    expect(choices(lineGame({ draw: () => 0, fight }), { iterations: 100 })).toEqual([best]);
  });
});

describe('proves nothing', () => {
  /** A gamble pays 10 one time in four, and otherwise -10. */
  const gamble = (isLucky) => ({
    ...choiceGame({ commands: ['keep', 'gamble'], scores: ([[prize]]) => ({ a: prize }) }),
    resolveTurn: (state, [{ command }]) => ({ played: [[command === 'keep' ? 0 : isLucky(state) ? 10 : -10]] }),
  });

  it('where imagine draws, from its own generator too', () => {
    const game = gamble(({ card }) => card === 0);
    const own = createRandom(1);
    for (const source of [(random) => random, () => own]) {
      const imagine = (view, _seat, random) => ({ ...view, card: randomInt(source(random), 0, 3) });
      expect(choices(game, { imagine, iterations: 300 }, 20)).toEqual(['keep']);
    }
  });

  it('where the state holds dice, or through maxDepth, sampleCommand or a simultaneous turn', () => {
    const game = { ...choiceGame({ commands: [0, 1], turns: 2 }), scores: ({ played }) => lead(played[0]?.[0] ?? 0) };
    const iterationsOf = (change, options = {}, extra = {}) => {
      let count = 0;
      const imagine = (view) => (count++, { ...view, ...extra });
      choices({ ...game, ...change }, { imagine, iterations: 100, ...options }, 1);
      return count;
    };
    expect(iterationsOf({})).toBeLessThan(100);
    expect([
      iterationsOf({}, {}, { dice: createRandom(1) }),
      iterationsOf({}, { maxDepth: 1 }),
      iterationsOf({ sampleCommand: () => 0 }),
      iterationsOf({ participants: ({ played }) => [['a'], ['a', 'b'], []][played.length] }),
    ]).toEqual([100, 100, 100, 100]);
  });
});

it('does not concede by less than it trails, nor count that command as searched', () => {
  // Only by always playing 0 does seat a catch up.
  const margin = (played) =>
    played[0]?.[0] === 1 ? -1 : played.reduce((sum, [command]) => sum + (command === 0 ? 1 : -2), -3);
  const game = {
    ...choiceGame({ commands: range(4) }),
    participants: ({ played }) => (played[0]?.[0] === 1 || played.length === 11 ? [] : ['a']),
    scores: ({ played }) => ({ a: margin(played), b: -margin(played) }),
  };
  const analysis = analyze(mctsBot(game, { imagine: asItIs, iterations: 100 }), game, game.create(), 'a');
  expect(analysis.at(-1)).toMatchObject({ command: 1, value: -1 });
  expect(analysis.at(-1).share).toBeLessThan(0.05);
});
