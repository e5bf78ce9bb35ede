import type { Postgres } from '../../test/e2e/support/postgres.js';
import { compileServer, startServer } from '../../test/e2e/support/server.js';
import type { Row, Suite } from '../harness/suite.js';
import { describeLoad } from '../hosting/load.js';
import { onPostgres } from '../hosting/postgres.js';
import { hostedTable, overSockets, watchFor } from '../hosting/watched.js';

async function latency(postgres: Postgres, processes: number): Promise<Row[]> {
  const entry = await compileServer('bench/hosting/skirmish-server.ts');
  const DATABASE_URL = await postgres.createDatabase();
  const servers = await Promise.all(Array.from({ length: processes }, () => startServer(entry, { DATABASE_URL })));
  const urls = servers.map(({ url }) => url);
  const tables = await Promise.all(Array.from({ length: 50 }, () => hostedTable(urls, overSockets)));
  await watchFor(8000, tables, 200);
  const rows = [];
  for (const offered of [100, 200]) {
    const load = await watchFor(8000, tables, offered);
    rows.push({ processes, 'turns a second, offered': offered, ...describeLoad(load, 'move to watcher') });
  }
  for (const table of tables) table.leave();
  await Promise.all(servers.map((server) => server.stop('SIGTERM')));
  return rows;
}

export default {
  title:
    'From a submission to the other seat’s watch, over WebSockets on PostgreSQL: 50 sessions, two submissions a turn',
  report: async () => [
    await onPostgres(async (postgres) => [...(await latency(postgres, 1)), ...(await latency(postgres, 2))]),
  ],
} satisfies Suite;
