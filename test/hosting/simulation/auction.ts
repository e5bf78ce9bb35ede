/**
 * A game made to expose a host: every bid carries a secret that no other has, and the state depends on each one, in
 * order. `config.order` lists who bids in each round.
 */
export const JAM = 13;

export const auction = {
  id: 'auction',
  version: '1',
  create: ({ order }) => ({ order, round: 0, total: 0, revealed: [] }),
  seats: ({ order }) => [...new Set(order.flat()), 'watcher'],
  participants: ({ order, round }) => order[round] ?? [],
  observe: ({ round, total, revealed }) => ({ round, total, revealed }),
  legalCommands: () => [{ bid: 0 }],
  isCommandLegal: (_, __, { bid }) => bid >= 0,
  resolveTurn(state, intents) {
    state.round++;
    state.revealed = intents.map(({ command }) => command.secret ?? null);
    for (const { command } of intents) state.total = (state.total * 31 + command.bid) % 1_000_003;
    // After the changes, so that a host that kept a half-played state would show it.
    if (intents.some(({ command }) => command.bid === JAM)) throw new Error(`jammed by ${state.revealed}`);
    return state;
  },
  defaultCommand: () => ({ bid: 0 }),
};

export const styles = ['simultaneous', 'alternating', 'mixed'];

export function orderOf(style, seatCount, rounds) {
  const seats = ['north', 'east', 'south', 'west'].slice(0, seatCount);
  return Array.from({ length: rounds }, (_, round) =>
    style === 'simultaneous' || (style === 'mixed' && round % 3 === 0) ? seats : [seats[round % seatCount]],
  );
}
