/** The skirmish on boardgame.io's own server and client: production mode, no undo, WebSockets from the start. */
import { createRequire } from 'node:module';
import type { Game } from 'boardgame.io';
import { fight, isOrder, type Order, setUp, type Skirmish } from '../sessions/skirmish.js';
import { type Join, WatchedTable } from './watched.js';

const require = createRequire(import.meta.url);
const { ActivePlayers, INVALID_MOVE } = require('boardgame.io/core') as typeof import('boardgame.io/core');

interface Table {
  skirmish: Skirmish;
  orders: { participantId: string; command: Order }[];
}

interface View {
  moves: number;
}

export const peerRules: Game<Table> = {
  name: 'skirmish',
  disableUndo: true,
  setup: () => ({ skirmish: setUp({ seats: 2, scenery: 0 }), orders: [] }),
  turn: { activePlayers: ActivePlayers.ALL },
  playerView: ({ G: { skirmish, orders }, playerID }) => ({
    moves: 2 * skirmish.round + orders.length,
    you: skirmish.fighters[`p${playerID}`],
  }),
  moves: {
    order: {
      // An order is secret until the turn resolves, as it is with us.
      client: false,
      redact: true,
      move({ G, playerID }, command: Order) {
        if (!isOrder(command)) return INVALID_MOVE;
        if (G.orders.push({ participantId: `p${playerID}`, command }) === 2) fight(G.skirmish, G.orders.splice(0));
        return undefined;
      },
    },
  },
};

export async function peerTable(server: string): Promise<WatchedTable> {
  const { Client, LobbyClient } = require('boardgame.io/client') as typeof import('boardgame.io/client');
  const { SocketIO } = require('boardgame.io/multiplayer') as typeof import('boardgame.io/multiplayer');
  const lobby = new LobbyClient({ server });
  const { matchID } = await lobby.createMatch('skirmish', { numPlayers: 2 });
  const joins: Join[] = [];
  for (const playerID of ['0', '1']) {
    const { playerCredentials } = await lobby.joinMatch('skirmish', matchID, { playerID, playerName: playerID });
    joins.push((onView) => {
      const multiplayer = SocketIO({ server, socketOpts: { transports: ['websocket'], forceNew: true } });
      const client = Client({
        game: peerRules,
        multiplayer,
        matchID,
        playerID,
        credentials: playerCredentials,
        debug: false,
      });
      client.subscribe((state) => state && onView((state.G as unknown as View).moves));
      client.start();
      return { play: (order) => client.moves.order!(order), leave: () => client.stop() };
    });
  }
  return new WatchedTable(joins);
}
