/** `npm run serve`, with no set-up. */
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import pg from 'pg';
import { httpTransport, TurnClient } from 'quiesce';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { startPostgres } from './support/postgres.js';
import { createSession, startServer } from './support/server.js';

const DATA_DIR = mkdtempSync(join(tmpdir(), 'quiesce-serve-'));
afterAll(() => rmSync(DATA_DIR, { recursive: true }));

async function start(env) {
  const server = await startServer('examples/server/main.ts', { DATA_DIR, ...env });
  onTestFinished(() => server.stop('SIGKILL'));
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

it('has PostgreSQL cancel a statement that waits behind a lock', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const DATABASE_URL = await postgres.createDatabase();
  const { url } = await start({ DATABASE_URL });
  const operator = new pg.Client(DATABASE_URL);
  await operator.connect();
  onTestFinished(() => operator.end());
  await operator.query('BEGIN; LOCK quiesce_sessions');
  await expect(createSession(url)).rejects.toThrow('internal');
  expect((await operator.query('SELECT pid FROM pg_locks WHERE NOT granted')).rows).toEqual([]);
  await operator.query('COMMIT');
  expect(await createSession(url)).toMatchObject({ revision: 0 });
});

it('says why it cannot start', async () => {
  await expect(start({ PORT: 'http' })).rejects.toThrow(/exited with 1: The server cannot start.*PORT/s);
  const DATABASE_URL = `postgres://127.0.0.1:${await getPort()}/games`;
  await expect(start({ DATABASE_URL })).rejects.toThrow('The server cannot start: connect ECONNREFUSED');
});
