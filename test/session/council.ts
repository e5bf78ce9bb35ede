import { amendSession, createReplay, createSubmission, readSession, startSession, submitToSession } from 'quiesce';

export const SEATS = ['a', 'b', 'c'];
export const POISON = 9;

/**
 * Three seats bid at once, for ever. Out of turn a seat may resign, lower the highest bid to 1, or wave. A bid of 9 is
 * accepted and then breaks the turn, and so do two bids of 3.
 */
export const council = {
  id: 'council',
  version: '1',
  create: () => ({ playing: [...SEATS], cap: POISON, log: [] }),
  participants: ({ playing }) => (playing.length > 1 ? playing : []),
  observe: ({ log }) => log,
  legalCommands: () => [1],
  isCommandLegal: ({ cap }, _, bid) => Number.isInteger(bid) && bid <= cap,
  resolveTurn(state, intents) {
    const bids = intents.map(({ command }) => command);
    if (bids.includes(POISON)) throw new Error('poisoned');
    if (bids.filter((bid) => bid === 3).length > 1) throw new Error('a clash');
    return { ...state, cap: POISON, log: [...state.log, bids.join('')] };
  },
  legalInterrupts: ({ playing }, seat) => (playing.includes(seat) ? ['resign', 'lower', 'wave'] : ['wave']),
  resolveInterrupt(state, { participantId, command }) {
    if (command === 'resign') state.playing = state.playing.filter((seat) => seat !== participantId);
    if (command === 'lower') state.cap = 1;
    state.log.push(`${participantId} ${command}`);
    return state;
  },
};

/** A session in play. `send` addresses the open revision. */
export function sit(game = council) {
  const table = { session: startSession(game, { sessionId: 's', seed: 1 }), turns: [] };
  let sent = 0;
  table.read = (seat) => readSession(game, table.session, seat);
  table.status = (seat) => table.read(seat).extensions.session;
  table.compose = (seat, command) => createSubmission(table.read(seat), seat, `id${sent++}`, command);
  const keep = (outcome) => {
    table.session = outcome.session;
    if (outcome.turn) table.turns.push(outcome.turn);
    return outcome;
  };
  table.submit = (submission) => keep(submitToSession(game, table.session, submission));
  table.amend = (fields, rules = game) => {
    const outcome = keep(amendSession(rules, table.session, { ...table.session.state, ...fields }));
    game = rules;
    return outcome;
  };
  table.send = (seat, command) => table.submit(table.compose(seat, command));
  table.replay = () => createReplay(table.session, table.turns);
  return table;
}
