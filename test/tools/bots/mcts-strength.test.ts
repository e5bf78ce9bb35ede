import { mctsBot, playout, randomBot, randomInt, randomPick, shuffle } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { connectFour } from '../../games/connect-four.js';
import { highCard, imagineHands } from '../../games/high-card.js';
import { imagineDice, pig } from '../../games/pig.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { asItIs, choiceGame, decide, range } from './helpers.js';

const firstMove = (game, options = {}, seed = 1) =>
  decide(mctsBot(game, { imagine: asItIs, ...options }), game, game.create(), 'a', seed);

/** How many games `bot` wins against random play, taking each seat in turn. */
function winsAgainstRandom(game, config, seats, bot, games) {
  return range(games).filter((seed) => {
    const [mine, theirs] = seed % 2 === 0 ? seats : [...seats].reverse();
    const { scores } = playout(game, { config, seed, bots: { [mine]: bot, [theirs]: randomBot() } });
    return scores[mine] > scores[theirs];
  }).length;
}

describe('alternating turns', () => {
  const known = new Map();
  const after = (board, command) => ticTacToe.resolveTurn(ticTacToe.clone(board), [{ command }]);
  function minimax(board) {
    const key = board.cells.join('');
    if (!known.has(key)) {
      const [seat] = ticTacToe.participants(board);
      const values = seat && ticTacToe.legalCommands(board, seat).map((move) => minimax(after(board, move)));
      known.set(key, seat ? Math[seat === 'x' ? 'max' : 'min'](...values) : ticTacToe.scores(board).x);
    }
    return known.get(key);
  }
  const perfect = ({ observation, legalCommands, random }) =>
    randomPick(
      random,
      legalCommands.filter((move) => minimax(after(observation, move)) === minimax(observation)),
    );

  it.each(['x', 'o'])('never loses tic-tac-toe to a perfect player as %s', (seat) => {
    const bots = { x: perfect, o: perfect, [seat]: mctsBot(ticTacToe, { imagine: asItIs, iterations: 1000 }) };
    const results = range(25).map((seed) => playout(ticTacToe, { seed, bots }).scores[seat]);
    expect(results).toEqual(range(25).map(() => 0.5));
  });

  it('beats random play at connect four in at least 38 of 40 games', () => {
    const bot = mctsBot(connectFour, { imagine: asItIs, iterations: 100 });
    expect(winsAgainstRandom(connectFour, undefined, ['x', 'o'], bot, 40)).toBeGreaterThanOrEqual(38);
  });

  it('takes a sure win now rather than later', () => {
    const game = {
      ...choiceGame({ commands: ['wait', 'win'], scores: (played) => ({ a: Number(played.at(-1)[0] === 'win') }) }),
      participants: ({ played }) => (played.at(-1)?.[0] === 'win' ? [] : ['a']),
    };
    // With dice in the state nothing is proven, and only the fading of rewards tells the two apart.
    for (const imagine of [asItIs, (view, _seat, dice) => ({ ...view, dice })]) {
      const moves = range(10).map((seed) => firstMove(game, { imagine, iterations: 100 }, seed));
      expect(moves).toEqual(range(10).map(() => 'win'));
    }
  });

  it('waits for a slightly larger prize', () => {
    const prize = (played) => (played[0][0] === 'take' ? 1e6 : played.length === 50 ? 1e6 + 1 : 0);
    const game = {
      ...choiceGame({ commands: ['take', 'wait'], scores: (played) => ({ a: prize(played) }) }),
      participants: ({ played }) => (played[0]?.[0] === 'take' || played.length === 50 ? [] : ['a']),
    };
    expect(firstMove(game, { iterations: 50 })).toBe('wait');
  });
});

describe('simultaneous turns', () => {
  it.each([2, 3, 12])('finds the dominant choice among %i prisoners', (count) => {
    const seats = ['a', ...range(count - 1).map((index) => `p${index}`)];
    const scores = ([batch]) => {
      const pot = (6 * batch.filter((choice) => choice === 'share').length) / count;
      return Object.fromEntries(seats.toSorted().map((seat, place) => [seat, pot + (batch[place] === 'keep' ? 4 : 0)]));
    };
    const game = choiceGame({ seats, commands: ['share', 'keep'], scores });
    expect(range(10).map((seed) => firstMove(game, {}, seed))).toEqual(range(10).map(() => 'keep'));
  });

  it.each([0, 1])('answers the dominant choice of the other seat, from place %i in the batch', (mine) => {
    const other = mine === 0 ? 'z' : 'A';
    const scores = ([batch]) => ({ a: Number(batch[0] === batch[1]), [other]: Number(batch[1 - mine] === 2) });
    expect(firstMove(choiceGame({ seats: ['a', other], commands: [0, 1, 2, 3], scores }))).toBe(2);
  });

  it('does not let a seat see what the other chose in the same turn', () => {
    // Hiding in one of four places pays 0.75 against a blind seeker, and nothing against one who peeks.
    const scores = ([[hider, seeker]]) =>
      hider === 'resign' ? { a: 0.3, b: 0.7 } : { a: Number(hider !== seeker), b: Number(hider === seeker) };
    const game = choiceGame({ seats: ['a', 'b'], commands: [0, 1, 2, 3, 'resign'], scores });
    expect(new Set(range(30).map((seed) => firstMove(game, {}, seed)))).toEqual(new Set([0, 1, 2, 3]));
  });
});

describe('chance and hidden information', () => {
  it('beats random play at a dice game', () => {
    const bot = mctsBot(pig, { imagine: imagineDice, iterations: 100 });
    expect(winsAgainstRandom(pig, { goal: 20 }, ['a', 'b'], bot, 60)).toBeGreaterThan(42);
  });

  it('beats random play with hidden hands', () => {
    const bot = mctsBot(highCard, { imagine: imagineHands, iterations: 100 });
    const config = { seats: ['a', 'b'], handSize: 3 };
    expect(winsAgainstRandom(highCard, config, config.seats, bot, 100)).toBeGreaterThan(60);
  });

  it.each([
    [3, 'roll'],
    [4, 'keep'],
  ])('weighs a sure %i against a die that goes straight from imagine into the state', (sure, best) => {
    const game = {
      ...choiceGame({ commands: ['keep', 'roll'], scores: ([[prize]]) => ({ a: prize }) }),
      resolveTurn: ({ dice }, [{ command }]) => ({ played: [[command === 'keep' ? sure : randomInt(dice, 1, 6)]] }),
    };
    const imagine = (view, _seat, dice) => ({ ...view, dice });
    expect(range(10).map((seed) => firstMove(game, { imagine, iterations: 3000 }, seed))).toEqual(
      range(10).map(() => best),
    );
  });

  it('chooses by the observation alone', () => {
    const bot = mctsBot(highCard, { imagine: imagineHands, iterations: 100 });
    const opening = (theirs, seed) => {
      const state = { hands: { a: [2, 6, 9], b: theirs }, won: { a: 0, b: 0 }, unplayed: range(12).map((n) => n + 1) };
      const bots = { a: bot, b: randomBot() };
      return playout({ ...highCard, create: () => state }, { seed, bots, maxTurns: 1 }).state.hands.a;
    };
    for (const seed of range(10)) expect(opening([1, 3, 4], seed)).toEqual(opening([10, 11, 12], seed));
  });

  it('knows a command by its value, when worlds list different ones in another order and key order', () => {
    // After a dare, b is offered 4 of 6 replies, and the one that ruins a is there two times in three.
    const replies = range(6).map((n) => ({ to: [n, 0.5], say: 'no', loud: n % 2 === 0 }));
    const scores = ([[first], [reply] = []]) =>
      first === 'rest' ? { a: 0.55, b: 0 } : { a: Number(reply.to[0] !== 3), b: Number(reply.to[0] === 3) };
    const game = {
      ...choiceGame({ seats: ['a', 'b'], commands: ['dare', 'rest'], scores }),
      participants: ({ played }) => [['a'], ['b'], []][played.length],
      legalCommands: (state, seat) => (seat === 'a' ? ['dare', 'rest'] : state.replies),
    };
    const imagine = (view, _seat, random) => ({
      ...view,
      replies: shuffle(random, replies)
        .slice(0, 4)
        .map((reply) => Object.fromEntries(shuffle(random, Object.entries(reply)))),
    });
    expect(range(10).map((seed) => firstMove(game, { imagine }, seed))).toEqual(range(10).map(() => 'rest'));
  });

  it('plays only what the real list holds, and tries it only in worlds that allow it', () => {
    const game = {
      ...choiceGame({ commands: [1, 2, 3], scores: ([[command]]) => ({ a: command }) }),
      legalCommands: (state) => (state.blocked ? [99] : [1, 2, 3]),
      isCommandLegal: (state, _seat, command) => command !== state.blocked,
      resolveTurn(state, [{ command }]) {
        expect(command).not.toBe(state.blocked);
        return { played: [[command]] };
      },
    };
    const imagine = (view, _seat, random) => ({ ...view, blocked: randomInt(random, 1, 3) });
    expect(firstMove(game, { imagine, iterations: 200 })).toBe(3);
  });
});

describe('the scale of scores', () => {
  const scaled = (scale) => ({
    ...ticTacToe,
    scores: (board) =>
      Object.fromEntries(Object.entries(ticTacToe.scores(board)).map(([seat, n]) => [seat, scale(n, seat)])),
  });

  it.each([
    ['tiny', (n) => n * 1e-200],
    ['huge', (n) => (2 * n - 1) * Number.MAX_VALUE],
    ['negative', (n) => n - 1000],
    ['far from zero', (n) => n + 1e14],
    ['infinite', (n) => [-Infinity, 0, Infinity][2 * n]],
    ['different by seat', (n, seat) => n * (seat === 'x' ? 1e9 : 1e-9)],
  ])('may be %s', (_, scale) => {
    // Against opposite corners, o must take an edge: a corner loses to a fork.
    const board = { cells: [1, 0, 0, 0, 2, 0, 0, 0, 1], moves: 3, winner: 0 };
    const bot = mctsBot(scaled(scale), { imagine: asItIs, iterations: 2000 });
    for (const seed of range(5)) expect([1, 3, 5, 7]).toContain(decide(bot, ticTacToe, board, 'o', seed));
  });

  it('plays any command when all score alike', () => {
    const game = choiceGame({ commands: [0, '', null], scores: () => ({ a: 7 }) });
    expect(new Set(range(30).map((seed) => firstMove(game, { iterations: 10 }, seed)))).toEqual(new Set([0, '', null]));
  });
});
