/** The calls and weights that bots and the solver share, seen through `solve`. */
import { solve } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy } from '../support.js';

/** One seat picks one of `width` branches, and the game ends a turn later. */
const fan = (width, members) => ({
  id: 'fan',
  version: '1',
  create: () => ({ path: [] }),
  participants: ({ path }) => (path.length < 2 ? ['a'] : []),
  observe: () => null,
  legalCommands: ({ path }) => Array.from({ length: path.length === 0 ? width : 1 }, (_, branch) => branch),
  isCommandLegal: () => true,
  resolveTurn: (state, [{ command }]) => ({ ...state, path: [...state.path, command] }),
  ...members,
});

function boom() {
  throw new Error('boom');
}

it.each([
  [{ create: boom }, 'create failed in "fan"'],
  [{ legalCommands: boom }, 'legalCommands for seat "a" failed in "fan"'],
  [{ legalCommands: () => 'all' }, ': legalCommands must be an array'],
  [{ clone: boom }, 'clone failed in "fan"'],
  [{ clone() {} }, ': clone returned undefined'],
])('names the rule that failed in case %#', (members, message) => {
  const error = thrownBy(() => solve(fan(2, members), { goal: () => false }));
  expect(error).toMatchObject({ name: 'PlayError', message: expect.stringContaining(message) });
});

it('lets a game that samples its commands list none', () => {
  const game = fan(1, { legalCommands: () => [], sampleCommand: () => 7 });
  expect(solve(game, { goal: () => false })).toEqual({ status: 'gave_up', states: 1 });
});

describe('the weight of a state', () => {
  /** Whether the solver lacked the room to keep a hundred states, and so played some twice. */
  function playsAgain(first, ballast) {
    let played = 0;
    const game = fan(100, {
      create: () => ({ path: [], ballast: first }),
      clone: (state) => ({ ...state }),
      resolveTurn: (state, [{ command }]) => (played++, { path: [...state.path, command], ballast }),
    });
    solve(game, { goal: () => false, key: ({ path }) => path });
    return played > 200;
  }
  const text = 'x'.repeat(2_000_000);

  it.each([
    ['a text in a list', [text], true],
    ['a long key', { [text + text]: 0 }, true],
    ['integers', Array(150_000).fill(1), false],
    ['as many fractions, which are boxed', Array(150_000).fill(0.5), true],
  ])('counts %s', (_, ballast, isHeavy) => {
    expect(playsAgain(null, ballast)).toBe(isHeavy);
  });

  it('leaves out what is as it was in the first state', () => {
    expect(playsAgain([text], [text])).toBe(false);
  });
});
