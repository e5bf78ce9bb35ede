import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { createHost, GameRegistry, memoryStore, postgresStore, type SessionStore } from 'quiesce';
import type { Row, Suite } from '../harness/suite.js';
import { formatTime } from '../harness/table.js';
import { onPostgres } from '../hosting/postgres.js';
import { throughHost } from '../sessions/players.js';
import { type Setup, skirmish } from '../sessions/skirmish.js';

const duel: Setup = { seats: 2, scenery: 0 };
const sizes: [name: string, setup: Setup][] = [
  ['2 seats', duel],
  ['1 seat, 100 kB state', { seats: 1, scenery: 3100 }],
  ['2 seats, 100 kB state', { seats: 2, scenery: 3100 }],
];

/** All that history writes is the checkpoints in the turns' texts. */
async function bytesWritten(name: string, setup: Setup): Promise<Row> {
  const turns = 160;
  const inner = memoryStore();
  let [written, checkpoints] = [0, 0];
  const playTurn = await throughHost(setup, {
    ...inner,
    commit(id, version, text, turnText) {
      written += text.length + (turnText?.length ?? 0);
      if (turnText !== undefined) {
        checkpoints += turnText.length - JSON.stringify({ ...JSON.parse(turnText), checkpoint: undefined }).length;
      }
      return inner.commit(id, version, text, turnText);
    },
  });
  for (let turn = 0; turn < turns; turn++) await playTurn();
  const added = `${((100 * checkpoints) / (written - checkpoints)).toFixed(1)}%`;
  return { game: name, 'bytes written a turn': Math.round(written / turns), 'added by history': added };
}

async function timeByAge(name: string, store: SessionStore): Promise<Row[]> {
  const playTurn = await throughHost(duel, store);
  const registry = new GameRegistry();
  registry.register(skirmish);
  const { history } = createHost({ registry, store }).seat('s', 'p0');
  async function medianTime(from: number, limit: number): Promise<string> {
    const times = [];
    for (let sample = 0; sample < 201; sample++) {
      const start = performance.now();
      await history({ from, limit });
      times.push(performance.now() - start);
    }
    return formatTime(times.sort((a, b) => a - b)[100]!);
  }

  const rows = [];
  let played = 0;
  for (const age of [200, 10_000]) {
    for (; played < age; played++) await playTurn();
    const times = { 'the last turn': await medianTime(age - 1, 1), 'the last 100': await medianTime(age - 100, 100) };
    rows.push({ store: name, 'turns played': age, ...times });
  }
  return rows;
}

/** One seat asks ten times at once for every view of a game of 100 turns, on a state of 100 kB. */
async function flood(name: string, game: typeof skirmish): Promise<Row> {
  const store = memoryStore();
  const playTurn = await throughHost({ seats: 2, scenery: 3100 }, store);
  for (let turn = 0; turn < 100; turn++) await playTurn();
  const registry = new GameRegistry();
  registry.register(game);
  const host = createHost({ registry, store });
  let pages = 0;
  async function catchUp(): Promise<void> {
    for (let from = 0; from < 100; pages++) from += (await host.seat('s', 'p0').history({ from })).length;
  }

  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(5);
  const cpu = process.cpuUsage();
  await Promise.all(Array.from({ length: 10 }, catchUp));
  const { user, system } = process.cpuUsage(cpu);
  await sleep(5);
  delay.disable();
  return {
    'ten catch-ups at once': name,
    'pages each': pages / 10,
    'processor time each': formatTime((user + system) / 10_000),
    'longest stall for others': formatTime(delay.max / 1e6),
  };
}

async function report(): Promise<Row[][]> {
  const bytes = [];
  for (const [name, setup] of sizes) bytes.push(await bytesWritten(name, setup));
  const inMemory = await timeByAge('memory', memoryStore());
  const durable = await onPostgres(async (postgres) => {
    // Durability would only slow the playing of the turns, which is not timed.
    const pool = new pg.Pool({
      connectionString: await postgres.createDatabase(),
      options: '-c synchronous_commit=off',
    });
    return timeByAge('PostgreSQL', postgresStore(pool)).finally(() => pool.end());
  });
  const floods = [
    await flood('small views', skirmish),
    await flood('100 kB views', { ...skirmish, observe: (state, seat) => ({ ...state, you: state.fighters[seat]! }) }),
  ];
  return [bytes, [...inMemory, ...durable], floods];
}

export default { title: 'History: what it writes, and the time to read it', report } satisfies Suite;
