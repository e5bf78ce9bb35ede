import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { createHost, GameRegistry, memoryStore, postgresStore, type SessionStore } from 'quiesce';
import type { Row, Suite } from '../harness/suite.js';
import { describeLoad, playFor, type Table } from '../hosting/load.js';
import { onPostgres } from '../hosting/postgres.js';
import { type Setup, skirmish } from '../sessions/skirmish.js';

const workloads: [name: string, sessions: number, setup: Setup][] = [
  ['2 seats', 1, { seats: 2, scenery: 0 }],
  ['2 seats', 50, { seats: 2, scenery: 0 }],
  ['100 seats', 1, { seats: 100, scenery: 0 }],
  ['100 kB state', 1, { seats: 2, scenery: 3100 }],
];

async function measure(name: string, store: SessionStore): Promise<Row[]> {
  const registry = new GameRegistry();
  registry.register(skirmish);
  const host = createHost({ registry, store });
  async function createTable(config: Setup): Promise<Table> {
    const { sessionId, seats } = await host.create({ game: skirmish.id, version: skirmish.version, config });
    return seats.map((seat) => host.seat(sessionId, seat));
  }

  const rows = [];
  for (const [game, sessions, setup] of workloads) {
    const tables = await Promise.all(Array.from({ length: sessions }, () => createTable(setup)));
    await playFor(500, tables);
    rows.push({ store: name, game, sessions, ...describeLoad(await playFor(1500, tables)) });
  }
  return rows;
}

async function report(): Promise<Row[][]> {
  const rows = await measure('memory', memoryStore());
  const pglite = await PGlite.create();
  rows.push(...(await measure('PGlite, in memory', postgresStore(pglite))));
  await pglite.close();
  const durable = await onPostgres(async (postgres) => {
    const pool = new pg.Pool({ connectionString: await postgres.createDatabase() });
    return measure('PostgreSQL', postgresStore(pool)).finally(() => pool.end());
  });
  return [[...rows, ...durable]];
}

export default { title: 'The host on each store', report } satisfies Suite;
