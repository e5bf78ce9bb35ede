import { once } from 'node:events';
import { createServer } from 'node:http';
import { createSubmission, HttpError, httpTransport, ProtocolMismatchError, TurnClient, turnEnvelope } from 'quiesce';
import { expect, it, onTestFinished, vi } from 'vitest';
import { inPage } from '../client/line.js';

const seat = { baseUrl: 'http://127.0.0.1', sessionId: 's', participantId: 'a' };
const answering = (body, status = 200) => httpTransport({ ...seat, fetch: async () => new Response(body, { status }) });

it('speaks the protocol, with the id percent-encoded under the base path', async () => {
  const sessionId = 'a/b ?#%é';
  const view = turnEnvelope(sessionId, 0, {});
  const fetch = vi.fn(async () => Response.json(view));
  const transport = httpTransport({ ...seat, baseUrl: '/games/', sessionId, token: 'key\r\n', fetch });
  const submission = createSubmission(view, 'a', '1', 'go');
  expect([await transport.read(), await transport.submit(submission)]).toEqual([view, view]);

  const url = '/games/v1/sessions/a%2Fb%20%3F%23%25%C3%A9';
  const signal = expect.any(AbortSignal);
  const authorization = 'Bearer key';
  const headers = { authorization, 'content-type': 'application/json' };
  expect(fetch.mock.calls).toEqual([
    [`${url}/turn`, { method: 'GET', headers: { authorization }, cache: 'no-store', signal }],
    [`${url}/actions`, { method: 'POST', headers, body: JSON.stringify(submission), cache: 'no-store', signal }],
  ]);
});

it.each([
  [409, '{"error":"too late","code":"stale_turn"}', 'too late', 'stale_turn'],
  [502, '<h1>Bad Gateway</h1>', 'GET http://127.0.0.1/v1/sessions/s/turn answered 502', undefined],
  [400, '{"error":{},"code":7}', 'GET http://127.0.0.1/v1/sessions/s/turn answered 400', undefined],
])('turns a %i into an HttpError', async (status, body, message, code) => {
  const error = await answering(body, status)
    .read()
    .catch((error) => error);
  expect(error).toBeInstanceOf(HttpError);
  expect(error).toMatchObject({ status, message, code });
});

it.each([
  ['<h1>Sign in</h1>', 'answered 200, but not with JSON: "<h1>Sign in</h1>"'],
  ['{"ok":true}', 'envelope.protocol'],
  [JSON.stringify(turnEnvelope('other', 0, {})), 'but for session "other"'],
])('does not take %s for an answer', async (body, message) => {
  await expect(answering(body).read()).rejects.toThrow(ProtocolMismatchError);
  await expect(answering(body).read()).rejects.toThrow(message);
});

it('asks for a waiting read and for history', async () => {
  const view = turnEnvelope('s', 3, {});
  const fetch = vi.fn(async (url) => Response.json(url.includes('history') ? { turns: [view] } : view));
  const transport = httpTransport({ ...seat, baseUrl: '', fetch });
  await transport.read({ after: 0, waitMs: 60_000 });
  expect([await transport.history({ from: 3 }), await transport.history({ from: 3, limit: 1 })]).toEqual([
    [view],
    [view],
  ]);
  expect(fetch.mock.calls.map(([url]) => url.replace('/v1/sessions/s/', ''))).toEqual([
    'turn?after=0&waitMs=5000',
    'history?from=3',
    'history?from=3&limit=1',
  ]);
  await expect(answering('{}').history({ from: 0 })).rejects.toThrow('history.turns must be an array');
  await expect(answering('{"turns":[{}]}').history({ from: 0 })).rejects.toThrow(ProtocolMismatchError);
  await expect(transport.history({ from: '0&x' })).rejects.toThrow('from must be a safe integer');
});

it('gives a waiting read up within the timeout, passes an abort on, and leaves no timer', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const fetch = vi.fn(() => new Promise(() => {}));
  const transport = httpTransport({ ...seat, timeoutMs: 1000, fetch });
  const controller = new AbortController();
  const reads = [undefined, controller.signal].map((signal) => transport.read({ after: 1, waitMs: 900, signal }));
  const outcomes = Promise.allSettled(reads);
  const aborted = () => fetch.mock.calls.map(([, { signal }]) => signal.aborted);
  controller.abort('enough');
  await vi.advanceTimersByTimeAsync(999);
  expect([aborted(), vi.getTimerCount()]).toEqual([[false, true], 1]);
  await vi.advanceTimersByTimeAsync(1);
  expect(await outcomes).toMatchObject([{ reason: { name: 'TimeoutError' } }, { reason: 'enough' }]);
});

it.each([
  [{ 'Retry-After': '120' }, 120_000],
  [{ 'Retry-After': 'Fri, 31 Dec 1999 23:59:59 GMT', Date: 'Fri, 31 Dec 1999 23:59:50 GMT' }, 9000],
  [{ 'Retry-After': 'Fri, 31 Dec 1999 23:59:59 GMT' }, undefined],
  [{ 'Retry-After': 'soon' }, undefined],
  [{}, undefined],
])('reads %o as a pause of %s ms', async (headers, retryAfterMs) => {
  const transport = httpTransport({ ...seat, fetch: async () => new Response('', { status: 503, headers }) });
  await expect(transport.read()).rejects.toMatchObject({ status: 503, retryAfterMs });
});

async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

it('blames a redirect for the token or the method that it lost', async () => {
  const view = turnEnvelope('s', 0, {});
  const host = await listen(({ headers }, response) => {
    if (headers.authorization) return response.end(JSON.stringify(view));
    response.writeHead(401).end('{"error":"no token","code":"unauthorized"}');
  });
  const baseUrl = await listen(({ url }, response) =>
    response.writeHead(308, { location: `${host}${url}?key=1` }).end(),
  );
  const message = `was redirected to ${host}/v1/sessions/s/turn (is baseUrl`;
  await expect(httpTransport({ ...seat, baseUrl, token: 'key' }).read()).rejects.toThrow(message);
  const manual = (url, init) => fetch(url, { ...init, redirect: 'manual' });
  await expect(httpTransport({ ...seat, baseUrl, fetch: manual }).read()).rejects.toThrow(message);

  const moved = await listen(({ method }, response) => {
    if (method === 'POST') return response.writeHead(301, { location: '/new' }).end();
    response.writeHead(404).end('{"error":"no such route","code":"not_found"}');
  });
  const submitted = httpTransport({ ...seat, baseUrl: moved }).submit(createSubmission(view, 'a', '1', 'go'));
  await expect(submitted).rejects.toThrow(`was redirected to ${moved}/new`);
});

it.each(['', '/', '/@me/games', '//games.test', 'http://[::1]:80/a', 'HTTPS://games.test/'])(
  'takes the base %j',
  async (baseUrl) => {
    const fetch = vi.fn(async () => Response.json(turnEnvelope('s', 0, {})));
    await httpTransport({ ...seat, baseUrl, fetch }).read();
    expect(fetch.mock.calls[0][0]).toBe(`${baseUrl.replace(/\/$/, '')}/v1/sessions/s/turn`);
  },
);

it('times out on a reply that stops half way', async () => {
  const baseUrl = await listen((_, response) => response.write('{'));
  const transport = httpTransport({ ...seat, baseUrl, timeoutMs: 200 });
  await expect(transport.read()).rejects.toMatchObject({ name: 'TimeoutError' });
});

it('times out although a custom fetch ignores the signal', async () => {
  const transport = httpTransport({ ...seat, baseUrl: '', timeoutMs: 20, fetch: () => new Promise(() => {}) });
  await expect(transport.read()).rejects.toMatchObject({ name: 'TimeoutError' });
});

it.each([
  [{ baseUrl: 'localhost:8787' }, 'baseUrl must start with "http://"'],
  [{ baseUrl: 'http://127.0.0.1?a=b' }, 'have no query'],
  [{ baseUrl: 'http://127.0.0.1?key=secret' }, /^baseUrl must (?!.*secret)/],
  ...[
    'http://me:secret@games.test',
    'me:secret@games.test',
    'http://me:secret/1@games.test',
    '//secret@games.test',
  ].map((baseUrl) => [{ baseUrl }, /^baseUrl must have no user name or password(?!.*secret)/]),
  [{ baseUrl: undefined }, 'but is undefined'],
  [{ sessionId: '.' }, 'sessionId "." cannot be written in a URL'],
  [{ sessionId: '..' }, 'sessionId ".." cannot be written in a URL'],
  [{ sessionId: 'a\ud800' }, 'cannot be written in a URL'],
  [{ sessionId: ' ' }, 'sessionId must be a non-blank string'],
  [{ participantId: 'no spaces' }, 'participantId must match'],
  [{ token: 'Bearer secret' }, /^token must be (?!.*secret)/],
  [{ timeout: 5 }, 'httpTransport has no option "timeout"'],
  [{ fetch: 1 }, 'fetch must be a function'],
  [{ timeoutMs: 0 }, 'timeoutMs must be an integer from 1'],
])('refuses %o at once', (options, message) => {
  expect(() => httpTransport({ ...seat, ...options })).toThrow(message);
});

it.each(['offline', 'online'])('gives a request up when the browser goes %s', async (type) => {
  const { go, fetch, listeners } = inPage();
  fetch.mockReturnValue(new Promise(() => {}));
  const read = httpTransport({ ...seat, baseUrl: '' }).read();
  go(type);
  await expect(read).rejects.toThrow(`the browser went ${type}`);
  expect([fetch.mock.calls[0][1].signal.aborted, listeners()]).toEqual([true, []]);
});

it('ends a watch whose baseUrl is a path, outside a page', async () => {
  const watch = new TurnClient(httpTransport({ ...seat, baseUrl: '/games' })).watch();
  await expect(watch.next()).rejects.toThrow('baseUrl must be a whole URL outside a page, but is "/games"');
});
