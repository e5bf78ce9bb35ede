import { compileServer, startServer } from '../../test/e2e/support/server.js';
import type { Row, Suite } from '../harness/suite.js';
import { formatRatio, formatTime } from '../harness/table.js';
import { describeLoad, type Load } from '../hosting/load.js';
import { peerTable } from '../hosting/peer.js';
import { caughtUp, hostedTable, overHttp, overSockets, type WatchedTable, watchFor } from '../hosting/watched.js';

type Open = (url: string) => Promise<WatchedTable>;
type Demand = [name: string, sessions: number, turnsPerSecond?: number];

/** With the processor time that it took, in milliseconds. */
interface Run extends Load {
  server: number;
  clients: number;
}

/** The peer is last. */
const SIDES: [name: string, server: string, open: Open][] = [
  ['quiesce, on WebSockets', 'memory-server', (url) => hostedTable([url], overSockets)],
  ['quiesce, on HTTP', 'memory-server', (url) => hostedTable([url], overHttp)],
  ['boardgame.io, on WebSockets', 'peer-server', peerTable],
];

const DEMANDS: Demand[] = [
  ['1 session, flat out', 1],
  ['50 sessions, paced', 50, 200],
  ['50 sessions, flat out', 50],
  ['500 sessions, flat out', 500],
];

/** The sides take turns, so that a change in the machine's load falls on all of them. */
const ROUNDS = 2;

const toMilliseconds = ({ user, system }: NodeJS.CpuUsage): number => (user + system) / 1000;

async function run(url: string, open: Open, [, sessions, rate]: Demand, milliseconds: number): Promise<Run> {
  const serverTime = async (): Promise<number> =>
    toMilliseconds((await (await fetch(`${url}/cpu`)).json()) as NodeJS.CpuUsage);
  // New games each time, since the peer's client copies the game's whole log at each move.
  const tables = [];
  while (tables.length < sessions) tables.push(await open(url));
  await caughtUp(tables);
  const server = await serverTime();
  const clients = process.cpuUsage();
  const played = await watchFor(milliseconds, tables, rate);
  const times = { clients: toMilliseconds(process.cpuUsage(clients)), server: (await serverTime()) - server };
  for (const table of tables) table.leave();
  return { ...played, ...times };
}

function total(runs: readonly Run[]): Run {
  const sum = (field: Exclude<keyof Run, 'latencies'>): number => runs.reduce((all, one) => all + one[field], 0);
  const latencies = runs.flatMap((one) => one.latencies);
  return { turns: sum('turns'), seconds: sum('seconds'), server: sum('server'), clients: sum('clients'), latencies };
}

function describeRun(own: Run, peer: Run): Row {
  return {
    ...describeLoad(own, 'move to watcher'),
    'CPU a turn, server': formatTime(own.server / own.turns),
    clients: formatTime(own.clients / own.turns),
    'of the peer’s turns': formatRatio(own.turns / own.seconds / (peer.turns / peer.seconds)),
    'of its server time': formatRatio(own.server / own.turns / (peer.server / peer.turns)),
  };
}

export default {
  title: 'Server and clients in memory, beside boardgame.io’s: two secret moves a turn, and both seats follow the game',
  async report() {
    const sides = [];
    for (const [name, entry, open] of SIDES) {
      const server = await startServer(await compileServer(`bench/hosting/${entry}.ts`, 'bench/.build'), {});
      await run(server.url, open, DEMANDS[2]!, 4000);
      sides.push({ name, server, open });
    }
    const rows: Row[] = [];
    for (const demand of DEMANDS) {
      const runs = sides.map((): Run[] => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, { server, open }] of sides.entries())
          runs[index]!.push(await run(server.url, open, demand, 2000));
      }
      const totals = runs.map(total);
      rows.push(
        ...sides.map(({ name }, index) => ({
          load: demand[0],
          side: name,
          ...describeRun(totals[index]!, totals.at(-1)!),
        })),
      );
    }
    await Promise.all(sides.map(({ server }) => server.stop('SIGTERM')));
    return [rows];
  },
} satisfies Suite;
