import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import {
  createHost,
  createSocketHandler,
  GameRegistry,
  type SessionResult,
  socketTransport,
  TurnClient,
} from 'quiesce';
import { type PerMessageDeflateOptions, WebSocket, WebSocketServer } from 'ws';
import type { Row, Suite } from '../harness/suite.js';
import { formatRatio, formatTime } from '../harness/table.js';
import { cards, type Deal, SEATS } from '../hosting/cards.js';

interface Side {
  name: string;
  hasDeltas: boolean;
  perMessageDeflate: PerMessageDeflateOptions | false;
}

/** Of the bytes that the server wrote, and the processor time of both ends in milliseconds. */
interface Cost {
  firstBytes: number;
  moveBytes: number;
  moveTime: number;
}

/** The first is what the others are compared with. */
const SIDES: Side[] = [
  { name: 'whole', hasDeltas: false, perMessageDeflate: false },
  { name: 'deltas', hasDeltas: true, perMessageDeflate: false },
  {
    name: 'deltas, deflated over 8 kB',
    hasDeltas: true,
    perMessageDeflate: { serverNoContextTakeover: true, threshold: 8192 },
  },
];

const DEALS: [name: string, deal: Deal, moves: number][] = [
  ['1 kB', { cards: 4, redeals: true }, 400],
  ['4 kB', { cards: 24, redeals: false }, 400],
  ['30 kB', { cards: 232, redeals: false }, 100],
  ['240 kB', { cards: 1900, redeals: false }, 20],
  ['240 kB, all new', { cards: 1900, redeals: true }, 20],
];

const ROUNDS = 3;

async function play({ hasDeltas, perMessageDeflate }: Side, config: Deal, moves: number): Promise<Cost> {
  const registry = new GameRegistry();
  registry.register(cards);
  const host = createHost({ registry });
  const { sessionId } = await host.create({ game: cards.id, version: cards.version, config });
  const accept = createSocketHandler(host, { authenticate: ({ headers }) => headers.get('authorization')?.at(-1) });
  const lines: Socket[] = [];
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, perMessageDeflate });
  server.on('connection', (socket, request) => {
    lines.push(request.socket);
    const { message, close } = accept(socket, request);
    socket.on('message', (data: Buffer) => message(data.toString().replace(hasDeltas ? '' : ',"delta":true', '')));
    socket.on('close', close);
  });
  await once(server, 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const written = (): number => lines.reduce((sum, line) => sum + line.bytesWritten, 0);

  const clients = SEATS.map(
    (seat) => new TurnClient(socketTransport({ baseUrl, sessionId, participantId: seat, token: seat, WebSocket })),
  );
  const watches = clients.map((client) => client.watch());
  const nextViews = (): Promise<SessionResult[]> =>
    Promise.all(watches.map(async (watch) => (await watch.next()).value!));
  let views = await nextViews();
  const [firstBytes, start] = [written(), process.cpuUsage()];
  for (let move = 0; move < moves; move++) {
    const mover = move % SEATS.length;
    // The mover is watching too, as on a page.
    [views] = await Promise.all([nextViews(), clients[mover]!.submit(0, views[mover]!)]);
  }
  const { user, system } = process.cpuUsage(start);
  const moveBytes = (written() - firstBytes) / moves;
  for (const watch of watches) await watch.return();
  for (const socket of server.clients) socket.terminate();
  server.close();
  return { firstBytes: firstBytes / SEATS.length, moveBytes, moveTime: (user + system) / 1000 / moves };
}

export default {
  title: 'Four seats watch a game of cards over sockets: bytes from the server, and processor time at both ends',
  async report() {
    const rows: Row[] = [];
    for (const [view, deal, moves] of DEALS) {
      const best: Cost[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, side] of SIDES.entries()) {
          const cost = await play(side, deal, moves);
          if (round === 0 || cost.moveTime < best[index]!.moveTime) best[index] = cost;
        }
      }
      rows.push(
        ...best.map(({ firstBytes, moveBytes, moveTime }, index) => ({
          view,
          sent: SIDES[index]!.name,
          'bytes, first view': Math.round(firstBytes),
          'bytes a move, all seats': Math.round(moveBytes),
          'CPU a move': formatTime(moveTime),
          'of whole': formatRatio(moveTime / best[0]!.moveTime),
        })),
      );
    }
    return [rows];
  },
} satisfies Suite;
