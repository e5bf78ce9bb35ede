import type { Server } from 'node:http';
import { serve } from '@hono/node-server';
import type { Host, SessionSummary } from 'quiesce';
import { WebSocketServer } from 'ws';
import { z } from 'zod';
import { type App, type AppOptions, createApp } from './app.js';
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

/** Room for a body of 1 MiB and the head of its frame. `ws` would take 100 MiB. */
const MAX_FRAME_BYTES = 2 * 1024 * 1024;

export interface Extras extends Pick<AppOptions, 'addRoutes'> {
  /** For `host.run`. */
  onChange?: (summary: SessionSummary, host: Host) => unknown;
}

/** Serves `games` as the environment says, until a signal stops the process. */
export async function serveGames(games: AppOptions['games'], { addRoutes, onChange }: Extras = {}): Promise<void> {
  // An empty variable counts as unset; an empty LISTEN_HOST would otherwise listen on every interface.
  const settings = Settings.safeParse(Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)));
  if (!settings.success) fail(new Error(z.prettifyError(settings.error)));
  const { LISTEN_HOST, PORT, DATABASE_URL, DATA_DIR, TURN_TIMEOUT_MS } = settings.data;

  const db = DATABASE_URL ? connectToPostgres(DATABASE_URL) : await openEmbedded(DATA_DIR).catch(fail);
  const app = await createApp({ db, games, turnTimeoutMs: TURN_TIMEOUT_MS, addRoutes }).catch(fail);

  // Before it listens, or the first request would charge the awaited players for the time that the server was down.
  const { host } = app;
  const stopping = new AbortController();
  const running = host
    .run({ signal: stopping.signal, onChange: onChange && ((summary) => onChange(summary, host)) })
    .catch(fail);

  const server = serve({ fetch: app.fetch, hostname: LISTEN_HOST, port: PORT }, ({ address, family, port }) => {
    const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
    console.log(`Listening on ${url}, with sessions in ${DATABASE_URL ? 'PostgreSQL' : DATA_DIR}`);
  });
  serveSockets(server as Server, app);

  // Requests under way need no draining: a commit is atomic, and the client sends again.
  async function stop(): Promise<void> {
    stopping.abort();
    await running;
    await db.close();
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stop().finally(() => process.exit()));
}

function serveSockets(server: Server, { acceptSocket }: App): void {
  const sockets = new WebSocketServer({ server, maxPayload: MAX_FRAME_BYTES });
  // It passes on the errors of the HTTP server, such as a port that is taken.
  sockets.on('error', fail);
  sockets.on('connection', (socket, request) => {
    const { message, close } = acceptSocket(socket, request);
    socket.on('message', (data: Buffer) => message(data.toString()));
    // Without a listener for errors, one frame that is too large would end the process.
    socket.on('close', close).on('error', close);
  });
}

function fail(error: Error): never {
  // A refused connection to a name with several addresses has no message of its own.
  console.error('The server cannot start:', error.message || error);
  process.exit(1);
}
