import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { createApp } from '../../examples/server/app.js';
import { connectToPostgres, type Sql } from '../../examples/server/database.js';
import type { Postgres } from '../../test/e2e/support/postgres.js';
import { compileServer, createSession, startServer } from '../../test/e2e/support/server.js';
import type { Row, Suite } from '../harness/suite.js';
import { describeLoad, playFor, type Table } from '../hosting/load.js';
import { onPostgres } from '../hosting/postgres.js';
import { caughtUp, hostedTable, overHttp, watchFor } from '../hosting/watched.js';
import { skirmish } from '../sessions/skirmish.js';

/** A table's seats go to different processes, so that each finds the session changed by the other. */
async function createTable(urls: readonly string[]): Promise<Table> {
  const { sessionId, extensions } = await createSession(urls[0]!, { config: { seats: 2, scenery: 0 } });
  return Object.entries(extensions.tokens).map(([participantId, token], index) =>
    overHttp({ baseUrl: urls[index % urls.length]!, sessionId, participantId, token }),
  );
}

async function throughput(postgres: Postgres, processes: number): Promise<Row[]> {
  const entry = await compileServer('bench/hosting/skirmish-server.ts');
  const DATABASE_URL = await postgres.createDatabase();
  const servers = await Promise.all(Array.from({ length: processes }, () => startServer(entry, { DATABASE_URL })));
  const urls = servers.map(({ url }) => url);
  const tables = await Promise.all(Array.from({ length: 50 }, () => createTable(urls)));
  await playFor(5000, tables);
  const rows = [];
  for (const sessions of [1, 10, 50]) {
    rows.push({ processes, sessions, ...describeLoad(await playFor(4000, tables.slice(0, sessions))) });
  }
  await Promise.all(servers.map((server) => server.stop('SIGTERM')));
  return rows;
}

async function roundTrips(postgres: Postgres): Promise<Row[]> {
  const pool = connectToPostgres(await postgres.createDatabase());
  let queries = 0;
  const db: Sql = { query: (statement, values) => (queries++, pool.query(statement, values)) };
  const app = await createApp({ db, games: [skirmish] });
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const rows: Row[] = [];
  async function count(name: string, act: () => Promise<number>): Promise<void> {
    queries = 0;
    const requests = await act();
    rows.push({ request: name, 'round trips to the database': Number((queries / requests).toFixed(2)) });
  }

  let table!: Table;
  const readAll = async (): Promise<number> => (await Promise.all(table.map((seat) => seat.read()))).length;
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await count('creating a session', async () => ((table = await createTable([url])), 1));
  await count('a token’s first read in a process', readAll);
  await count('a read', readAll);
  await count('a submission', async () => {
    const { latencies } = await playFor(300, [table]);
    queries--; // The read that it starts with.
    return latencies.length;
  });
  const watched = await hostedTable([url], overHttp);
  await caughtUp([watched]);
  await count('a submission, with both seats watching', async () => (await watchFor(1000, [watched])).latencies.length);
  watched.leave();
  (server as Server).close().closeAllConnections();
  await pool.close();
  return rows;
}

export default {
  title: 'The example server over HTTP, on PostgreSQL: a two-seat game',
  report: async () => [
    await onPostgres(async (postgres) => [...(await throughput(postgres, 1)), ...(await throughput(postgres, 2))]),
    await onPostgres(roundTrips),
  ],
} satisfies Suite;
