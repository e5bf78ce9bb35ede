/** The protocol's three routes. A bearer token decides the seat, and the host does the rest. */
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import {
  type AnyGame,
  assertJsonValue,
  type CommandSubmission,
  createHost,
  GameRegistry,
  type HostedSeat,
  postgresStore,
  type Queryable,
} from 'quiesce';
import { z } from 'zod';
import { replyWithError, RequestError } from './errors.js';
import { openTokens } from './tokens.js';

const MAX_BODY_BYTES = 1024 * 1024;

// Other fields are dropped: a client that chose the seed would know the dice.
const NewSession = z.object({
  game: z.string().optional(),
  version: z.string().optional(),
  config: z.unknown().optional(),
});

export interface AppOptions {
  db: Queryable;
  /** The first is the default game. Of a game's versions, the one listed first is the default. */
  games: readonly [AnyGame, ...AnyGame[]];
  turnTimeoutMs?: number | undefined;
}

export async function createApp({ db, games, turnTimeoutMs }: AppOptions): Promise<Hono> {
  const registry = new GameRegistry();
  for (const game of games) registry.register(game);
  const store = postgresStore(db);
  await store.load(''); // Creates the store's tables, which the tokens refer to.
  const tokens = await openTokens(db);
  const host = createHost({ registry, store, turnTimeoutMs });

  async function authenticate(context: Context): Promise<HostedSeat> {
    const token = /^Bearer +(\S+)$/i.exec(context.req.header('Authorization') ?? '')?.[1];
    const grant = token && (await tokens.find(token));
    if (!grant) throw new RequestError('unauthorized', 'send a seat\'s token as "Authorization: Bearer <token>"');
    if (grant.sessionId !== context.req.param('id')) {
      throw new RequestError('forbidden', 'this token is for another session');
    }
    return host.seat(grant.sessionId, grant.participantId);
  }

  function findGame(id: string = games[0].id, version?: string): AnyGame {
    const game = games.find((each) => each.id === id && each.version === (version ?? each.version));
    if (game) return game;
    throw new RequestError('unknown_game', `game and version must be one of ${JSON.stringify(registry.list())}`);
  }

  const app = new Hono();
  app.onError(replyWithError);
  app.notFound((context) => replyWithError(new RequestError('not_found', 'there is no such route'), context));
  app.use((context, next) => {
    context.header('Cache-Control', 'no-store');
    return next();
  });
  app.post('*', bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }));

  app.post('/v1/sessions', async (context) => {
    const body = NewSession.safeParse(await readJson(context));
    if (!body.success) throw new RequestError('bad_request', z.prettifyError(body.error));
    const { config } = body.data;
    const game = findGame(body.data.game, body.data.version);
    checkConfig(game, config);
    // A crash between these two writes leaves a session that nobody was told of and no token opens.
    const { sessionId, seats } = await host.create({ game: game.id, version: game.version, config });
    const issued = await tokens.issue(sessionId, seats);
    const first = await host.seat(sessionId, seats[0]!).read();
    return context.json({ ...first, extensions: { ...first.extensions, tokens: issued } } as object, 201);
  });

  app.get('/v1/sessions/:id/turn', async (context) => {
    const seat = await authenticate(context);
    return context.json((await seat.read()) as object);
  });

  app.post('/v1/sessions/:id/actions', async (context) => {
    const seat = await authenticate(context);
    const result = await seat.submit((await readJson(context)) as CommandSubmission);
    return context.json(result as object, result.kind === 'pending' ? 202 : 200);
  });

  return app;
}

function refuseLargeBody(): never {
  throw new RequestError('too_large', `the body is over ${MAX_BODY_BYTES} bytes`);
}

/** No body at all reads as `{}`. */
async function readJson(context: Context): Promise<unknown> {
  const text = await context.req.text();
  try {
    return JSON.parse(text || '{}');
  } catch (error) {
    throw new RequestError('bad_request', `the body is not JSON: ${(error as Error).message}`);
  }
}

/** A trial start tells the client's mistake from the server's, which `host.create` would throw alike. */
function checkConfig(game: AnyGame, config: unknown): void {
  try {
    if (config !== undefined) assertJsonValue(config, 'config');
    game.create(structuredClone(config), 0);
  } catch (error) {
    throw new RequestError('invalid_config', error instanceof Error ? error.message : 'the game refuses this config');
  }
}
