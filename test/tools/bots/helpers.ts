import fc from 'fast-check';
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

export const analyze = (bot, ...question) => decide(bot.analyze, ...question);

/** The state after the command of the one seat that acts. */
export function after(game, state, command) {
  const [participantId] = game.participants(state);
  return game.resolveTurn(structuredClone(state), [{ participantId, submissionId: 'test', command }]);
}

/** A walk from node 0. Each node has its `scores`, and the `seat` that picks among its `next`. One without any is an end. */
export function graphGame(nodes) {
  return {
    id: 'graph',
    version: '1',
    create: () => ({ at: 0 }),
    participants: ({ at }) => (nodes[at].next?.length ? [nodes[at].seat] : []),
    observe: (state) => state,
    legalCommands: ({ at }) => range(nodes[at].next.length),
    isCommandLegal: () => true,
    resolveTurn: (state, [{ command }]) => Object.assign(state, { at: nodes[state.at].next[command] }),
    scores: ({ at }) => nodes[at].scores,
  };
}

/** Nodes for `graphGame` that lead only onwards, by up to six, so that most are reached in many ways. */
export const endingGames = ({ seats, scores }) =>
  fc.integer({ min: 2, max: 28 }).chain((size) =>
    fc.tuple(
      ...range(size).map((at) => {
        const onwards = () => fc.integer({ min: at + 1, max: Math.min(at + 6, size - 1) });
        const going = () => fc.array(onwards(), { minLength: 1, maxLength: 3 });
        const ending = fc.constant([]);
        const next =
          at === size - 1 ? ending : at === 0 ? going() : fc.oneof(ending, { arbitrary: going(), weight: 4 });
        return fc.record({ seat: fc.constantFrom(...seats), next, scores });
      }),
    ),
  );
