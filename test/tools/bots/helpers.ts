import { createRandom } from 'quiesce';

export const asItIs = (state) => state;

/** Asks a bot for one decision, handing it the very objects that the game returns. */
export function decide(bot, game, state, participantId, seed = 1) {
  return bot({
    observation: game.observe(state, participantId),
    legalCommands: game.legalCommands(state, participantId),
    participantId,
    random: createRandom(seed),
  });
}

/** Every seat chooses at once from the same commands, for a number of turns. The state lists the batches. */
export function choiceGame({ seats = ['a'], commands, turns = 1, scores }) {
  return {
    id: 'choices',
    version: '1',
    create: () => ({ played: [] }),
    participants: ({ played }) => (played.length < turns ? seats : []),
    observe: (state) => state,
    legalCommands: () => commands,
    isCommandLegal: (_state, _seat, command) => commands.some((one) => JSON.stringify(one) === JSON.stringify(command)),
    resolveTurn(state, intents) {
      state.played.push(intents.map(({ command }) => command));
      return state;
    },
    scores: ({ played }) =>
      played.length > 0 && scores ? scores(played) : Object.fromEntries(seats.map((seat) => [seat, 0])),
  };
}

export const range = (length) => Array.from({ length }, (_, index) => index);
