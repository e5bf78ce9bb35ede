/** The example's Durable Object, and a plain Worker, under Cloudflare's own runtime. */
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import getPort from 'get-port';
import { createSubmission, httpTransport, socketTransport, TurnClient } from 'quiesce';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { codeOf } from '../hosting/host/table.js';
import { installRuntimes } from './runtimes.js';

const scratch = mkdtempSync(join(tmpdir(), 'quiesce-workers-'));
beforeAll(async () => void (await installRuntimes(scratch)), 600_000);
afterAll(() => rmSync(scratch, { recursive: true }));

const [, OLDEST_DATE] = /`compatibility_date` to `(.*?)`/.exec(readFileSync('examples/worker/README.md', 'utf8'));

const TABLES = `
  durableObjectNamespaces = [(className = "Table", uniqueKey = "tables", enableSql = true)],
  durableObjectStorage = (localDisk = "disk"),
  bindings = [(name = "TABLES", durableObjectNamespace = "Table")],`;

/** Serves on loopback, with no way out to the network. The test fails if the runtime logs an error. */
async function serve(entry, settings = '') {
  const cwd = mkdtempSync(join(scratch, 'worker-'));
  const port = await getPort({ host: '127.0.0.1' });
  const baseUrl = `http://127.0.0.1:${port}`;
  const alias = { quiesce: './src/index.ts' };
  await build({ entryPoints: [entry], outfile: join(cwd, 'worker.js'), alias, bundle: true, format: 'esm' });
  mkdirSync(join(cwd, 'disk'));
  writeFileSync(
    join(cwd, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (${settings}
          modules = [(name = "worker", esModule = embed "worker.js")], compatibilityDate = "${OLDEST_DATE}")),
        (name = "disk", disk = (path = "disk", writable = true)),
        (name = "internet", network = (allow = [])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")],
    );`,
  );
  let child;
  let log = '';
  async function start() {
    child = execa(join(scratch, 'node_modules/.bin/workerd'), ['serve', 'config.capnp'], { cwd, reject: false });
    child.stderr.on('data', (chunk) => (log += chunk));
    await vi.waitFor(() => fetch(baseUrl), { timeout: 60_000 });
  }
  const kill = () => (child.kill('SIGKILL'), child);
  onTestFinished(async () => {
    await kill();
    expect(log.replace(/^Listening on .*\n/gm, '')).toBe('');
  });
  await start();
  const databases = () => readdirSync(join(cwd, 'disk/tables')).filter((name) => /^[\da-f]{64}\.sqlite$/.test(name));
  return { baseUrl, databases, restart: () => kill().then(start) };
}

describe('the Durable Object', () => {
  const INSPECTED = 'test/package/inspected-worker.ts';
  const overSocket = (options) => socketTransport({ ...options, WebSocket });

  async function serveDuel(entry = 'examples/worker/worker.ts') {
    const server = await serve(entry, TABLES);
    const { baseUrl } = server;
    const { sessionId, tokens } = await (await fetch(`${baseUrl}/v1/sessions`, { method: 'POST' })).json();
    const seat = (participantId, more) => ({
      baseUrl,
      sessionId,
      participantId,
      token: tokens[participantId],
      ...more,
    });
    const ask = async (path) => (await fetch(`${baseUrl}/v1/sessions/${sessionId}/${path}`)).json();
    return { ...server, seat, ask };
  }

  it('plays a duel over a socket and over HTTP, through a SIGKILL, and keeps its history', async () => {
    const { seat, restart } = await serveDuel();
    async function play(transport) {
      const client = new TurnClient(transport, { retries: Infinity });
      const seen = [];
      for await (const view of client.watch({ from: 0 })) {
        seen[view.revision] = view.turn;
        const { yourTurn, legalCommands } = view.extensions.session;
        if (!yourTurn) continue;
        if (view.revision === 5) await restart();
        await client.submit(view.revision === 12 ? 'resign' : legalCommands[0], view);
      }
      return seen;
    }
    const [north, south] = await Promise.all([play(overSocket(seat('north'))), play(httpTransport(seat('south')))]);
    expect([north.length, south.length]).toEqual([14, 14]);
    expect((await overSocket(seat('south')).history({ from: 0 })).map(({ turn }) => turn)).toEqual(south);
  });

  it('has a lawful store, which it does not poll while a read waits', async () => {
    const { seat, ask } = await serveDuel(INSPECTED);
    const transport = overSocket(seat('north'));
    const after = (await transport.read()).extensions.session.stamp;
    const before = await ask('loads');
    await transport.read({ after, waitMs: 1500 });
    // It may load once as the wait starts, and once as it runs out.
    expect((await ask('loads')) - before).toBeLessThanOrEqual(2);
    expect(await ask('check')).toBe('passed');
  });

  it('opens a seat only to its own token, and closes a socket when its client does', async () => {
    const { baseUrl, seat } = await serveDuel();
    const strangers = [{ token: undefined }, { token: 'other' }, { sessionId: 'other' }];
    const codes = strangers.map((more) => codeOf(overSocket(seat('north', more)).read()));
    expect(await Promise.all(codes)).toEqual(Array(3).fill('unauthorized'));
    expect((await fetch(`${baseUrl}/create`, { method: 'POST', body: 'mine' })).status).toBe(404);
    const socket = new WebSocket(`${baseUrl}/v1/sessions/${seat('north').sessionId}/socket`);
    socket.on('open', () => socket.close(1000));
    expect(await new Promise((resolve) => socket.on('close', resolve))).toBe(1000);
  });

  it('makes no object for a made-up id', async () => {
    const { seat, databases } = await serveDuel();
    const { sessionId } = seat('north');
    const ids = ['other', '0'.repeat(64), sessionId.slice(0, -1) + (sessionId.endsWith('0') ? '1' : '0')];
    for (const transport of [overSocket, httpTransport]) {
      for (const id of ids)
        expect(await codeOf(transport(seat('north', { sessionId: id })).read())).toBe('unauthorized');
    }
    expect(databases()).toEqual([`${sessionId}.sqlite`]);
  });

  it('expires a turn that nobody watches, also after a SIGKILL, and then has no alarm', async () => {
    const { seat, ask, restart } = await serveDuel(INSPECTED);
    await ask('hurry');
    const client = new TurnClient(httpTransport(seat('north')));
    await client.submit('pass', await client.read());
    await restart();
    await vi.waitFor(async () => expect(await ask('stored')).toEqual({ commands: ['pass', 'flag'], alarm: null }), {
      timeout: 20_000,
    });
  });

  it('refuses a body or a frame that would not fit in memory once parsed, and plays on', async () => {
    const { baseUrl, seat } = await serveDuel();
    const { sessionId, token } = seat('north');
    for (const transport of [overSocket(seat('north')), httpTransport(seat('north'))]) {
      const view = await transport.read();
      const send = (length) =>
        codeOf(transport.submit(createSubmission(view, 'north', 'n', Array(length).fill({ 16: 0 }))));
      expect([await send(2000), await send(1500)]).toEqual(['too_large', 'illegal_command']);
    }
    const body = new Blob(['{}']).stream();
    const chunked = { method: 'POST', body, duplex: 'half', headers: { authorization: `Bearer ${token}` } };
    expect((await fetch(`${baseUrl}/v1/sessions/${sessionId}/actions`, chunked)).status).toBe(411);
  });

  it('refuses a turn whose state could not be stored, and takes a smaller one', async () => {
    const { seat, ask } = await serveDuel(INSPECTED);
    await ask('swell');
    const client = new TurnClient(overSocket(seat('north')));
    const view = await client.read();
    await expect(client.submit('pass', view)).rejects.toMatchObject({
      code: 'resolution_failed',
      message: expect.stringContaining('would outgrow the 1900000 bytes'),
    });
    expect((await client.submit(view.extensions.session.legalCommands[0], view)).revision).toBe(1);
  });
});

describe('one host shared by the requests of a plain Worker', () => {
  async function serveTally() {
    const { baseUrl } = await serve('test/package/plain-worker.ts');
    await fetch(`${baseUrl}/create`, { method: 'POST', body: 's' });
    const seat = (participantId, prefix = '') =>
      httpTransport({
        baseUrl: baseUrl + prefix,
        sessionId: 's',
        participantId,
        token: participantId,
        timeoutMs: 60_000,
      });
    const view = await seat('a').read();
    const submit = (name, prefix) => seat(name, prefix).submit(createSubmission(view, name, name, { add: 1 }));
    const wait = (prefix) => seat('watcher', prefix).read({ after: view.extensions.session.stamp + 1, waitMs: 25_000 });
    return { seat, submit, wait };
  }

  it('answers two submissions at once, and the reads that wait for them', async () => {
    const { submit, wait } = await serveTally();
    const views = await Promise.all([wait(), wait(), submit('a'), submit('b')]);
    expect(views.map(({ revision }) => revision).sort()).toEqual([0, 1, 1, 1]);
  });

  it('goes on after requests that were cancelled in the middle of a commit and of a wait', async () => {
    const { submit, wait } = await serveTally();
    await Promise.allSettled([wait('/cancelled'), submit('a', '/cancelled')]);
    const views = await Promise.all([wait(), submit('a'), submit('b')]);
    expect(views.map(({ revision }) => revision).sort()).toEqual([0, 1, 1]);
  });
});
