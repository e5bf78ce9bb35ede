/** `npm run serve`, with no set-up. */
import { once } from 'node:events';
import { fstatSync, fsyncSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import pg from 'pg';
import { createHost, GameRegistry, httpTransport, postgresStore, socketTransport, TurnClient } from 'quiesce';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { connectToPostgres } from '../../examples/server/database.js';
import { openEmbedded } from '../../examples/server/embedded.js';
import { startPgBouncer, startPostgres } from './support/postgres.js';
import { createSession, startServer } from './support/server.js';

vi.mock('node:fs', { spy: true });

const DATA_DIR = mkdtempSync(join(tmpdir(), 'quiesce-serve-'));
afterAll(() => rmSync(DATA_DIR, { recursive: true }));

async function start(env) {
  const server = await startServer('examples/server/main.ts', { DATA_DIR, ...env });
  // Not a kill, after which the next start would flush every file again.
  onTestFinished(() => server.stop('SIGTERM'));
  return server;
}

it('listens on loopback, and keeps intents and tokens through a kill and a stop', async () => {
  let server = await start();
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const { sessionId, extensions } = await createSession(server.url);
  const clientOf = (participantId) =>
    new TurnClient(
      httpTransport({ baseUrl: server.url, sessionId, participantId, token: extensions.tokens[participantId] }),
    );
  async function wait(seat) {
    const client = clientOf(seat);
    return client.submit({ verb: 'wait' }, await client.read());
  }

  expect(await wait('red')).toMatchObject({ kind: 'pending', revision: 0 });
  await server.stop('SIGKILL');
  server = await start();
  expect(await wait('blue')).toMatchObject({ kind: 'turn', revision: 1 });
  expect([await server.stop('SIGINT'), readdirSync(DATA_DIR)]).toEqual([0, ['pglite']]);
  server = await start();
  expect(await clientOf('red').read()).toMatchObject({ kind: 'turn', revision: 1 });
});

it('starts afresh after a first start that was interrupted', async () => {
  const folder = join(DATA_DIR, 'interrupted');
  mkdirSync(join(folder, 'pglite.draft'), { recursive: true });
  writeFileSync(join(folder, 'pglite.draft/PG_VERSION'), '');
  const server = await start({ DATA_DIR: folder });
  expect(await createSession(server.url)).toMatchObject({ revision: 0 });
});

it('refuses a folder that another server has open, and leaves that one working', async () => {
  const server = await start();
  await expect(start()).rejects.toThrow(`is using ${DATA_DIR}`);
  await expect(start()).rejects.toThrow(`is using ${DATA_DIR}`);
  expect(await createSession(server.url)).toMatchObject({ revision: 0 });
});

it('reads a body with a BOM, refuses a large one with or without a stated length, and serves the next request', async () => {
  const { url } = await start();
  const { sessionId, extensions } = await createSession(url, { game: 'duel' });
  const headers = { authorization: `Bearer ${extensions.tokens.north}` };
  const large = ' '.repeat(2 ** 20 + 1);
  for (const [path, afterwards] of [
    ['', 201],
    [`/${sessionId}/actions`, 400],
  ]) {
    const statuses = [];
    for (const body of [large, '\ufeff{}\r\n', new Blob([large]).stream(), '{}']) {
      const response = await fetch(`${url}/v1/sessions${path}`, { method: 'POST', headers, body, duplex: 'half' });
      statuses.push([response.status, response.headers.get('connection')]);
      await response.text();
    }
    const pair = [
      [413, 'close'],
      [afterwards, 'keep-alive'],
    ];
    expect(statuses).toEqual([...pair, ...pair]);
  }
});

it('serves sockets, and closes only the one whose frame is too large', async () => {
  const { url, log } = await start();
  const { sessionId, extensions } = await createSession(url, { game: 'duel' });
  const seat = { baseUrl: url, sessionId, participantId: 'north', WebSocket };
  const client = new TurnClient(socketTransport({ ...seat, token: extensions.tokens.north }));
  const view = await client.read();
  await expect(socketTransport({ ...seat, token: 'unknown' }).read()).rejects.toMatchObject({ code: 'unauthorized' });

  const socket = new WebSocket(`${url}/v1/sessions/${sessionId}/socket`);
  await once(socket, 'open');
  socket.send(' '.repeat(2 ** 21 + 1));
  const [code] = await once(socket, 'close');
  expect([code, (await client.submit('pass', view)).revision, log()]).toEqual([1009, 1, '']);
});

it('expires a turn that nobody looks at', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const DATABASE_URL = await postgres.createDatabase();
  const { url } = await start({ DATABASE_URL, TURN_TIMEOUT_MS: '500' });
  const { sessionId } = await createSession(url, { game: 'duel' });
  const db = connectToPostgres(DATABASE_URL);
  onTestFinished(() => db.close());
  const { list } = createHost({ registry: new GameRegistry(), store: postgresStore(db) });
  await expect.poll(() => list(), { timeout: 60_000 }).toMatchObject([{ sessionId, over: true }]);
});

it('has the embedded database flush its log before a commit returns, and its tables at a checkpoint', async () => {
  const folder = join(DATA_DIR, 'flushed');
  const flushed = new Set();
  vi.mocked(fsyncSync).mockImplementation((descriptor) => void flushed.add(fstatSync(descriptor).ino));
  const isFlushed = (path) => flushed.has(statSync(join(folder, 'pglite', path)).ino);
  const db = await openEmbedded(folder);
  onTestFinished(() => db.close());
  expect(['..', '.', 'base/1/1259'].map(isFlushed)).toEqual([true, true, true]);

  await db.query('CREATE TABLE notes (note text)', []);
  const files = `SELECT 'pg_wal/' || pg_walfile_name(pg_current_wal_lsn()) AS log, pg_relation_filepath('notes') AS table`;
  const [{ log, table }] = (await db.query(files, [])).rows;
  flushed.clear();
  await db.query(`INSERT INTO notes VALUES ('kept')`, []);
  expect([log, table].map(isFlushed)).toEqual([true, false]);
  await db.query('CHECKPOINT', []);
  expect(isFlushed(table)).toBe(true);
});

it('has PostgreSQL cancel a statement behind a lock, on any connection of a pooler, and leaves them as they were', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const direct = await postgres.createDatabase();
  const pooler = await startPgBouncer(direct);
  onTestFinished(() => pooler.stop());
  const db = connectToPostgres(pooler.url);
  onTestFinished(() => db.close());
  await db.query('CREATE TABLE notes (note text)', []);

  // This takes the pooler's only connection, so the next statement gets one that it has never used.
  const operator = new pg.Client(pooler.url);
  await operator.connect();
  onTestFinished(() => operator.end());
  await operator.query('BEGIN; LOCK notes');
  expect((await operator.query('SHOW statement_timeout')).rows).toEqual([{ statement_timeout: '0' }]);
  await expect(db.query('INSERT INTO notes VALUES ($1)', ['late'])).rejects.toThrow('statement timeout');
  expect((await operator.query('SELECT pid FROM pg_locks WHERE NOT granted')).rows).toEqual([]);
  await operator.query('COMMIT');
  await db.query('INSERT INTO notes VALUES ($1)', ['kept']);
  expect((await operator.query('SELECT note FROM notes')).rows).toEqual([{ note: 'kept' }]);
});

it('outlives a database connection that breaks in the middle of a statement', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const db = connectToPostgres(await postgres.createDatabase());
  onTestFinished(() => db.close());
  await expect(db.query('SELECT pg_terminate_backend(pg_backend_pid())', [])).rejects.toThrow('terminat');
  expect((await db.query('SELECT 1 AS one', [])).rows).toEqual([{ one: 1 }]);
});

it('says why it cannot start', async () => {
  await expect(start({ PORT: 'http' })).rejects.toThrow(/exited with 1: The server cannot start.*PORT/s);
  const { port: PORT } = new URL((await start()).url);
  await expect(start({ PORT, DATA_DIR: join(DATA_DIR, 'interrupted') })).rejects.toThrow('start: listen EADDRINUSE');
  const DATABASE_URL = `postgres://127.0.0.1:${await getPort()}/games`;
  await expect(start({ DATABASE_URL })).rejects.toThrow('The server cannot start: connect ECONNREFUSED');
});
