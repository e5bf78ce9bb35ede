import fc from 'fast-check';
import { HttpError, ProtocolMismatchError, socketTransport, TurnClient } from 'quiesce';
import { expect, it, onTestFinished, vi } from 'vitest';
import { at } from '../../session/tally.js';
import { abortedAfter, afterWaits, useFakeTimers } from '../client/line.js';
import { codeOf } from '../host/table.js';
import { wire } from './wire.js';

useFakeTimers();

const errorOf = (promise) => afterWaits(promise.catch((error) => error));
const WAIT = { after: 99, waitMs: 25_000 };

it('gives what the host’s own seat gives, and its refusals as HTTP does', async () => {
  const { seat, host, read } = await wire();
  const transport = seat('a');
  expect(await afterWaits(transport.submit(at(0, 'a')))).toEqual(await read('a'));
  expect(await afterWaits(transport.read())).toEqual(await read('a'));
  expect(await afterWaits(transport.history({ from: 0 }))).toEqual(await host.seat('s', 'a').history({ from: 0 }));
  const error = await errorOf(transport.submit(at(0, 'a', 2)));
  expect(error).toBeInstanceOf(HttpError);
  expect(error).toMatchObject({ status: 409, code: 'conflicting_intent' });
});

it('connects when needed, shares the socket, and closes it when idle', async () => {
  const { seat, sockets } = await wire();
  const transport = seat('a');
  expect(sockets).toEqual([]);
  await afterWaits(Promise.all([transport.read(), transport.read()]));
  await afterWaits(transport.read());
  await vi.advanceTimersByTimeAsync(2005);
  expect(vi.getTimerCount()).toBe(0);
  await afterWaits(transport.read());
  expect(sockets.map(({ isClosed }) => isClosed)).toEqual([true, false]);
});

it('rejects every call in hand when the line breaks, and connects again', async () => {
  const { seat, sockets } = await wire();
  const transport = seat('a');
  const reads = Promise.allSettled([transport.read(WAIT), transport.read(WAIT)]);
  await vi.advanceTimersByTimeAsync(10);
  sockets[0].cut();
  expect((await afterWaits(reads)).map(({ reason }) => reason.message)).toEqual(
    Array(2).fill('the socket to wss://games.test/any/v1/sessions/s/socket closed with 1006'),
  );
  expect((await afterWaits(transport.read())).revision).toBe(0);
});

it('pings a quiet line, and keeps it while the pings are answered', async () => {
  const { seat, sockets } = await wire();
  expect((await afterWaits(seat('a').read(WAIT))).revision).toBe(0);
  expect(sockets.map(({ sent }) => sent.slice(1))).toEqual([['ping', 'ping']]);
});

it.each([
  ['a ping', true, WAIT, 2000],
  ['a call', true, undefined, 1000],
  ['the upgrade', false, WAIT, 1000],
])('gives a silent socket up when %s is not answered', async (_, opens, wait, milliseconds) => {
  const { seat, sockets, network } = await wire();
  const transport = seat('a', { timeoutMs: 1000 });
  if (opens) await afterWaits(transport.read());
  if (opens) sockets[0].isSilent = true;
  else network.isSilent = true;
  const start = Date.now();
  expect([(await errorOf(transport.read(wait))).name, Date.now() - start]).toEqual(['TimeoutError', milliseconds]);
  expect(sockets[0].isClosed).toBe(true);
});

it('times out a slow call alone, on a line that is alive', async () => {
  const authenticate = ({ method }) => (method === 'POST' ? new Promise(() => {}) : 'a');
  const { seat, sockets } = await wire({ authenticate });
  const transport = seat('a');
  const [error] = await afterWaits(
    Promise.all([transport.submit(at(0, 'a')).catch((error) => error), transport.read()]),
  );
  expect([error.name, sockets[0].isClosed]).toEqual(['TimeoutError', false]);
});

it('drops an aborted call that has not left, and ends an aborted wait on the host', async () => {
  const { seat, sockets } = await wire();
  const transport = seat('a');
  const controller = new AbortController();
  const submitted = transport.submit(at(0, 'a'), { signal: controller.signal });
  controller.abort('early');
  await expect(submitted).rejects.toBe('early');
  await expect(transport.read({ ...WAIT, signal: abortedAfter(10) })).rejects.toBe('enough');
  await vi.advanceTimersByTimeAsync(10);
  expect(sockets[0].sent.map((text) => JSON.parse(text))).toMatchObject([{ id: 2 }, { cancel: 2 }]);
  expect(vi.getTimerCount()).toBe(1);
});

it('connects afresh, once, when cookies that had worked are refused', async () => {
  let valid = 'first';
  const authenticate = ({ headers }) => (headers.get('cookie') === valid ? 'a' : undefined);
  const { seat, network, sockets } = await wire({ authenticate });
  const transport = seat('a', { token: undefined });
  const readTwice = async () => [
    await afterWaits(Promise.all([0, 1].map(() => codeOf(transport.read())))),
    sockets.length,
  ];
  expect(await readTwice()).toEqual([['unauthorized', 'unauthorized'], 1]);
  network.headers = { cookie: 'first' };
  expect(await readTwice()).toEqual([['accepted', 'accepted'], 2]);
  network.headers = { cookie: (valid = 'renewed') };
  expect(await readTwice()).toEqual([['accepted', 'accepted'], 3]);
  valid = 'signed out';
  expect(await readTwice()).toEqual([['unauthorized', 'unauthorized'], 4]);
});

it('refuses a body of over 1 MiB without sending it', async () => {
  const { seat, sockets } = await wire();
  const error = await errorOf(seat('a').submit(at(0, 'a', 'é'.repeat(2 ** 19))));
  expect([error.status, error.code, sockets]).toEqual([413, 'too_large', []]);
});

it('leaves a server that speaks something else', async () => {
  const { seat, sockets } = await wire();
  const read = seat('a').read(WAIT);
  sockets[0].server.send('{"type":"connected"}');
  expect([await errorOf(read), sockets[0].isClosed]).toEqual([expect.any(ProtocolMismatchError), true]);
});

it('plays a game through, with no revision missed, whenever sockets break or go silent', async () => {
  const faults = fc.array(fc.tuple(fc.integer({ min: 0, max: 6 }), fc.boolean()), { maxLength: 12 });
  const property = fc.asyncProperty(faults, async (plan) => {
    const { seat, sockets } = await wire();
    async function play(name) {
      const client = new TurnClient(seat(name, { timeoutMs: 5 }), { retries: Infinity, pollMs: 1 });
      const totals = [];
      for await (const view of client.watch({ from: 0 })) {
        totals[view.revision] = view.turn.total;
        if (view.extensions.session.yourTurn) await client.submit({ add: 2 }, view);
      }
      return totals;
    }
    const played = Promise.all(['a', 'b', 'watcher'].map(play));
    for (const [index, [pause, isSilent]] of plan.entries()) {
      await vi.advanceTimersByTimeAsync(pause);
      const open = sockets.filter(({ isClosed }) => !isClosed);
      if (isSilent) Object.assign(open[index % open.length] ?? {}, { isSilent });
      else open[index % open.length]?.cut();
    }
    expect(await afterWaits(played)).toEqual(Array(3).fill([0, 4, 6, 10]));
    vi.clearAllTimers();
  });
  await fc.assert(property, { numRuns: 30 });
});

it.each([
  ['http://games.test:81/', 'ws://games.test:81'],
  ['WSS://games.test', 'wss://games.test'],
  ['', 'wss://page.test'],
  ['/games', 'wss://page.test/games'],
  ['//games.test', 'wss://games.test'],
])('takes the base %j, in a page', async (baseUrl, start) => {
  vi.stubGlobal('location', new URL('https://page.test/lobby/?a#token'));
  onTestFinished(() => void vi.unstubAllGlobals());
  const { seat, sockets } = await wire();
  await errorOf(seat('a', { baseUrl, sessionId: 'a/é' }).read());
  expect(sockets[0].url).toBe(`${start}/v1/sessions/a%2F%C3%A9/socket`);
});

it.each([
  [{ baseUrl: '/games' }, 'baseUrl must be a whole URL outside a page, but is "/games"'],
  [{ baseUrl: 'ws://me:secret@games.test' }, 'baseUrl must have no user name or password'],
  [{ WebSocket: null }, 'pass that of the package "ws"'],
  [{ token: 'Bearer secret' }, /^token must be (?!.*secret)/],
])('refuses %o at once', (options, message) => {
  const seat = { baseUrl: 'http://games.test', sessionId: 's', participantId: 'a', WebSocket: class {} };
  expect(() => socketTransport({ ...seat, ...options })).toThrow(message);
});
