import fc from 'fast-check';
import { HttpError, ProtocolMismatchError, SessionError, socketTransport, TurnClient } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { at } from '../../session/tally.js';
import { abortedAfter, afterWaits, hang, inPage, useFakeTimers } from '../client/line.js';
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
  expect(sockets.map(({ sent }) => sent.slice(1))).toEqual([Array(6).fill('ping')]);
});

it.each([
  ['a ping', true, WAIT, 9000],
  ['a call', true, undefined, 9000],
  ['the upgrade', false, WAIT, 9000],
])('gives a silent socket up when %s is not answered', async (_, opens, wait, milliseconds) => {
  const { seat, sockets, network } = await wire();
  const transport = seat('a');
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
  expect(sockets[0].replies).toEqual([expect.stringContaining('abandoned')]);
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
  inPage('https://page.test/lobby/?a#token');
  const { seat, sockets } = await wire();
  await errorOf(seat('a', { baseUrl, sessionId: 'a/é' }).read());
  expect(sockets[0].url).toBe(`${start}/v1/sessions/a%2F%C3%A9/socket`);
});

it.each([
  [{ websocket: class {} }, 'socketTransport has no option "websocket"'],
  [{ baseUrl: 'ws://me:secret@games.test' }, 'baseUrl must have no user name or password'],
  [{ WebSocket: null }, 'WebSocket must be a function'],
  [{ token: 'Bearer secret' }, /^token must be (?!.*secret)/],
])('refuses %o at once', (options, message) => {
  const seat = { baseUrl: 'http://games.test', sessionId: 's', participantId: 'a', WebSocket: class {} };
  expect(() => socketTransport({ ...seat, ...options })).toThrow(message);
});

it.each([
  [{ baseUrl: '/games' }, 'baseUrl must be a whole URL outside a page, but is "/games"'],
  [{ WebSocket: undefined }, 'pass that of the package "ws"'],
])('is made with %o, as on a server that renders, and then ends a watch', async (options, message) => {
  vi.stubGlobal('WebSocket', undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  const transport = (await wire()).seat('a', options);
  await expect(new TurnClient(transport).watch().next()).rejects.toThrow(message);
});

it('leaves a host that lacks the game’s version, so that the next call may reach another', async () => {
  const authenticate = vi.fn(() => 'a').mockRejectedValueOnce(new SessionError('unknown_game', 'not here'));
  const { seat, sockets } = await wire({ authenticate });
  const transport = seat('a');
  const codes = [await afterWaits(codeOf(transport.read())), await afterWaits(codeOf(transport.read()))];
  expect([codes, sockets.length]).toEqual([['unknown_game', 'accepted'], 2]);
});

describe('in a page', () => {
  async function watching(prepare = () => {}) {
    const page = inPage();
    prepare(page);
    const kit = await wire();
    const heard = [];
    const watch = new TurnClient(kit.seat('a'), { onConnection: (isUp) => heard.push(isUp) }).watch();
    await afterWaits(watch.next());
    const next = watch.next();
    await vi.advanceTimersByTimeAsync(1000);
    return { ...page, ...kit, heard, watch, next };
  }

  it('says at once that the browser is offline, and is back at once when it is online', async () => {
    const { go, network, heard, watch, listeners } = await watching();
    network.isDown = true;
    go('offline');
    await vi.advanceTimersByTimeAsync(0);
    expect(heard).toEqual([false]);
    await vi.advanceTimersByTimeAsync(60_000);
    network.isDown = false;
    go('online');
    await vi.advanceTimersByTimeAsync(10);
    expect(heard).toEqual([false, true]);
    await watch.return();
    await vi.advanceTimersByTimeAsync(3000);
    expect(listeners()).toEqual([]);
  });

  it('takes a new socket on a new network', async () => {
    const { go, sockets, submit, next } = await watching();
    sockets[0].isSilent = true;
    await submit(at(0, 'b'));
    const start = Date.now();
    go('online');
    expect((await afterWaits(next)).value.extensions.session.awaiting).toEqual(['a']);
    expect(Date.now() - start).toBeLessThan(10);
  });

  it.each([
    ['does not answer', () => Promise.reject(new TypeError('failed'))],
    ['is answered for by a proxy', async () => ({ status: 502 })],
  ])('fails with one socket only, while the server %s', async (_, answer) => {
    const { fetch, network, sockets, heard } = await watching();
    network.isDown = true;
    fetch.mockImplementation(answer);
    sockets[0].cut();
    await vi.advanceTimersByTimeAsync(100_000);
    network.isDown = false;
    fetch.mockResolvedValue({ status: 404 });
    await vi.advanceTimersByTimeAsync(5010);
    expect([sockets.length, heard]).toEqual([3, [false, true]]);
    expect(fetch.mock.lastCall).toMatchObject(['https://games.test/any/v1/sessions/s/socket', { method: 'HEAD' }]);
  });

  it('does not wait for an answer over HTTP that it asked for on the old network', async () => {
    const { fetch, go, network, sockets, heard } = await watching();
    network.isDown = true;
    fetch.mockImplementationOnce(hang);
    sockets[0].cut();
    await vi.advanceTimersByTimeAsync(3000);
    network.isDown = false;
    go('online');
    await vi.advanceTimersByTimeAsync(10);
    expect(heard).toEqual([false, true]);
  });

  it('does not wait for HTTP where only sockets get through', async () => {
    const { network, sockets, heard } = await watching(({ fetch }) =>
      fetch.mockRejectedValue(new TypeError('blocked')),
    );
    network.isDown = true;
    sockets[0].cut();
    await vi.advanceTimersByTimeAsync(20_000);
    network.isDown = false;
    await vi.advanceTimersByTimeAsync(5010);
    expect(heard).toEqual([false, true]);
  });
});
