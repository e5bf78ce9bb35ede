/** The library's handlers serve the seats. What is left to an application is who may sit where, and creating sessions. */
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import {
  type AnyGame,
  createHandler,
  createHost,
  createSocketHandler,
  GameRegistry,
  type Host,
  postgresStore,
  SessionError,
  type SessionResult,
  type SessionStatus,
} from 'quiesce';
import { z } from 'zod';
import type { Sql } from './database.js';
import { openTokens } from './tokens.js';

const MAX_BODY_BYTES = 1024 * 1024;

// Other fields are dropped: a client that chose the seed would know the dice.
const NewSession = z.object({
  game: z.string().optional(),
  version: z.string().optional(),
  config: z.unknown().optional(),
});

/** The reply to `POST /v1/sessions`: the first seat's view, and every seat's token. */
export interface CreatedSession extends Omit<SessionResult, 'extensions'> {
  extensions: { session: SessionStatus; tokens: Record<string, string> };
}

export interface AppOptions {
  db: Sql;
  /** The first is the default game. Of a game's versions, the one listed first is the default. */
  games: readonly [AnyGame, ...AnyGame[]];
  turnTimeoutMs?: number | undefined;
  /** Adds routes of your own, such as a page. They are tried before those of the protocol. */
  addRoutes?: ((app: Hono, host: Host) => void | Promise<void>) | undefined;
}

export interface App {
  host: Host;
  fetch: Hono['fetch'];
  acceptSocket: ReturnType<typeof createSocketHandler>;
}

export async function createApp({ db, games, turnTimeoutMs, addRoutes }: AppOptions): Promise<App> {
  const registry = new GameRegistry();
  for (const game of games) registry.register(game);
  const store = postgresStore(db);
  await store.load(''); // Creates the store's tables, which the tokens refer to.
  const tokens = await openTokens(db);
  const host = createHost({ registry, store, turnTimeoutMs });

  async function authenticate(request: Request, sessionId: string): Promise<string | undefined> {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.get('Authorization') ?? '')?.[1];
    const grant = token === undefined ? undefined : await tokens.find(token);
    if (grant && grant.sessionId !== sessionId)
      throw new SessionError('forbidden', 'this token is for another session');
    return grant?.participantId;
  }

  async function createSession(context: Context): Promise<Response> {
    const body = NewSession.safeParse(parseJson((await context.req.text()) || '{}'));
    if (!body.success) return context.json({ error: z.prettifyError(body.error), code: 'bad_request' }, 400);
    const { game: id = games[0].id, version, config } = body.data;
    const game = games.find((each) => each.id === id && each.version === (version ?? each.version));
    if (game === undefined) {
      const error = `game and version must be one of ${JSON.stringify(registry.list())}`;
      return context.json({ error, code: 'unknown_game' }, 404);
    }
    // A crash between these two writes leaves a session that nobody was told of and no token opens.
    const { sessionId, seats } = await host.create({ game: id, version: game.version, config });
    const issued = await tokens.issue(sessionId, seats);
    const first = await host.seat(sessionId, seats[0]!).read();
    context.header('Cache-Control', 'no-store');
    const created: CreatedSession = { ...first, extensions: { ...first.extensions, tokens: issued } };
    return context.json(created as object, 201);
  }

  const handler = createHandler(host, { authenticate });
  const app = new Hono().onError(replyWithError);
  await addRoutes?.(app, host);
  app.post('/v1/sessions', bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }), createSession);
  app.all('*', (context) => handler(context.req.raw));
  return { host, fetch: app.fetch, acceptSocket: createSocketHandler(host, { authenticate }) };
}

/** Text that is not JSON stays text, which is no object either. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The rest of the body is not read, so the connection cannot carry another request. */
function refuseLargeBody(context: Context): Response {
  const error = `the body is over ${MAX_BODY_BYTES} bytes`;
  return context.json({ error, code: 'too_large' }, 413, { Connection: 'close' });
}

function replyWithError(error: Error, context: Context): Response {
  if (error instanceof SessionError && error.code === 'invalid_config') {
    // The game's own words say what to change, and a game that never started has no secrets.
    const { message } = error.cause instanceof Error ? error.cause : error;
    return context.json({ error: message, code: error.code }, 400);
  }
  console.error(error);
  return context.json({ error: 'the server failed; try again', code: 'internal' }, 500);
}
