import { compileServer, startServer } from '../../test/e2e/support/server.js';
import type { Row, Suite } from '../harness/suite.js';
import { formatTime } from '../harness/table.js';
import { lightFetch } from '../hosting/light-fetch.js';
import { describeLoad } from '../hosting/load.js';
import { peerTable } from '../hosting/peer.js';
import { caughtUp, hostedTable, type WatchedTable, watchFor } from '../hosting/watched.js';

const SIDES: [name: string, server: string, open: (url: string) => Promise<WatchedTable>][] = [
  ['quiesce, on node:http', 'memory-server', (url) => hostedTable([url], lightFetch)],
  ['quiesce, on Node’s fetch', 'memory-server', (url) => hostedTable([url], fetch)],
  ['boardgame.io, on WebSockets', 'peer-server', peerTable],
];

const LOADS: [name: string, sessions: number, turnsPerSecond?: number][] = [
  ['1 session, flat out', 1],
  ['50 sessions, paced', 50, 200],
  ['50 sessions, flat out', 50],
];

const toMilliseconds = ({ user, system }: NodeJS.CpuUsage): number => (user + system) / 1000;

async function measure([side, entry, open]: (typeof SIDES)[number]): Promise<Row[]> {
  const server = await startServer(await compileServer(`bench/hosting/${entry}.ts`, 'bench/.build'), {});
  const cpu = async (): Promise<[server: number, clients: number]> => [
    toMilliseconds((await (await fetch(`${server.url}/cpu`)).json()) as NodeJS.CpuUsage),
    toMilliseconds(process.cpuUsage()),
  ];
  async function run(milliseconds: number, [load, sessions, rate]: (typeof LOADS)[number]): Promise<Row> {
    // New games each time, since the peer's client copies the game's whole log at each move.
    const tables = await Promise.all(Array.from({ length: sessions }, () => open(server.url)));
    await caughtUp(tables);
    const before = await cpu();
    const played = await watchFor(milliseconds, tables, rate);
    const after = await cpu();
    for (const table of tables) table.leave();
    return {
      load,
      side,
      ...describeLoad(played, 'move to watcher'),
      'CPU a turn, server': formatTime((after[0] - before[0]) / played.turns),
      clients: formatTime((after[1] - before[1]) / played.turns),
    };
  }

  await run(6000, LOADS[2]!);
  const rows = [];
  for (const load of LOADS) rows.push(await run(4000, load));
  await server.stop('SIGTERM');
  return rows;
}

export default {
  title: 'Server and clients in memory, beside boardgame.io’s: two secret moves a turn, and both seats follow the game',
  async report() {
    const sides: Row[][] = [];
    for (const side of SIDES) sides.push(await measure(side));
    return [LOADS.flatMap((_, load) => sides.map((rows) => rows[load]!))];
  },
} satisfies Suite;
