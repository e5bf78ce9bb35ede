/**
 * The skirmish in boardgame.io at its fastest: the bare reducer, production mode, no undo, no views, one endless turn
 * in which both players stay active, and moves that return a new state rather than go through an Immer proxy.
 */
import { createRequire } from 'node:module';
import type { Game, State } from 'boardgame.io';
import { fight, type Fighter, isOrder, type Order, orderFor, setUp, type Skirmish } from './skirmish.js';

interface Table {
  skirmish: Skirmish;
  firstOrder: Order | null;
}

export function throughPeer(): () => Fighter | undefined {
  const require = createRequire(import.meta.url);
  const { ActivePlayers, INVALID_MOVE } = require('boardgame.io/core') as typeof import('boardgame.io/core');
  const internal = require('boardgame.io/internal') as typeof import('boardgame.io/internal');
  const { original } = require('immer') as typeof import('immer');

  const rules: Game<Table> = {
    disableUndo: true,
    setup: () => ({ skirmish: setUp({ seats: 2, scenery: 0 }), firstOrder: null }),
    turn: { activePlayers: ActivePlayers.ALL },
    moves: {
      order({ G }, order: Order) {
        if (!isOrder(order)) return INVALID_MOVE;
        const { skirmish, firstOrder } = original(G) as Table;
        if (firstOrder === null) return { skirmish, firstOrder: order };
        const fighters = { p0: { ...skirmish.fighters.p0! }, p1: { ...skirmish.fighters.p1! } };
        const orders = [firstOrder, order].map((command, seat) => ({ participantId: `p${seat}`, command }));
        return { skirmish: fight({ ...skirmish, fighters }, orders), firstOrder: null };
      },
    },
  };
  const game = internal.ProcessGameConfig(rules);
  const reduce = internal.CreateGameReducer({ game });
  let state = internal.InitializeGame({ game, numPlayers: 2 }) as State<Table>;
  return () => {
    const { round } = state.G.skirmish;
    for (const seat of [0, 1]) {
      const payload = { type: 'order', args: [orderFor(round, seat)], playerID: String(seat), credentials: '' };
      state = reduce(state, { type: 'MAKE_MOVE', payload }) as State<Table>;
    }
    return state.G.skirmish.fighters.p1;
  };
}
