import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { createHost, GameRegistry, memoryStore, postgresStore, type SessionStore } from 'quiesce';
import type { Row, Suite } from '../harness/suite.js';
import { describeLoad, type Load, playFor, type Table } from '../hosting/load.js';
import { onPostgres } from '../hosting/postgres.js';
import { type Setup, skirmish } from '../sessions/skirmish.js';

const workloads: [name: string, sessions: number, setup: Setup][] = [
  ['2 seats', 1, { seats: 2, scenery: 0 }],
  ['2 seats', 50, { seats: 2, scenery: 0 }],
  ['100 seats', 1, { seats: 100, scenery: 0 }],
  ['100 kB state', 1, { seats: 2, scenery: 3100 }],
];

const ROUNDS = 5;
const ROUND_MS = 250;

async function createTables(store: SessionStore, count: number, config: Setup): Promise<Table[]> {
  const registry = new GameRegistry();
  registry.register(skirmish);
  const host = createHost({ registry, store });
  async function createTable(): Promise<Table> {
    const { sessionId, seats } = await host.create({ game: skirmish.id, version: skirmish.version, config });
    return seats.map((seat) => host.seat(sessionId, seat));
  }
  return Promise.all(Array.from({ length: count }, createTable));
}

function sum(loads: readonly Load[]): Load {
  return loads.reduce((total, load) => ({
    turns: total.turns + load.turns,
    seconds: total.seconds + load.seconds,
    latencies: total.latencies.concat(load.latencies),
  }));
}

/** Beside the same store with no summary in its commits, which is what release 0.2 wrote. The two take turns. */
async function measure(name: string, store: SessionStore): Promise<Row[]> {
  const bare: SessionStore = {
    ...store,
    commit: (id, version, text, turnText) => store.commit(id, version, text, turnText),
  };
  const rows = [];
  for (const [game, sessions, setup] of workloads) {
    const sides = [await createTables(store, sessions, setup), await createTables(bare, sessions, setup)];
    const loads: Load[][] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [side, tables] of sides.entries()) loads[side]!.push(await playFor(ROUND_MS, tables));
    }
    const [whole, plain] = loads.map((each) => sum(each.slice(1))) as [Load, Load];
    const share = whole.turns / whole.seconds / (plain.turns / plain.seconds);
    const comparison = { 'of the rate without summaries': `${Math.round(100 * share)}%` };
    rows.push({ store: name, game, sessions, ...describeLoad(whole), ...comparison });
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
