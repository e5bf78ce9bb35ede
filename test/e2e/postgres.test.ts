import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { checkStore, createHost, postgresStore } from 'quiesce';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { tokensOf } from '../docs/pages.js';
import { table } from '../hosting/host/table.js';
import { expectHostileTextToSurvive } from '../hosting/stores/hostile-text.js';
import { at, config, tally } from '../session/tally.js';
import { startPgBouncer, startPostgres } from './support/postgres.js';

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

function connect(connectionString, options, settings) {
  const pool = new pg.Pool({ connectionString, options, ...settings });
  pool.on('error', () => {});
  onTestFinished(() => pool.end());
  return pool;
}

it.each(['read\\ committed', 'repeatable\\ read', 'serializable'])('passes checkStore under %s', async (level) => {
  const pool = connect(await postgres.createDatabase(), `-c default_transaction_isolation=${level}`);
  await expect(checkStore(() => postgresStore(pool))).resolves.toBeUndefined();
});

it('carries hostile text', async () => {
  await expectHostileTextToSurvive(postgresStore(connect(await postgres.createDatabase())));
});

it('creates its tables when many start at once', async () => {
  const pool = connect(await postgres.createDatabase());
  const ids = Array.from({ length: 10 }, (_, index) => `s${index}`);
  for (let round = 0; round < 20; round++) {
    await pool.query('DROP TABLE IF EXISTS quiesce_summaries, quiesce_turns, quiesce_sessions');
    const created = await Promise.all(ids.map((id) => postgresStore(pool).commit(id, 0, '1', '1')));
    expect(created).toEqual(ids.map(() => true));
  }
});

it('gives no summary to a session that is removed while it is indexed', async () => {
  const pool = connect(await postgres.createDatabase());
  const { host, store: memory } = await table();
  const [[summary], { text }, store] = [await host.list(), await memory.load('s'), postgresStore(pool)];
  for (let round = 10; round < 50; round++) {
    const sessionId = `s${round}`;
    await store.commit(sessionId, 0, text);
    let removing;
    await store.index('', () => ((removing = store.remove(sessionId)), { ...summary, sessionId }));
    expect([await removing, await store.list({ after: '', limit: 1 })]).toEqual([true, []]);
  }
});

it('indexes a session that lies beyond thousands that need nothing', async () => {
  const pool = connect(await postgres.createDatabase());
  const { host } = await table({ store: postgresStore(pool) });
  await pool.query(`
    INSERT INTO quiesce_sessions SELECT n::text, 1, '' FROM generate_series(1, 12000) AS n;
    INSERT INTO quiesce_summaries SELECT id, 1, '', '{}', '[]' FROM quiesce_sessions WHERE id <> 's';
    DELETE FROM quiesce_summaries WHERE id = 's'`);
  const errors = [];
  await host.sweep({ onError: (error) => errors.push(error) });
  expect([await host.list({ game: 'tally' }), errors]).toMatchObject([[{ sessionId: 's' }], []]);
});

it('needs no right to create tables once they exist', async () => {
  const url = await postgres.createDatabase();
  const owner = connect(url);
  await postgresStore(owner).load('');
  await owner.query(`
    REVOKE CREATE ON SCHEMA public FROM PUBLIC;
    CREATE ROLE player;
    GRANT SELECT, INSERT ON quiesce_turns TO player;
    GRANT SELECT, INSERT, UPDATE ON quiesce_sessions, quiesce_summaries TO player;
    GRANT DELETE ON quiesce_sessions TO player`);
  await expect(checkStore(() => postgresStore(connect(url, '-c role=player')))).resolves.toBeUndefined();
  expect((await owner.query('SELECT FROM quiesce_summaries')).rowCount).toBeGreaterThan(0);
});

it("reports a lost race inside the caller's repeatable-read transaction as 40001", async () => {
  const pool = connect(await postgres.createDatabase());
  await postgresStore(pool).commit('s', 0, '1');
  const inside = await pool.connect();
  onTestFinished(() => inside.release(true));
  await inside.query('BEGIN ISOLATION LEVEL REPEATABLE READ');
  await postgresStore(inside).load('s');
  await postgresStore(pool).commit('s', 1, '2');
  await expect(postgresStore(inside).commit('s', 1, '3')).rejects.toMatchObject({ code: '40001' });
});

it('wakes a waiting read for a commit through another pool', async () => {
  const url = await postgres.createDatabase();
  const { read, registry } = await table({ store: postgresStore(connect(url)) });
  const waiting = read('b', { after: 1, waitMs: 60_000 });
  await createHost({ registry, store: postgresStore(connect(url)) })
    .seat('s', 'a')
    .submit(at(0, 'a'));
  expect((await waiting).extensions.session).toMatchObject({ stamp: 2, awaiting: ['b'] });
});

it("rates each game exactly once with the manual's sample, though calls fail before and after it, and overlap", async () => {
  mkdirSync('test/e2e/dist', { recursive: true });
  writeFileSync(
    'test/e2e/dist/rate.ts',
    tokensOf('docs/running.md').find(({ text }) => text?.startsWith('// rate.ts')).text,
  );
  const { rate, TABLES } = await import(/* @vite-ignore */ `${import.meta.dirname}/dist/rate.ts`);
  const pool = connect(await postgres.createDatabase());
  await pool.query(TABLES);
  const game = { ...tally, observe: ({ total }) => ({ winner: total > 0 ? 'a' : 'b' }) };
  const { host, another } = await table({ game, store: postgresStore(pool), now: Date.now });

  const calls = new Map();
  const stop = new AbortController();
  async function onChange(summary) {
    if (!summary.over) return;
    const call = (calls.get(summary.sessionId) ?? 0) + 1;
    if (call > 1) await Promise.all([rate(pool, host, summary), rate(pool, host, summary)]);
    calls.set(summary.sessionId, call);
    if (call < 3) throw new Error('cut off');
  }
  const runs = [host, another()].map((each) => each.run({ signal: stop.signal, onChange, onError() {} }));
  for (let index = 0; index < 30; index++) {
    const { sessionId } = await host.create({ game: 'tally', version: '1', config: { order: [['a']] } });
    await host.seat(sessionId, 'a').submit({ ...at(0, 'a', index % 3), sessionId, turnId: `${sessionId}:0` });
  }
  await vi.waitFor(() => expect([...calls.values()].filter((call) => call >= 3)).toHaveLength(30), 60_000);
  stop.abort();
  await Promise.all(runs);
  expect((await pool.query('SELECT * FROM ratings ORDER BY player')).rows).toEqual([
    { player: 'a', points: 200 },
    { player: 'b', points: 100 },
  ]);
});

describe('a turn of three seconds, under a fault that lasts four,', () => {
  const withheld = (table) => [`REVOKE ALL ON ${table} FROM ROLE`, `GRANT ALL ON ${table} TO ROLE`];
  const locked = (table) => [`BEGIN; LOCK ${table}`, 'COMMIT'];
  let roles = 0;

  it.concurrent.for([
    ['waits while the turns are locked', locked('quiesce_turns'), 0],
    ['waits while the summaries are locked', locked('quiesce_summaries'), 0],
    ['waits while the turns are forbidden', withheld('quiesce_turns'), 0],
    ['waits while the summaries are forbidden', withheld('quiesce_summaries'), 0],
    [
      'expires while another session is stuck',
      [`BEGIN; SELECT FROM quiesce_sessions WHERE id = 'stuck' FOR UPDATE`, 'COMMIT'],
      1,
    ],
  ])('%s', async ([, statements, revision], { expect, onTestFinished }) => {
    const [connectionString, role] = [await postgres.createDatabase(), `server${roles++}`];
    const [admin, pool] = [
      new pg.Client(connectionString),
      new pg.Pool({ connectionString, options: `-c role=${role}` }),
    ];
    onTestFinished(() => Promise.all([admin.end(), pool.end()]));
    await admin.connect();
    await postgresStore(admin).load('');
    await admin.query(`CREATE ROLE ${role}; GRANT ALL ON ALL TABLES IN SCHEMA public TO ${role}`);
    const { host, read } = await table({ store: postgresStore(pool), now: Date.now });
    await host.create({ game: 'tally', version: '1', config, sessionId: 'stuck', turnTimeoutMs: 2000 });
    const stop = new AbortController();
    const running = host.run({ signal: stop.signal, onError() {} });
    await vi.waitFor(async () => expect(await postgresStore(admin).load('\tpulse')).toBeDefined(), 10_000);

    const [begin, end] = statements.map((statement) => statement.replace('ROLE', role));
    await host.setDeadline('s', Date.now() + 3000);
    await admin.query(begin);
    await sleep(4000);
    await admin.query(end);
    const view = await read('a');
    stop.abort();
    await running;
    expect(view.revision).toBe(revision);
  });
});

describe('commits that time out behind a lock', () => {
  const TIMEOUT_MS = 200;

  /** How many statements still wait for the lock, after six commits through a pool of two have failed. */
  async function leftWaiting(url, poolUrl, settings) {
    const admin = connect(url);
    await postgresStore(admin).commit('s', 0, '1');
    const holder = await admin.connect();
    onTestFinished(() => holder.release(true));
    await holder.query('BEGIN; SELECT FROM quiesce_sessions FOR UPDATE');
    const store = postgresStore(connect(poolUrl, undefined, { max: 2, ...settings }));
    await Promise.all(Array.from({ length: 6 }, () => expect(store.commit('s', 1, '2')).rejects.toThrow('timeout')));
    const { rowCount } = await admin.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
    );
    return rowCount;
  }

  async function createTimedRole(name) {
    const url = new URL(await postgres.createDatabase());
    await connect(url.href).query(`
      CREATE ROLE ${name} LOGIN SUPERUSER;
      ALTER ROLE ${name} SET statement_timeout = ${TIMEOUT_MS}`);
    return [url.href, Object.assign(url, { username: name }).href];
  }

  it('outgrow the pool under query_timeout alone', async () => {
    const url = await postgres.createDatabase();
    expect(await leftWaiting(url, url, { query_timeout: TIMEOUT_MS })).toBeGreaterThan(2);
  });

  it("are cancelled by the role's statement_timeout", async () => {
    expect(await leftWaiting(...(await createTimedRole('direct')))).toBe(0);
  });

  it("are cancelled by the role's statement_timeout through PgBouncer, which refuses the pool's", async () => {
    const [url, roleUrl] = await createTimedRole('pooled');
    const bouncer = await startPgBouncer(roleUrl);
    onTestFinished(bouncer.stop);
    await expect(connect(bouncer.url, undefined, { statement_timeout: TIMEOUT_MS }).query('SELECT')).rejects.toThrow(
      'unsupported startup parameter',
    );
    expect(await leftWaiting(url, bouncer.url)).toBe(0);
  });
});

it('passes checkStore through PgBouncer, pooling by transaction', async () => {
  const bouncer = await startPgBouncer(await postgres.createDatabase());
  onTestFinished(bouncer.stop);
  await expect(checkStore(() => postgresStore(connect(bouncer.url)))).resolves.toBeUndefined();
});
