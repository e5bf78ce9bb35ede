import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import pg from 'pg';
import {
  createHost,
  createRandom,
  httpTransport,
  postgresStore,
  randomInt,
  randomPick,
  socketTransport,
  TurnClient,
} from 'quiesce';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { codeOf } from '../hosting/host/table.js';
import { orderOf, registryOf, styles } from '../hosting/simulation/auction.js';
import { Ledger } from '../hosting/simulation/ledger.js';
import { amend } from '../hosting/simulation/operator.js';
import { play, watch } from '../hosting/simulation/player.js';
import { startPostgres } from './support/postgres.js';
import { compileServer, createSession, startServer } from './support/server.js';

const SESSIONS = 50;
const ROUNDS = 20;
/** Counted in answers, not in time, so that a fast machine sees as many kills as a slow one. */
const SUBMISSIONS_BETWEEN_KILLS = 50;
const OUTAGE_MS = 6000;

const random = createRandom(Number(process.env.SEED ?? 1));

/** Every so often amends, or moves or stops the clock. Resolves to the revisions that can then no longer expire. */
async function operate(operator, sessionId, ledger) {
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
    if (randomInt(random, 1, 2) === 1) {
      await amend(() => operator, { sessionId, revision: tried, ledger, random, isLoss: () => true });
      continue;
    }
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
  const crash = (victims, downMs = 0) =>
    Promise.all(
      victims.map(async (index) => {
        expect(await servers[index].stop('SIGKILL'), 'the server ran until it was killed').toBeUndefined();
        await sleep(downMs);
        servers[index] = await start(index);
      }),
    );
  return {
    urls: servers.map(({ url }) => url),
    crash,
    stop: () => Promise.all(servers.map((server) => server.stop('SIGKILL'))),
  };
}

it('loses nothing in 50 games while both servers are killed again and again', { timeout: 600_000 }, async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const connectionString = await postgres.createDatabase();
  const cluster = await startCluster(connectionString);
  onTestFinished(cluster.stop);
  const pool = new pg.Pool({ connectionString, max: 2 }).on('error', () => {});
  onTestFinished(() => pool.end());
  await pool.query(`
    CREATE TABLE attempts (session_id text, number serial);
    CREATE TABLE noticed (session_id text, stamp integer)`);
  const operator = createHost({
    chargesOutages: true,
    registry: registryOf(),
    store: postgresStore(pool),
    onError() {},
  });

  const aside = (sessionId, turnMs) =>
    operator.create({ game: 'auction', version: '1', sessionId, config: { order: [['north']], turnMs } });
  await Promise.all([aside('abandoned', 1000), aside('slow', 3_600_000), aside('removed', 1000)]);
  await operator.remove('removed');

  const seen = { crashes: 0, kills: 0, answered: 0, cutOff: 0, waitsCutOff: 0 };
  let crashing;
  async function crash() {
    const isOutage = ++seen.crashes === 3;
    const victims = isOutage ? [0, 1] : randomPick(random, [[0], [1], [0], [1], [0, 1]]);
    seen.answered = 0;
    await cluster.crash(victims, isOutage ? OUTAGE_MS : 0);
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

  class BalancedSocket extends WebSocket {
    constructor(url) {
      super(randomPick(random, cluster.urls) + new URL(url).pathname);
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
  const awaitDeadline = async ({ extensions: { session } }) => {
    const leftMs = session.deadline - session.now;
    return leftMs < 5000 && randomInt(random, 1, 6) === 1 && sleep(leftMs, true);
  };
  const isLoss = ({ message, name, code, cause }) =>
    code === 'unconfirmed'
      ? isLoss(cause)
      : /^(fetch failed|terminated|the socket to)/.test(message) || name === 'TimeoutError' || code === 'internal';
  const games = await Promise.all(
    tables.map(async ({ sessionId, extensions }, index) => {
      const ledger = new Ledger();
      const people = Object.entries(extensions.tokens).flatMap(([seat, token]) => {
        const address = { sessionId, participantId: seat, token };
        const transport =
          index % 4 === 0
            ? socketTransport({ ...address, baseUrl: cluster.urls[0], WebSocket: BalancedSocket })
            : httpTransport({ ...address, baseUrl: '', fetch: balance });
        const client = new TurnClient(ledger.overhear(transport), { retries: 2, pollMs: 200 });
        const person = { seat, ledger, random, think, awaitDeadline, onJam: onJam(sessionId), isLoss };
        return [
          seat !== 'watcher' && play(client, person),
          ['north', 'watcher'].includes(seat) && watch(client, person),
        ];
      });
      const [spared] = await Promise.all([operate(operator, sessionId, ledger), ...people]);
      return { sessionId, ledger, spared };
    }),
  );
  await crashing;

  // A call that hung, or died with its server, is made again after thirty seconds.
  await vi.waitFor(
    async () => {
      const { rows } = await pool.query('SELECT session_id AS id, max(stamp) AS stamp FROM noticed GROUP BY 1');
      const finished = await operator.list({ over: true });
      expect(finished, 'a turn that nobody looks at expires').toHaveLength(SESSIONS + 1);
      expect(Object.fromEntries(rows.map(({ id, stamp }) => [id, stamp])), 'the last change is noticed').toEqual(
        Object.fromEntries(finished.map(({ sessionId, stamp }) => [sessionId, stamp])),
      );
    },
    { timeout: 120_000, interval: 500 },
  );
  const [slow] = await operator.list({ over: false });
  const { deadline, stamp } = (await operator.seat('slow', 'north').read()).extensions.session;
  const stored = JSON.parse((await postgresStore(pool).load('slow')).text);
  expect(slow.deadline, 'a summary has the deadline of a view').toBe(deadline);
  expect(deadline - stored.deadline, 'an outage counts against nobody').toBeGreaterThanOrEqual(OUTAGE_MS);
  expect([stamp, await codeOf(aside('removed'))]).toEqual([1, 'session_exists']);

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
    poisoned: count(records, ({ dropped, interrupt, amended }) => dropped && !interrupt && !amended),
    amended: count(records, ({ amended }) => amended),
    rewound: count(records, ({ amended }) => amended?.rewindTo !== undefined),
    draftsPlayed: count(records, ({ intents }) =>
      intents.some(({ command, timeLeftMs }) => command.secret && timeLeftMs === 0),
    ),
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
