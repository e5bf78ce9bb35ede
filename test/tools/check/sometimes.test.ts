import { checkGame, verifyReplay } from 'quiesce';
import { expect, it } from 'vitest';
import { faultOf, on, solo } from './helpers.js';

const game = solo({ turns: 3, play: on('loot', (state) => state.gold++) });
const effort = 0.002;

it('counts the states in which each thing holds', () => {
  const sometimes = { always: () => true, ends: ({ turn }) => turn === 3, ['__proto__']: ({ turn }) => turn < 2 };
  expect(Object.entries(checkGame(game, { games: 5, sometimes }).sometimes)).toEqual([
    ['always', 20],
    ['ends', 5],
    ['__proto__', 10],
  ]);
});

it('counts in every kind of play', () => {
  const { turns, games, sometimes } = checkGame(game, { effort, sometimes: { moved: ({ turn }) => turn > 0 } });
  expect([(sometimes.moved / turns).toFixed(1), games > 100]).toEqual(['1.0', true]);
});

it('names all that never happened, with a replay that has no turns', () => {
  const sometimes = {
    'four coins': ({ gold }) => gold === 4,
    coin: ({ gold }) => gold > 0,
    debt: ({ gold }) => gold < 0,
  };
  const error = faultOf(game, { games: 10, seed: 3, sometimes });
  expect(error).toMatchObject({ code: 'never_happened', seed: 3, revision: 0, replay: { seed: 3, turns: [] } });
  expect(error.message).toMatch(/^never_happened in "solo": no state in 30 turns had "four coins", "debt"\n/);
  expect(verifyReplay(game, error.replay).ok).toBe(true);
});

it('gives way to any other fault', () => {
  expect(faultOf(game, { sometimes: { never: () => false }, invariant: ({ gold }) => gold < 3 }).code).toBe(
    'invariant',
  );
});

it('holds along a replay too', () => {
  const { replay } = faultOf(game, { invariant: ({ gold }) => gold < 2 });
  expect(checkGame(game, { replay, sometimes: { coin: ({ gold }) => gold > 0 } }).sometimes).toEqual({ coin: 2 });
  expect(faultOf(game, { replay, sometimes: { ends: ({ turn }) => turn === 3 } }).code).toBe('never_happened');
});

it('is not fooled by one that changes its state', () => {
  const sometimes = { cheats: (state) => (state.gold += 9) > 0, rich: ({ gold }) => gold > 3 };
  expect(faultOf(game, { effort, sometimes, invariant: ({ gold }) => gold <= 3 }).message).toMatch(/had "rich"\n/);
});

it('is not shown what the invariant does to a state that only exploration reaches', () => {
  const play = (state, command) => (state.gold = command === ['loot', 'rest'][state.turn % 2] ? state.gold + 1 : 0);
  const invariant = (state) => void (state.gold === 12 && delete state.bag);
  const sometimes = { deep: ({ gold, bag }) => gold + bag.length === 12 };
  expect(checkGame(solo({ play }), { effort: 0.01, invariant, sometimes }).sometimes.deep).toBeGreaterThan(0);
});

it.each([
  ['throws', ({ gold, bag }) => gold > 0 && bag[0].isRare, 'turn 0: sometimes "find" threw'],
  ['is asynchronous', async () => false, 'sometimes "find" returned a Promise, but must be synchronous'],
])('reports one that %s', (_, find, message) => {
  expect(faultOf(game, { sometimes: { find } })).toMatchObject({
    code: 'threw',
    message: expect.stringContaining(message),
  });
});
