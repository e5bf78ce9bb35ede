import { checkGame } from 'quiesce';
import { expect, it } from 'vitest';
import { connectFour } from '../../games/connect-four.js';
import { highCard } from '../../games/high-card.js';
import { pig } from '../../games/pig.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { deepFreeze } from '../../support.js';
import { solo } from './helpers.js';

it('passes tic-tac-toe with a hundredth of the effort, which plays it hundreds of times', () => {
  expect(checkGame(ticTacToe, { effort: 0.01 }).games).toBeGreaterThan(500);
});

it('passes a simultaneous game with hidden hands', () => {
  expect(checkGame(highCard, { config: { seats: ['b', 'a', '__proto__'], handSize: 4 }, games: 30 })).toMatchObject({
    games: 30,
    turns: 120,
  });
});

const MAP = deepFreeze({ walls: [1, 2, 3] });

class Counter {
  id = 'counter';
  version = '1';
  #goal = 3;
  create = () => 0;
  participants(count) {
    return count < this.#goal ? ['a'] : [];
  }
  observe = (count) => count;
  legalCommands = () => [null];
  isCommandLegal = () => true;
  resolveTurn = (count) => count + 1;
}

it.each([
  ['connect four', connectFour],
  ['dice', pig, { goal: 20 }],
  ['a class whose state is a number', new Counter()],
  [
    'undefined properties and -0',
    solo({ play: (state) => Object.assign(state, { target: undefined, gold: -0 }), observe: (state) => state }),
  ],
  [
    'an undefined property in a command that is an interrupt too',
    solo({
      commands: ['rest', { verb: 'quit', at: undefined }],
      legalInterrupts: () => [{ verb: 'quit' }],
      resolveInterrupt: (state) => state,
      play: (_state, command) => expect(command).toBe('rest'),
    }),
  ],
  [
    'an undefined property in a command',
    solo({ commands: [{ verb: 'wait', at: undefined }], isCommandLegal: () => true }),
  ],
  [
    'a constant held twice, and shared by clone',
    solo({ start: () => ({ map: MAP, again: MAP }), clone: (state) => ({ ...state }) }),
  ],
  [
    'immutable updates, and a clone that copies nothing',
    solo({ resolveTurn: (state) => ({ ...state, turn: state.turn + 1 }), clone: (state) => state }),
  ],
  [
    'a game that keeps and changes its config and commands',
    solo({
      create: (config) => config,
      legalCommands: () => [{ path: [1, 2] }],
      isCommandLegal: (_state, _seat, command) =>
        Object.keys(command).length === 1 && JSON.stringify(command.path.splice(0)) === '[1,2]',
      play: (state, command) => state.bag.push(command.path.shift(), command),
    }),
    deepFreeze({ turn: 0, gold: 0, bag: [] }),
  ],
])('raises no false alarm at %s', (_, game, config) => {
  expect(checkGame(game, { config, games: 8 }).games).toBe(8);
  expect(checkGame(game, { config, effort: 0.001 }).games).toBeGreaterThan(8);
});

it('holds only saved states to the invariant', () => {
  const game = solo({
    start: () => ({ cells: {} }),
    play: (state) => Object.assign(state.cells, { x: undefined, y: -0 }),
  });
  const invariant = ({ cells }) => Object.values(cells).every((cell) => Object.is(cell, 0));
  expect(checkGame(game, { invariant, effort: 0.005 }).games).toBeGreaterThan(100);
});
