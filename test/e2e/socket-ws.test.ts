/** The manual's recipe for `ws`, over real connections. */
import { once } from 'node:events';
import { httpTransport, memoryStore, socketTransport, TurnClient } from 'quiesce';
import { expect, it, vi } from 'vitest';
import { WebSocket } from 'ws';
import { codeOf } from '../hosting/host/table.js';
import { at, tally } from '../session/tally.js';
import { serveTable } from './socket-support.js';

const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });
const overWs = (seat) => socketTransport({ ...seat, WebSocket });
const seatAt = (baseUrl, participantId, more) => ({
  baseUrl,
  sessionId: 's',
  participantId,
  token: participantId,
  ...more,
});

async function connect(baseUrl) {
  const socket = new WebSocket(`${baseUrl}/v1/sessions/s/socket`).on('error', () => {});
  await once(socket, 'open');
  return socket;
}

it('plays a game through, although every socket is cut at each turn', async () => {
  const { baseUrl, cutSockets } = await serveTable();
  async function play(name) {
    const client = new TurnClient(overWs(seatAt(baseUrl, name)), { retries: Infinity, pollMs: 5 });
    const totals = [];
    for await (const view of client.watch({ from: 0 })) {
      totals[view.revision] = view.turn.total;
      if (!view.extensions.session.yourTurn) continue;
      setImmediate(cutSockets);
      await client.submit({ add: 2 }, view);
    }
    return totals;
  }
  expect(await Promise.all(['a', 'b', 'watcher'].map(play))).toEqual(Array(3).fill([0, 4, 6, 10]));
});

it('leaves a line that has gone silent, and goes on over a new one', async () => {
  const { baseUrl, sockets, submit } = await serveTable();
  const onConnection = vi.fn();
  const watch = new TurnClient(overWs(seatAt(baseUrl, 'a', { timeoutMs: 500 })), { onConnection }).watch();
  await watch.next();
  for (const socket of sockets.clients) socket.pause();
  await submit(at(0, 'b'));
  expect((await watch.next()).value.extensions.session.awaiting).toEqual(['a']);
  expect(onConnection.mock.calls.slice(-2).map(([isUp]) => isUp)).toEqual([false, true]);
  await watch.return();
});

it('buffers little for a client that never reads, and closes it', async () => {
  const game = { ...tally, observe: () => 'x'.repeat(100_000) };
  const { baseUrl, sockets } = await serveTable({ game });
  const socket = await connect(baseUrl);
  socket.pause();
  const [served] = sockets.clients;
  for (let id = 0; id < 2000 && served.readyState === WebSocket.OPEN; id++) {
    socket.send(JSON.stringify({ id, path: 'turn', token: 'a' }));
    await once(served, 'message');
  }
  expect(served.readyState).toBe(WebSocket.CLOSING);
  expect(served.bufferedAmount).toBeLessThan(400_000);
  socket.terminate();
});

it.each([
  ['junk', (socket) => socket.send('hello'), 4400],
  ['text that is not UTF-8', (socket) => socket.send(Buffer.of(0xff), { binary: false }), 1007],
  ['a frame over the limit', (socket) => socket.send(' '.repeat(2 ** 21 + 1)), 1009],
])('closes a socket that sends %s, and serves the next', async (_, misbehave, code) => {
  const { baseUrl } = await serveTable();
  const socket = await connect(baseUrl);
  misbehave(socket);
  expect((await once(socket, 'close'))[0]).toBe(code);
  expect((await overWs(seatAt(baseUrl, 'a')).read()).revision).toBe(0);
});

it.each([httpTransport, overWs])('refuses thirty bodies of whole-number keys in little memory: %o', async (connect) => {
  const store = memoryStore();
  const { baseUrl } = await serveTable({ store });
  const { load } = store;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  store.load = (id) => released.then(() => load(id));
  const command = JSON.parse(`[${Array(100_000).fill('{"999":0}')}]`);
  const before = process.resourceUsage().maxRSS;
  const transport = connect(seatAt(baseUrl, 'a', { timeoutMs: 120_000 }));
  const codes = [];
  const sent = Array.from({ length: 30 }, async () => {
    if (codes.push(await codeOf(transport.submit({ ...at(0, 'a'), command }))) === 29) release();
  });
  await Promise.all(sent);
  expect(codes).toEqual([...Array(29).fill('busy'), 'illegal_command']);
  // In kB. A dense array for each object would take gigabytes.
  expect(process.resourceUsage().maxRSS - before).toBeLessThan(500_000);
});

it('takes a server that is not there for a lost reply', async () => {
  const { baseUrl, server } = await serveTable();
  await once(server.close(), 'close');
  const read = overWs(seatAt(baseUrl, 'a')).read();
  await expect(read).rejects.toMatchObject({
    message: expect.stringContaining('failed'),
    cause: { code: 'ECONNREFUSED' },
  });
});

it('closes its socket once a watch has ended', async () => {
  const { baseUrl, sockets } = await serveTable();
  const watch = new TurnClient(overWs(seatAt(baseUrl, 'a'))).watch();
  await watch.next();
  void watch.next();
  expect(sockets.clients.size).toBe(1);
  await watch.return();
  await eventually(() => expect(sockets.clients.size).toBe(0));
});
