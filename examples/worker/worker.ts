/**
 * The duel on Cloudflare Workers, with one Durable Object for each session. Bind the class `Table`, with SQLite storage,
 * as `TABLES`. `POST /v1/sessions` starts a game, and gives its id and each seat's token.
 */
import { createHandler, createHost, createSocketHandler, GameRegistry, type Host } from 'quiesce';
import { duel } from '../duel/game.js';
import type { Namespace, SocketPair, Storage } from './platform.js';
import { objectStore } from './store.js';

declare const WebSocketPair: SocketPair;

/** A path that the worker never passes on from outside. */
const CREATE = 'https://table/create';

const registry = new GameRegistry();
registry.register(duel);

export class Table {
  readonly #storage: Storage;
  readonly #host: Host;
  readonly #handler: ReturnType<typeof createHandler>;
  readonly #accept: ReturnType<typeof createSocketHandler>;

  constructor({ storage }: { storage: Storage }) {
    const authenticate = ({ headers }: Request): string | undefined =>
      storage.kv.get<Map<string | null, string>>('seats')?.get(headers.get('Authorization'));
    this.#storage = storage;
    // No other host writes to this storage, so there is nothing to poll it for.
    this.#host = createHost({ registry, store: objectStore(storage), sole: true });
    this.#handler = createHandler(this.#host, { authenticate });
    this.#accept = createSocketHandler(this.#host, { authenticate });
  }

  async fetch(request: Request): Promise<Response> {
    if (request.url === CREATE) return this.#create(await request.text());
    return request.headers.get('Upgrade')?.toLowerCase() === 'websocket'
      ? this.#upgrade(request)
      : this.#handler(request);
  }

  async #create(sessionId: string): Promise<Response> {
    const { seats } = await this.#host.create({ game: duel.id, version: duel.version, sessionId });
    const tokens = Object.fromEntries(seats.map((seat) => [seat, crypto.randomUUID()]));
    this.#storage.kv.put('seats', new Map(seats.map((seat) => [`Bearer ${tokens[seat]}`, seat])));
    return Response.json({ sessionId, tokens }, { status: 201 });
  }

  /** Without hibernation, which would forget the waiting reads. */
  #upgrade(request: Request): Response {
    const { 0: webSocket, 1: socket } = new WebSocketPair();
    socket.accept();
    const { message, close } = this.#accept(socket, request);
    socket.addEventListener('message', ({ data }) => message(data));
    socket.addEventListener('close', close);
    socket.addEventListener('error', close);
    return new Response(null, { status: 101, webSocket } as ResponseInit);
  }
}

export default {
  async fetch(request: Request, { TABLES }: { TABLES: Namespace }): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (request.method === 'POST' && pathname === '/v1/sessions') {
      const sessionId = crypto.randomUUID();
      return TABLES.getByName(sessionId).fetch(new Request(CREATE, { method: 'POST', body: sessionId }));
    }
    const sessionId = /^\/v1\/sessions\/([\w-]+)\//.exec(pathname)?.[1];
    return sessionId === undefined ? new Response(null, { status: 404 }) : TABLES.getByName(sessionId).fetch(request);
  },
};
