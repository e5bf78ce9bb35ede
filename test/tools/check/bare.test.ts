import { checkGame, createRandom, randomInt, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { ordinary } from '../../corpus/ordinary/index.js';
import { faultOf, solo } from './helpers.js';

/** One game in 300 is cursed in its second turn. Its view is so large that hardly any game but a bare one is played. */
function rarely(curse) {
  const view = Array.from({ length: 300 }, (_, x) => ({ x }));
  return solo({
    turns: 3,
    start: (seed) => ({ luck: randomInt(createRandom(seed), 1, 300) }),
    observe: ({ turn }) => (turn > 0 ? view : null),
    play: (state) => state.luck === 1 && state.turn === 2 && curse(state),
  });
}

const effort = 0.01;
const fail = () => {
  throw new Error('cursed');
};

describe('a rare coincidence', () => {
  it.each([
    ['threw', fail],
    ['invariant', (state) => state.gold--],
    ['not_json', (state) => (state.gold = NaN)],
    ['not_json', (state) => state.bag.push(undefined)],
    ['nondeterministic', (state) => Math.random() < 1e-6 && state.gold++],
  ])('is %s, with a replay that fails again: %s', (code, curse) => {
    const options = { effort, invariant: ({ gold }) => gold >= 0 };
    const error = faultOf(rarely(curse), options);
    expect([error.code, error.revision]).toEqual([code, 1]);
    expect(faultOf(rarely(curse), { ...options, replay: error.replay }).code).toBe(code);
  });

  it('is nondeterministic if it does not come again', () => {
    let curses = 0;
    const game = rarely(() => curses++ === 0 && fail());
    expect(faultOf(game, { effort }).message).toMatch(/^nondeterministic .* this happened once.* cursed/);
  });

  it('is found beside an invariant that takes its state apart', () => {
    const invariant = (state) => void delete state.luck;
    expect(faultOf(rarely(fail), { effort, invariant }).code).toBe('threw');
  });

  it('is no fault if the invariant itself brings it about', () => {
    const game = rarely(({ bag }) => bag.push(1));
    const invariant = (state) => void (state.luck === 1 && delete state.bag);
    const sometimes = { cursed: ({ bag }) => bag.length > 0 };
    expect(checkGame(game, { effort, invariant, sometimes }).sometimes.cursed).toBeGreaterThan(0);
  });
});

describe('games with ordinary bugs', () => {
  // The others take longer. `npm run bench -- coincidences` hunts in all of them.
  it('have that of the card battler found', () => {
    const game = ordinary.find(({ id }) => id === 'battler');
    const { code, replay } = faultOf(game, { invariant: game.invariant, effort: 0.06 });
    expect([code, game.invariant(verifyReplay(game, replay).state)]).toEqual(['invariant', false]);
  });
});

it('does not count for sometimes what only the invariant brought about', () => {
  const game = rarely((state) => (state.gold = 1));
  const invariant = (state) => void (state.gold === 1 && state.turn === 2 && state.bag.push('planted'));
  const sometimes = { loot: ({ bag }) => bag.length > 0 };
  expect(faultOf(game, { effort, invariant, sometimes }).code).toBe('never_happened');
});
