import { createSocketHandler, memoryStore } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { at } from '../../session/tally.js';
import { afterWaits, useFakeTimers } from '../client/line.js';
import { codeOf } from '../host/table.js';
import { byToken, wire } from './wire.js';

useFakeTimers();

const call = (id, path = 'turn') => JSON.stringify({ id, path, token: 'a' });
const heads = ({ replies }) => replies.map((text) => JSON.parse(text.split('\n')[0]));
const settle = () => vi.advanceTimersByTimeAsync(5);
const WAIT = 'turn?after=99&waitMs=25000';

it('speaks the manual’s frames, and answers each call when it is ready', async () => {
  const { raw, read } = await wire();
  const socket = raw();
  const frames = [call(1, WAIT), `${call(2, 'actions')}\n${JSON.stringify(at(0, 'a'))}`, 'ping', '{"cancel":1}'];
  for (const frame of frames) {
    socket.send(frame);
    await settle();
  }
  expect(socket.replies).toEqual([
    `{"id":2,"status":202}\n${JSON.stringify(await read('a'))}`,
    'pong',
    '{"id":1,"status":408}\n{"error":"the client went away","code":"abandoned"}',
  ]);
});

it.each([
  [call(1, 'other'), 404],
  [call(1, 'constructor'), 404],
  [call(1, 'actions'), 405],
  [call(1, 'turn?after=x'), 400],
  [`${call(1, 'actions')}\n{`, 400],
  [`${call(1, 'actions')}\n"${'é'.repeat(2 ** 19)}"`, 413],
])('answers bad call %# as HTTP would, and stays open', async (frame, status) => {
  const socket = (await wire()).raw();
  socket.send(frame);
  await settle();
  expect([heads(socket), socket.isClosed]).toEqual([[{ id: 1, status }], false]);
});

it.each([
  '',
  'hello',
  'null',
  '[]',
  '{"id":"1","path":"turn"}',
  '{"id":2}',
  '{"id":2,"path":"../other/turn"}',
  '{"id":2,"path":"turn","token":"a\\r\\nb"}',
  JSON.stringify({ id: 2, path: 'turn', token: 'a'.repeat(20_000) }),
  call(1),
  new Uint8Array(1),
])('closes a socket that sends junk %#, and lets go of its calls', async (junk) => {
  const { raw, onError } = await wire();
  const socket = raw();
  for (const frame of [call(1, WAIT), junk, call(3)]) socket.send(frame);
  await settle();
  expect([socket.isClosed, socket.replies, vi.getTimerCount(), onError.mock.calls]).toEqual([true, [], 0, []]);
});

describe('authenticate', () => {
  it('is asked for every call, as it would be over HTTP', async () => {
    const asked = [];
    const authenticate = (request, sessionId) => {
      asked.push([request.method, new URL(request.url).pathname, request.headers.get('authorization'), sessionId]);
      return asked.length < 4 ? 'a' : undefined;
    };
    const { seat, sockets } = await wire({ authenticate });
    const transport = seat('a', { token: 'secret' });
    await afterWaits(transport.read());
    await afterWaits(transport.submit(at(0, 'a')));
    await afterWaits(transport.history({ from: 0 }));
    expect(await afterWaits(codeOf(transport.read()))).toBe('unauthorized');
    expect(asked.slice(0, 4)).toEqual(
      ['GET turn', 'POST actions', 'GET history', 'GET turn']
        .map((text) => text.split(' '))
        .map(([method, route]) => [method, `/any/v1/sessions/s/${route}`, 'Bearer secret', 's']),
    );
    expect(sockets[0].url).toBe('wss://games.test/any/v1/sessions/s/socket');
  });

  it('sees each call’s own token', async () => {
    const socket = (await wire()).raw();
    for (const [id, token] of ['a', 'nobody', undefined].entries())
      socket.send(JSON.stringify({ id, path: 'turn', token }));
    await settle();
    expect(heads(socket)).toEqual([200, 403, 401].map((status, id) => ({ id, status })));
  });

  it.each([
    [undefined, 'accepted', ['seat=a', 'Basic YQ==']],
    ['https://games.test', 'accepted', ['seat=a', 'Basic YQ==']],
    ['https://friend.test', 'accepted', ['seat=a', 'Basic YQ==']],
    ['https://games.test:8443', 'forbidden', undefined],
    ['https://games.test.other.test', 'forbidden', undefined],
    ['null', 'forbidden', undefined],
  ])('without a token, a call from the origin %s is %s', async (origin, outcome, seen) => {
    const authenticate = vi.fn(() => 'a');
    const { seat, network } = await wire({ authenticate, origins: ['https://friend.test'] });
    network.headers = { cookie: 'seat=a', authorization: 'Basic YQ==', ...(origin && { origin }) };
    expect(await afterWaits(codeOf(seat('a', { token: undefined }).read()))).toBe(outcome);
    const headers = authenticate.mock.lastCall?.[0].headers;
    expect(headers && [headers.get('cookie'), headers.get('authorization')]).toEqual(seen);
  });

  it('sees the token of another origin’s page, and not the player’s cookies', async () => {
    const authenticate = vi.fn(byToken);
    const { seat, network } = await wire({ authenticate });
    network.headers = { cookie: 'seat=b', origin: 'https://other.test' };
    await afterWaits(seat('a').read());
    expect(Object.fromEntries(authenticate.mock.lastCall[0].headers)).toEqual({
      authorization: 'Bearer a',
      origin: 'https://other.test',
    });
  });

  it.each([
    ['/v1/sessions/s/socket?x=1', 'games.test', 'http://games.test', 200],
    ['//other.test/v1/sessions/s/socket', 'games.test', 'http://other.test', 403],
    ['http://other.test/v1/sessions/s/socket', 'games.test', 'http://other.test', 403],
    ['/v1/sessions/s/turn', 'games.test', undefined, 404],
    ['/v1/sessions/%E0/socket', undefined, undefined, 400],
    ['/v1/sessions/s/socket', 'no host', undefined, 404],
  ])('takes Node’s request for %s on %s, from %s: %s', async (url, host, origin, outcome) => {
    const { accept } = await wire({ authenticate: () => 'a' });
    const heard = [];
    const socket = {
      send: (text) => heard.push(JSON.parse(text.split('\n')[0]).status),
      close: () => heard.push('closed'),
    };
    accept(socket, { url, headers: { ...(host && { host }), ...(origin && { origin }) } }).message(
      '{"id":1,"path":"turn"}',
    );
    await settle();
    expect(heard).toEqual([outcome]);
  });
});

describe('a client that does not read', () => {
  it('has its replies held, and gets them all once it reads', async () => {
    const socket = (await wire()).raw();
    socket.server.bufferedAmount = 2 ** 20;
    for (const frame of [call(1), 'ping', call(2)]) socket.send(frame);
    await vi.advanceTimersByTimeAsync(20_000);
    expect(socket.replies).toEqual([]);
    socket.server.bufferedAmount = 0;
    await vi.advanceTimersByTimeAsync(1005);
    socket.send(call(3));
    await settle();
    expect(heads(socket).map(({ id }) => id)).toEqual([1, 2, 3]);
  });

  it('has one timer for all its held replies', async () => {
    const socket = (await wire()).raw();
    socket.server.bufferedAmount = 2 ** 20;
    const timersAfter = async (id) => (socket.send(call(id)), await settle(), vi.getTimerCount());
    const first = await timersAfter(1);
    expect(await timersAfter(2)).toBe(first);
  });

  it('costs 32 calls, and is then closed', async () => {
    const authenticate = vi.fn(byToken);
    const socket = (await wire({ authenticate })).raw();
    socket.server.bufferedAmount = 2 ** 20;
    for (let id = 0; id < 100; id++) {
      socket.send(call(id));
      await settle();
    }
    expect([authenticate.mock.calls.length, socket.replies, socket.isClosed, vi.getTimerCount()]).toEqual([
      32,
      [],
      true,
      0,
    ]);
  });
});

describe('a socket without an authorized call in hand', () => {
  const unauthorized = (id) => JSON.stringify({ id, path: 'turn' });

  it.each([
    ['that never speaks', () => {}, 30],
    ['that only pings', (socket) => socket.send('ping'), 30],
    ['that is unauthorized', (socket, second) => socket.send(unauthorized(second)), 30],
    ['whose last call was at 10 s', (socket, second) => second === 10 && socket.send(call(1)), 40],
    ['whose read waited from 20 s to 45 s', (socket, second) => second === 20 && socket.send(call(1, WAIT)), 75],
    [
      'that never reads its reply',
      (socket, second) => second === 10 && ((socket.server.bufferedAmount = 2 ** 20), socket.send(call(1))),
      40,
    ],
  ])('is closed after 30 s: one %s', async (_, act, closedAt) => {
    const socket = (await wire()).raw();
    let second = 0;
    for (await settle(); !socket.isClosed && second < 100; second++) {
      act(socket, second);
      await vi.advanceTimersByTimeAsync(1000);
    }
    await settle();
    expect([second, vi.getTimerCount()]).toEqual([closedAt, 0]);
  });
});

it('answers busy past 32 calls in hand, until one ends', async () => {
  const socket = (await wire()).raw();
  for (let id = 1; id <= 33; id++) socket.send(call(id, WAIT));
  socket.send('{"cancel":5}');
  await settle();
  socket.send(call(34));
  await settle();
  expect(heads(socket)).toEqual([
    { id: 33, status: 429 },
    { id: 5, status: 408 },
    { id: 34, status: 200 },
  ]);
  socket.close();
  await settle();
  expect([socket.replies.length, vi.getTimerCount()]).toEqual([3, 0]);
});

it('tells onError, and not the client, why it failed; and outlives an onError or a socket that throws', async () => {
  const store = memoryStore();
  const { raw, onError } = await wire({ store });
  const secret = new Error('hush');
  const raise = () => {
    throw secret;
  };
  const [first, second, third] = [raw(), raw(), raw()];
  vi.spyOn(store, 'load').mockRejectedValue(secret);
  onError.mockImplementationOnce(() => {}).mockImplementationOnce(raise);
  third.server.send = raise;
  for (const socket of [first, second, third]) {
    socket.send(call(1));
    await settle();
  }
  expect(first.replies).toEqual(['{"id":1,"status":500}\n{"error":"the server failed; try again","code":"internal"}']);
  expect(onError.mock.calls[0]).toEqual([secret, expect.any(Request)]);
  expect([first, second, third].map(({ isClosed }) => isClosed)).toEqual([false, true, true]);
});

it('refuses a bad option or argument by name', async () => {
  const { host, accept } = await wire();
  const create = (options) => () => createSocketHandler(host, { authenticate: byToken, ...options });
  expect(create({ authenticate: undefined })).toThrow('authenticate must be a function');
  expect(create({ origin: [] })).toThrow('createSocketHandler has no option "origin"');
  expect(create({ origins: 'https://a.test' })).toThrow('origins must be an array');
  for (const origin of ['*', 'a.test', 'https://a.test/', 'https://*.test', 'null']) {
    expect(create({ origins: [origin] })).toThrow('origins[0] must be one origin');
  }
  expect(() => accept({})).toThrow('socket must be a WebSocket');
  expect(() => accept({ send() {} })).toThrow('request.headers must be an object');
});
