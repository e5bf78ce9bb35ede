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
import { play, watch } from '../hosting/simulation/player.js';
import { startPostgres } from './support/postgres.js';
import { compileServer, createSession, startServer } from './support/server.js';

const SESSIONS = 50;
const ROUNDS = 20;
/** Counted in answers, not in time, so that a fast machine sees as many kills as a slow one. */
const SUBMISSIONS_BETWEEN_KILLS = 60;

const random = createRandom(Number(process.env.SEED ?? 1));

/** Every so often moves or stops the open turn's clock. Resolves to the revisions that can then no longer expire. */
async function moveDeadlines(operator, sessionId) {
  const spared = new Set();
  for (let tried = -1; ;) {
    await sleep(randomInt(random, 0, 4000));
    // The operator's connections are dropped too.
    const view = await operator
      .seat(sessionId, 'watcher')
      .read()
      .catch(() => {});
    if (view?.extensions.session.over) return spared;
    if (view === undefined || view.revision === tried) continue;
    tried = view.revision;
    const at = randomPick(random, [0, null, Date.now() + 600_000]);
    if ((await operator.setDeadline(sessionId, at, tried).catch(() => false)) && at !== 0) spared.add(tried);
  }
}

/** Two servers on one database. `crash` kills one of them, or both, and starts them again on the same ports. */
async function startCluster(DATABASE_URL) {
  const entry = await compileServer('test/e2e/support/auction-server.ts');
  const ports = [await getPort(), await getPort()];
  const start = (index) => startServer(entry, { DATABASE_URL, PORT: `${ports[index]}`, TURN_TIMEOUT_MS: '5000' });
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
  const operator = createHost({ registry, store: postgresStore(pool), onError() {} });

  const seen = { kills: 0, answered: 0, cutOff: 0, waitsCutOff: 0 };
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
      if (error.cause?.code !== 'ECONNREFUSED') {
        if (isSubmission) seen.cutOff++;
        if (path.includes('after=')) seen.waitsCutOff++;
      }
      throw error;
    }
  }

  const tables = await Promise.all(
    Array.from({ length: SESSIONS }, (_, index) => {
      const order = orderOf(styles[index % styles.length], 2 + (index % 2), ROUNDS);
      const config = index < SESSIONS / 2 ? { order, turnMs: 4000 } : { order };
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
  const games = await Promise.all(
    tables.map(async ({ sessionId, extensions }) => {
      const ledger = new Ledger();
      const people = Object.entries(extensions.tokens).flatMap(([seat, token]) => {
        const transport = httpTransport({ baseUrl: '', sessionId, participantId: seat, token, fetch: balance });
        const client = new TurnClient(ledger.overhear(transport), { retries: 2, pollMs: 200 });
        const person = { seat, ledger, random, think, onJam: onJam(sessionId), isLoss };
        return [
          seat !== 'watcher' && play(client, person),
          ['north', 'watcher'].includes(seat) && watch(client, person),
        ];
      });
      const [spared] = await Promise.all([moveDeadlines(operator, sessionId), ...people]);
      return { sessionId, ledger, spared };
    }),
  );
  await crashing;

  const records = [];
  for (const { sessionId, ledger, spared } of games) {
    const replay = await operator.replay(sessionId);
    ledger.check(replay);
    const expired = replay.turns.filter(({ revision, defaulted }) => defaulted && spared.has(revision));
    expect(expired, 'a deadline that was put off stays put off').toEqual([]);
    records.push(...replay.turns);
  }

  const count = (list, test) => list.filter(test).length;
  const ledgers = games.map(({ ledger }) => ledger);
  const happened = {
    acknowledged: count(
      ledgers.flatMap(({ bids }) => [...bids.values()]),
      ({ fate }) => fate === 'acknowledged',
    ),
    kills: seen.kills,
    submissionsCutOff: seen.cutOff,
    waitsCutOff: seen.waitsCutOff,
    interrupts: count(records, ({ interrupt }) => interrupt),
    poisoned: count(records, ({ dropped, interrupt }) => dropped && !interrupt),
    clocked: count(records, ({ intents }) => intents.some(({ timeLeftMs }) => timeLeftMs > 0)),
    expired: count(records, ({ defaulted }) => defaulted),
    putOff: games.reduce((sum, { spared }) => sum + spared.size, 0),
    fromHistory: count(
      ledgers.flatMap(({ watches }) => watches.flatMap(({ views }) => views)),
      (view) => !view.extensions.session.stamp,
    ),
  };
  console.log(happened);
  expect(happened.acknowledged).toBeGreaterThan((SESSIONS * ROUNDS) / 2);
  expect(
    Object.entries(happened).filter(([, times]) => times < 10),
    'what the run hardly tried',
  ).toEqual([]);
});
