import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { createHost, GameRegistry, postgresStore, TurnClient } from 'quiesce';
import type { Row, Suite } from '../harness/suite.js';
import { onPostgres } from '../hosting/postgres.js';
import { skirmish } from '../sessions/skirmish.js';

const WATCHERS = 2000;
/** Longer than a client's wait, so that every watcher renews its own once. */
const MEASURED_MS = 26_000;

async function measure(connectionString: string, seats: number): Promise<Row> {
  const pool = new pg.Pool({ connectionString });
  let queries = 0;
  const registry = new GameRegistry();
  registry.register(skirmish);
  const store = postgresStore({ query: (text, values) => (queries++, pool.query(text, values)) });
  const host = createHost({ registry, store });

  const stops: AbortController[] = [];
  async function sitDown(): Promise<void> {
    const config = { seats: 2, scenery: 0 };
    const created = await host.create({ game: skirmish.id, version: skirmish.version, config });
    for (const seat of created.seats.slice(0, seats)) {
      const stop = new AbortController();
      const views = new TurnClient(host.seat(created.sessionId, seat)).watch({ signal: stop.signal });
      await views.next();
      views.next().catch((error: unknown) => {
        if (!stop.signal.aborted) throw error;
      });
      stops.push(stop);
    }
  }
  await Promise.all(Array.from({ length: WATCHERS / seats }, sitDown));
  await sleep(1500);

  const databaseMs = async (): Promise<number> => {
    const sql = 'SELECT active_time FROM pg_stat_database WHERE datname = current_database()';
    return (await pool.query<{ active_time: number }>(sql)).rows[0]!.active_time;
  };
  const before = { queries, databaseMs: await databaseMs(), cpu: process.cpuUsage() };
  await sleep(MEASURED_MS);
  const { user, system } = process.cpuUsage(before.cpu);
  const share = (milliseconds: number): string => `${((100 * milliseconds) / MEASURED_MS).toFixed(1)}%`;
  const row = {
    'idle watchers': WATCHERS,
    sessions: WATCHERS / seats,
    'queries a second': Number(((queries - before.queries) / (MEASURED_MS / 1000)).toFixed(1)),
    'of a core, host and clients': share((user + system) / 1000),
    'PostgreSQL busy': share((await databaseMs()) - before.databaseMs),
  };
  for (const stop of stops) stop.abort();
  await pool.end();
  return row;
}

async function report(): Promise<Row[][]> {
  return [
    await onPostgres(async (postgres) => [
      await measure(await postgres.createDatabase(), 2),
      await measure(await postgres.createDatabase(), 1),
    ]),
  ];
}

export default { title: 'Idle watchers on PostgreSQL, in the process of their host', report } satisfies Suite;
