/** What a running host costs on PostgreSQL, among many stored games. Times are by the wall clock unless they say so. */
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { createHost, GameRegistry, type Host, type ListOptions, postgresStore, type Queryable } from 'quiesce';
import type { Row, Suite } from '../harness/suite.js';
import { formatTime } from '../harness/table.js';
import { onPostgres } from '../hosting/postgres.js';
import { countOf, lobby, storeGames, TURN_MS } from '../hosting/stored-games.js';

const STORED = Number(process.env.GAMES ?? 200_000);
const OVERDUE = 10_000;
const IDLE_MS = 5000;
const OUTAGE_MS = 3 * 3_600_000;

const pages: [name: string, options: ListOptions][] = [
  ['every game', {}],
  ["a player's games", { seat: 'player-70' }],
  ["a player's turns", { awaiting: 'player-70' }],
  ['a player with no games', { seat: 'newcomer' }],
  ['the turns of a bot that sits in a seventh of all games', { awaiting: 'bot' }],
  ['running games on an old version', { game: lobby.id, version: '1', over: false }],
  ['running games, from the middle', { over: false, after: '8' }],
];

function hostOn(db: Queryable, aheadMs: number = 0): Host {
  const registry = new GameRegistry();
  for (const version of ['1', '2']) registry.register({ ...lobby, version });
  return createHost({ registry, store: postgresStore(db), now: () => Date.now() + aheadMs, chargesOutages: true });
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function whileRunning<Result>(hosts: readonly Host[], work: () => Promise<Result>): Promise<Result> {
  const stop = new AbortController();
  const runs = hosts.map((host) => host.run({ signal: stop.signal, onChange() {} }));
  return work().finally(() => (stop.abort(), Promise.all(runs)));
}

async function measurePages(host: Host): Promise<Row[]> {
  const rows = [];
  for (const [name, options] of pages) {
    const times = [];
    for (let round = 0; round < 15; round++) times.push(await time(() => host.list(options)));
    const median = formatTime(times.sort((a, b) => a - b)[times.length >> 1]!);
    rows.push({
      [`a page of list, among ${STORED} games`]: name,
      summaries: (await host.list(options)).length,
      median,
    });
  }
  return rows;
}

/** Once the host has made its first pass over the stored games. */
async function measureIdle(pool: pg.Pool, firstPassMs: number): Promise<string> {
  let [statements, waitedMs] = [0, 0];
  const query: Queryable['query'] = async (text, values) => {
    const start = performance.now();
    const result = await pool.query(text, values);
    [statements, waitedMs] = [statements + 1, waitedMs + performance.now() - start];
    return result;
  };
  return whileRunning([hostOn({ query })], async () => {
    await sleep(2 * firstPassMs + 1000);
    [statements, waitedMs] = [0, 0];
    const before = process.cpuUsage();
    await sleep(IDLE_MS);
    const { user, system } = process.cpuUsage(before);
    const share = (milliseconds: number): string => `${((100 * milliseconds) / IDLE_MS).toFixed(1)}%`;
    const rate = `${(1000 * statements) / IDLE_MS} statements a second`;
    return `${share((user + system) / 1000)} of a core; ${rate}, in flight ${share(waitedMs)} of the time`;
  });
}

async function measureStored(pool: pg.Pool): Promise<Row[][]> {
  await storeGames(pool, STORED, 10);
  const host = hostOn(pool);
  const sweepMs = await time(() => host.sweep());
  const idle = await measureIdle(pool, sweepMs);

  const [{ sessionId } = { sessionId: '' }] = await host.list({ awaiting: 'bot', limit: 1 });
  const restarted = hostOn(pool, OUTAGE_MS);
  const firstReadMs = await whileRunning([restarted], () => time(() => restarted.seat(sessionId, 'bot').read()));
  const figures = {
    'a sweep with nothing to do': formatTime(sweepMs),
    'an idle running host': idle,
    'from run to the first read, after three hours down': formatTime(firstReadMs),
  };
  const rows = Object.entries(figures).map(([name, figure]) => ({ [`among ${STORED} games`]: name, figure }));
  return [await measurePages(host), rows];
}

async function measureOverdue(pools: readonly pg.Pool[]): Promise<Row[]> {
  const pool = pools[0]!;
  const until = async (isLeft: string): Promise<void> => {
    while ((await countOf(pool, isLeft)) > 0) await sleep(100);
  };
  const figures: Record<string, number> = {};
  await storeGames(pool, OVERDUE, 1);
  await pool.query('TRUNCATE quiesce_summaries');
  figures['one host indexes them, where they have no summaries'] = await time(() => hostOn(pool).sweep());

  const hosts = pools.map((each) => hostOn(each, TURN_MS + 1000));
  figures['two hosts expire them, and call onChange'] = await whileRunning(hosts, () =>
    time(() => until('stamp = 1 OR notice_due IS NOT NULL')),
  );

  const later = pools.map((each) => hostOn(each, 3 * TURN_MS));
  figures['two hosts find that an outage has saved each from expiring'] = await whileRunning(later, () =>
    time(() => until(`deadline_due < ${Date.now() + 3.5 * TURN_MS}`)),
  );
  return Object.entries(figures).map(([name, took]) => ({
    [`${OVERDUE} running games`]: name,
    time: formatTime(took),
  }));
}

function report(): Promise<Row[][]> {
  const tables: Row[][] = [];
  return onPostgres(async (postgres) => {
    const [stored, overdue] = [await postgres.createDatabase(), await postgres.createDatabase()];
    const pools = [stored, overdue, overdue].map((connectionString) => new pg.Pool({ connectionString }));
    try {
      tables.push(...(await measureStored(pools[0]!)));
      return await measureOverdue(pools.slice(1));
    } finally {
      await Promise.all(pools.map((pool) => pool.end()));
    }
  }).then((rows) => [...tables, rows]);
}

export default { title: 'A running host on PostgreSQL', report } satisfies Suite;
