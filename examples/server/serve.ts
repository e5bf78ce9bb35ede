import { serve } from '@hono/node-server';
import { z } from 'zod';
import { type AppOptions, createApp } from './app.js';
import { connectToPostgres } from './database.js';
import { openEmbedded } from './embedded.js';

const Settings = z.object({
  // Not HOST, which some shells and conda set to a name of their own.
  LISTEN_HOST: z.string().default('127.0.0.1'),
  PORT: z.coerce.number().int().min(0).max(65_535).default(8787),
  DATABASE_URL: z.string().optional(),
  DATA_DIR: z.string().default('.data'),
  TURN_TIMEOUT_MS: z.coerce.number().int().positive().optional(),
});

/** Serves `games` as the environment says, until a signal stops the process. */
export async function serveGames(games: AppOptions['games'], addRoutes?: AppOptions['addRoutes']): Promise<void> {
  // An empty variable counts as unset; an empty LISTEN_HOST would otherwise listen on every interface.
  const settings = Settings.safeParse(Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)));
  if (!settings.success) fail(new Error(z.prettifyError(settings.error)));
  const { LISTEN_HOST, PORT, DATABASE_URL, DATA_DIR, TURN_TIMEOUT_MS } = settings.data;

  const db = DATABASE_URL ? connectToPostgres(DATABASE_URL) : await openEmbedded(DATA_DIR).catch(fail);
  const app = await createApp({ db, games, turnTimeoutMs: TURN_TIMEOUT_MS, addRoutes }).catch(fail);
  const server = serve({ fetch: app.fetch, hostname: LISTEN_HOST, port: PORT }, ({ address, family, port }) => {
    const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
    console.log(`Listening on ${url}, with sessions in ${DATABASE_URL ? 'PostgreSQL' : DATA_DIR}`);
  });
  server.on('error', fail);

  // Requests under way need no draining: a commit is atomic, and the client sends again.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void db.close().finally(() => process.exit()));
}

function fail(error: Error): never {
  // A refused connection to a name with several addresses has no message of its own.
  console.error('The server cannot start:', error.message || error);
  process.exit(1);
}
