/** The duel on Cloudflare Workers, with one Durable Object for each session. */
import { createHost, GameRegistry, type Host } from 'quiesce';
import { duel } from '../duel/game.js';
import type { Namespace, ObjectId, Storage } from './platform.js';
import { refuseLargeBody, serve } from './serve.js';
import { objectStore } from './store.js';

/** A path that the worker never passes on from outside. */
const CREATE = 'https://table/create';

const registry = new GameRegistry();
registry.register(duel);

export class Table {
  readonly #sessionId: string;
  readonly #storage: Storage;
  readonly #host: Host;
  readonly #serve: ReturnType<typeof serve>;

  constructor({ id, storage }: { id: ObjectId; storage: Storage }) {
    const authenticate = ({ headers }: Request): string | undefined =>
      storage.kv.get<Map<string | null, string>>('seats')?.get(headers.get('Authorization'));
    this.#sessionId = id.toString();
    this.#storage = storage;
    // No other host writes to this storage, so there is nothing to poll it for. An object that sleeps has no pulse.
    this.#host = createHost({ registry, store: objectStore(storage), sole: true, chargesOutages: true });
    this.#serve = serve(this.#host, { authenticate });
  }

  async fetch(request: Request): Promise<Response> {
    return request.url === CREATE ? this.#create() : this.#serve(request);
  }

  /** The store sets it for the deadline. */
  async alarm(): Promise<void> {
    await this.#host.expire(this.#sessionId);
  }

  async #create(): Promise<Response> {
    const { sessionId, seats } = await this.#host.create({
      game: duel.id,
      version: duel.version,
      sessionId: this.#sessionId,
    });
    const tokens = Object.fromEntries(seats.map((seat) => [seat, crypto.randomUUID()]));
    this.#storage.kv.put('seats', new Map(seats.map((seat) => [`Bearer ${tokens[seat]}`, seat])));
    return Response.json({ sessionId, tokens }, { status: 201 });
  }
}

/** Answers every call as an object answers a bad token, so that a client stops trying. */
const serveStranger = serve(createHost({ registry }), { authenticate: () => undefined });

/** A socket's token comes only once it is open. But an id is signed by its namespace, so a made-up one makes no object. */
function findId(tables: Namespace, pathname: string): ObjectId | undefined {
  try {
    return tables.idFromString(/^\/v1\/sessions\/(\w+)\//.exec(pathname)?.[1] ?? '');
  } catch {
    return undefined;
  }
}

export default {
  async fetch(request: Request, { TABLES }: { TABLES: Namespace }): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (request.method === 'POST' && pathname === '/v1/sessions') {
      return TABLES.get(TABLES.newUniqueId()).fetch(new Request(CREATE));
    }
    const id = findId(TABLES, pathname);
    return id === undefined ? serveStranger(request) : (refuseLargeBody(request) ?? TABLES.get(id).fetch(request));
  },
};
