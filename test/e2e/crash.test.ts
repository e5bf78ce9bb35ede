import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import pg from 'pg';
import {
  createHost,
  createRandom,
  GameRegistry,
  httpTransport,
  postgresStore,
  randomInt,
  randomPick,
  TurnClient,
} from 'quiesce';
import { expect, it, onTestFinished } from 'vitest';
import { auction, orderOf, styles } from '../hosting/simulation/auction.js';
import { Ledger } from '../hosting/simulation/ledger.js';
import { play } from '../hosting/simulation/player.js';
import { startPostgres } from './support/postgres.js';
import { compileServer, createSession, startServer } from './support/server.js';

const SESSIONS = 50;
const ROUNDS = 20;
/** Counted in answers, not in time, so that a fast machine sees as many kills as a slow one. */
const SUBMISSIONS_BETWEEN_KILLS = 60;

const random = createRandom(Number(process.env.SEED ?? 1));

/** Two servers on one database. `crash` kills one of them, or both, and starts them again on the same ports. */
async function startCluster(DATABASE_URL) {
  const entry = await compileServer('test/e2e/support/auction-server.ts');
  const ports = [await getPort(), await getPort()];
  const start = (index) => startServer(entry, { DATABASE_URL, PORT: `${ports[index]}`, TURN_TIMEOUT_MS: '2000' });
  const servers = await Promise.all([start(0), start(1)]);
  const crash = (victims) =>
    Promise.all(
      victims.map(async (index) => {
        expect(await servers[index].stop('SIGKILL'), 'the server ran until it was killed').toBeUndefined();
        servers[index] = await start(index);
      }),
    );
  return {
    urls: servers.map(({ url }) => url),
    crash,
    stop: () => Promise.all(servers.map((server) => server.stop('SIGKILL'))),
  };
}

it('loses nothing in 50 games while both servers are killed again and again', { timeout: 300_000 }, async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const connectionString = await postgres.createDatabase();
  const cluster = await startCluster(connectionString);
  onTestFinished(cluster.stop);
  const pool = new pg.Pool({ connectionString, max: 2 }).on('error', () => {});
  onTestFinished(() => pool.end());
  const registry = new GameRegistry();
  registry.register(auction);
  const operator = createHost({ registry, store: postgresStore(pool) });

  const seen = { kills: 0, answered: 0, cutOff: 0 };
  let crashing;
  async function crash() {
    const victims = randomPick(random, [[0], [1], [0], [1], [0, 1]]);
    seen.answered = 0;
    await cluster.crash(victims);
    seen.kills += victims.length;
    if (seen.kills % 4 === 0) await postgres.dropConnections();
    crashing = undefined;
  }
  async function balance(path, init) {
    const isSubmission = init.method === 'POST';
    try {
      const response = await fetch(randomPick(random, cluster.urls) + path, init);
      if (isSubmission && ++seen.answered >= SUBMISSIONS_BETWEEN_KILLS) crashing ??= crash();
      return response;
    } catch (error) {
      if (isSubmission && error.cause?.code !== 'ECONNREFUSED') seen.cutOff++;
      throw error;
    }
  }

  const tables = await Promise.all(
    Array.from({ length: SESSIONS }, (_, index) => {
      const config = { order: orderOf(styles[index % styles.length], 2 + (index % 2), ROUNDS) };
      return createSession(cluster.urls[index % 2], { config });
    }),
  );
  async function think() {
    if (seen.answered >= SUBMISSIONS_BETWEEN_KILLS) await crashing;
    await sleep(randomInt(random, 0, 50));
  }
  const onJam = (sessionId) => (revision) => operator.voidTurn(sessionId, revision).catch(() => {});
  const isLoss = ({ message, name, code }) =>
    ['fetch failed', 'terminated'].includes(message) || name === 'TimeoutError' || code === 'internal';
  const ledgers = await Promise.all(
    tables.map(async ({ sessionId, extensions }) => {
      const ledger = new Ledger();
      const players = Object.entries(extensions.tokens).map(([seat, token]) => {
        const transport = httpTransport({ baseUrl: '', sessionId, participantId: seat, token, fetch: balance });
        const client = new TurnClient(ledger.overhear(transport), {
          retries: 2,
          pollMs: seat === 'watcher' ? 3000 : 200,
        });
        return play(client, { seat, ledger, random, think, onJam: onJam(sessionId), isLoss });
      });
      await Promise.all(players);
      return ledger;
    }),
  );
  await crashing;

  for (const [index, { sessionId }] of tables.entries()) ledgers[index].check(await operator.replay(sessionId));
  const acknowledged = ledgers.flatMap(({ bids }) => [...bids.values()]).filter(({ fate }) => fate === 'acknowledged');
  console.log(`${acknowledged.length} commands acknowledged, ${seen.kills} kills, ${seen.cutOff} submissions cut off`);
  expect(acknowledged.length).toBeGreaterThan(SESSIONS * ROUNDS);
  expect(seen.kills).toBeGreaterThanOrEqual(10);
  expect(seen.cutOff).toBeGreaterThanOrEqual(10);
});
