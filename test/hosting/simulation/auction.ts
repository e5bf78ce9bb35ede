import { GameRegistry } from 'quiesce';

/**
 * A game made to expose a host: every bid carries a secret that no other has, and the state depends on each one, in
 * order, and on the time that it had left. `config.order` lists who bids in each round, and `config.turnMs` gives the
 * game a clock of its own. Out of turn, a seat may wave, cap this round's bids, or fold and sit the round out.
 */

/** A bid that is accepted, and then breaks its turn. */
export const JAM = 13;
/** Two of these break a turn together, with nobody at fault. */
export const CLASH = 7;
export const CAP = 4;

const mix = (state, number) => (state.total = (state.total * 31 + Math.round(number)) % 1_000_003);

export const auction = {
  id: 'auction',
  version: '1',
  create: ({ order, turnMs }) => ({ order, turnMs, round: 0, total: 0, revealed: [], isCapped: false }),
  seats: ({ order }) => [...new Set(order.flat()), 'watcher'],
  participants: ({ order, round }) => order[round] ?? [],
  observe: ({ round, total, revealed }, seat) => ({ seat, round, total, revealed }),
  legalCommands: () => [{ bid: 0 }],
  isCommandLegal: ({ isCapped }, _, { bid }) => bid >= 0 && !(isCapped && bid > CAP),
  resolveTurn(state, intents) {
    state.round++;
    state.isCapped = false;
    state.revealed = intents.map(({ command }) => command.secret ?? null);
    for (const { command, timeLeftMs = 0 } of intents) mix(state, command.bid + timeLeftMs);
    // After the changes, so that a host that kept a half-played state would show it.
    const count = (bid) => intents.filter(({ command }) => command.bid === bid).length;
    if (count(JAM) > 0 || count(CLASH) > 1) throw new Error(`jammed by ${state.revealed}`);
    return state;
  },
  legalInterrupts({ order, round }, seat) {
    const canFold = order[round].length > 1 && order[round].includes(seat);
    return canFold ? ['wave', 'cap', 'fold'] : ['wave', 'cap'];
  },
  resolveInterrupt(state, { participantId, command, timeLeftMs = 0 }) {
    mix(state, command.length + timeLeftMs);
    if (command === 'cap') state.isCapped = true;
    if (command === 'fold')
      state.order[state.round] = state.order[state.round].filter((seat) => seat !== participantId);
    return state;
  },
  timeoutMs: ({ turnMs }) => turnMs,
  defaultCommand: () => ({ bid: 0 }),
};

/** Version 2 comes to other totals, so that a turn shows which rules played it. */
export function registryOf(game = auction) {
  const registry = new GameRegistry();
  registry.register(game);
  const resolveTurn = (state, intents) => game.resolveTurn({ ...state, total: state.total + 1 }, intents);
  registry.register({ ...game, version: '2', resolveTurn });
  return registry;
}

export const styles = ['simultaneous', 'alternating', 'mixed'];

export function orderOf(style, seatCount, rounds) {
  const seats = ['north', 'east', 'south', 'west'].slice(0, seatCount);
  return Array.from({ length: rounds }, (_, round) =>
    style === 'simultaneous' || (style === 'mixed' && round % 3 === 0) ? seats : [seats[round % seatCount]],
  );
}
