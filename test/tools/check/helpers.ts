import { checkGame, GameCheckError } from 'quiesce';
import { expect } from 'vitest';

/** The error that the check must throw. Little effort keeps the search for a shorter replay quick. */
export function faultOf(game, options = {}) {
  try {
    checkGame(game, { effort: 0.05, ...options });
  } catch (error) {
    if (error instanceof GameCheckError) return error;
    throw error;
  }
  expect.unreachable('the game passed');
}

export const commandsOf = ({ replay }) => replay.turns.map(({ intents }) => intents[0].command);

/** A sound game for one seat, to plant a bug in: `play` changes the state, and `changes` replaces rules. */
export function solo({
  commands = ['loot', 'rest', 'fight'],
  turns = 12,
  start = () => ({}),
  play = () => {},
  ...changes
}) {
  return {
    id: 'solo',
    version: '1',
    create: (_config, seed) => ({ turn: 0, gold: 0, bag: [], ...start(seed) }),
    participants: ({ turn }) => (turn < turns ? ['hero'] : []),
    observe: ({ gold, bag }) => ({ gold, bag }),
    legalCommands: () => commands,
    isCommandLegal: (_state, _seat, command) => commands.includes(command),
    resolveTurn(state, [{ command }]) {
      state.turn++;
      play(state, command);
      return state;
    },
    ...changes,
  };
}

/** A `play` that acts on one command only. */
export const on = (trigger, act) => (state, command) => void (command === trigger && act(state));
