import { createRandom, createSubmission, randomInt, readSession, startSession, submitToSession } from 'quiesce';

/** Seats add 0 to 3 to a total, and a die is rolled each turn. `config.order` lists who acts in each turn. */
export const tally = {
  id: 'tally',
  version: '1',
  create: ({ order }, seed) => ({ order, total: 0, die: 0, random: createRandom(seed) }),
  seats: () => ['b', 'a', 'watcher'],
  participants: (state) => state.order[0] ?? [],
  observe: ({ total, die }) => ({ total, die }),
  legalCommands: () => [0, 1, 2, 3].map((add) => ({ add })),
  isCommandLegal: (_, __, command) => [0, 1, 2, 3].includes(command.add),
  resolveTurn(state, intents) {
    for (const { command } of intents) state.total += command.add;
    state.die = randomInt(state.random, 1, 6);
    state.order.shift();
    return state;
  },
  defaultCommand: () => ({ add: 0 }),
};

export const config = Object.freeze({ order: [['b', 'a'], ['a'], ['a', 'b']] });

export const start = (game = tally) => startSession(game, { sessionId: 's', config, seed: 7 });

export const at = (revision, seat, add = 1, id = `${seat}${revision}`) =>
  createSubmission({ sessionId: 's', turnId: `s:${revision}`, revision }, seat, id, { add });

export const WHOLE_GAME = [at(0, 'b', 2), at(0, 'a'), at(1, 'a', 3), at(2, 'a'), at(2, 'b')];

/** The session after these submissions, and the records they made. */
export function play(submissions, game = tally) {
  let session = start(game);
  const turns = [];
  for (const submission of submissions) {
    const outcome = submitToSession(game, session, submission);
    session = outcome.session;
    if (outcome.turn) turns.push(outcome.turn);
  }
  return { session, turns, read: (seat) => readSession(game, session, seat) };
}

/** The game with something more done to the state as a turn resolves. */
export const afterResolving = (spoil) => ({
  ...tally,
  resolveTurn(state, intents) {
    spoil(tally.resolveTurn(state, intents), intents);
    return state;
  },
});
