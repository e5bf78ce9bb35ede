import { createHandler, httpTransport, memoryStore, SessionError, TurnClient } from 'quiesce';
import { afterEach, expect, it, vi } from 'vitest';
import { afterResolving, at, WHOLE_GAME } from '../../session/tally.js';
import { table } from '../host/table.js';

afterEach(() => void vi.useRealTimers());

const bySeatHeader = (request) => request.headers.get('seat') ?? undefined;

async function served({ authenticate = bySeatHeader, ...options } = {}) {
  const kit = await table(options);
  const onError = vi.fn();
  const handler = createHandler(kit.host, { authenticate, onError });
  async function call(path, { seat = 'a', headers, ...init } = {}) {
    const url = new URL(path, 'http://games.test/any/prefix/v1/sessions/s/');
    const method = init.body === undefined ? 'GET' : 'POST';
    const response = await handler(
      new Request(url, { method, headers: { seat, ...headers }, duplex: 'half', ...init }),
    );
    return { status: response.status, body: await response.json(), headers: Object.fromEntries(response.headers) };
  }
  const post = (submission, seat = submission.participantId) =>
    call('actions', { seat, body: JSON.stringify(submission) });
  return { ...kit, handler, call, post, onError };
}

const outcome = ({ status, body }) => [status, body.code ?? body.kind];

it('answers each step of a game with the manual’s status', async () => {
  const { post } = await served();
  const steps = [
    [{ ...at(0, 'a'), protocol: 'other' }, 400, 'invalid_protocol'],
    [{ ...at(0, 'a'), sessionId: 'other' }, 400, 'wrong_session'],
    [at(0, 'a', 1, ''), 400, 'invalid_submission'],
    [at(0, 'nobody'), 403, 'unknown_participant'],
    [at(0, 'a', 9), 422, 'illegal_command'],
    [at(0, 'a'), 202, 'pending'],
    [at(0, 'a'), 202, 'pending'],
    [at(0, 'a', 2), 409, 'conflicting_intent'],
    [at(0, 'b'), 200, 'turn'],
    [at(0, 'a', 2, 'late'), 409, 'stale_turn'],
    [at(1, 'b'), 409, 'not_your_turn'],
    [at(1, 'a'), 200, 'turn'],
    [at(2, 'a'), 202, 'pending'],
    [at(2, 'b'), 200, 'turn'],
    [at(3, 'a'), 409, 'game_over'],
  ];
  for (const [submission, ...expected] of steps) expect(outcome(await post(submission))).toEqual(expected);
  expect(outcome(await post(at(0, 'b'), 'a'))).toEqual([403, 'forbidden']);
});

it('gives the seat’s view and history as JSON that no cache keeps', async () => {
  const { call, submit, host } = await served();
  for (const move of WHOLE_GAME) await submit(move);
  const seat = host.seat('s', 'a');
  const headers = { 'cache-control': 'no-store', 'content-type': 'application/json' };
  expect(await call('turn')).toEqual({ status: 200, body: await seat.read(), headers });
  expect((await call('history?from=1&limit=2')).body).toEqual({ turns: await seat.history({ from: 1, limit: 2 }) });
  expect((await call('history?from=0&limit=999')).body).toEqual({ turns: await seat.history({ from: 0 }) });
});

it.each([
  ['turn?after=-1', {}, 400, 'bad_request', 'after must be a safe integer from 0, but is "-1"'],
  ['turn?after=1&waitMs=', {}, 400, 'bad_request', 'waitMs must be'],
  ['turn?after=99999999999999999999', {}, 400, 'bad_request', 'after must be'],
  ['history', {}, 400, 'bad_request', 'from is missing'],
  ['history?from=0&limit=0', {}, 400, 'bad_request', 'limit must be a safe integer from 1'],
  ['../%E0/turn', {}, 400, 'bad_request', 'percent-encoded'],
  ['../other/turn', {}, 404, 'unknown_session', 'other'],
  ['../%00/turn', {}, 404, 'unknown_session', ''],
  ['other', {}, 404, 'not_found', 'no such route'],
  ['actions', { body: '{}', headers: { 'content-encoding': 'gzip' } }, 415, 'unsupported_encoding', '"gzip"'],
  ['turn/', {}, 404, 'not_found', 'no such route'],
  ['/v1/sessions', { body: '{}' }, 404, 'not_found', 'no such route'],
  ['actions', { body: '{' }, 400, 'bad_request', 'the body is not JSON'],
  ['actions', { method: 'POST' }, 400, 'bad_request', 'the body is not JSON'],
  ['actions', { body: 'null' }, 400, 'invalid_protocol', 'submission'],
  ['actions', { body: '{}', headers: { cookie: 'a=b' } }, 400, 'bad_request', 'Content-Type: application/json'],
])('refuses %s %o', async (path, init, status, code, message) => {
  const { call, onError } = await served();
  expect(await call(path, init)).toMatchObject({ status, body: { code, error: expect.stringContaining(message) } });
  expect(onError).not.toHaveBeenCalled();
});

it.each([
  ['GET', 'actions', 'POST'],
  ['PUT', 'drafts', 'POST'],
  ['POST', 'turn', 'GET, HEAD'],
  ['DELETE', 'history', 'GET, HEAD'],
])('answers %s %s with the methods that it allows', async (method, path, allow) => {
  const { call } = await served();
  expect(await call(path, { method })).toMatchObject({
    status: 405,
    body: { code: 'wrong_method' },
    headers: { allow },
  });
});

it.each([
  ['s/turn', 200],
  ['s/history?from=0', 200],
  ['other/turn', 404],
])('answers HEAD %s with %i and no body', async (path, status) => {
  const { handler } = await served();
  const response = await handler(
    new Request(`http://games.test/v1/sessions/${path}`, { method: 'HEAD', headers: { seat: 'a' } }),
  );
  expect([response.status, response.headers.get('content-type'), response.body]).toEqual([
    status,
    'application/json',
    null,
  ]);
});

it('reads a body with a BOM, split anywhere, with cookies, up to 1 MiB', async () => {
  const { call } = await served();
  const text = `\ufeff${JSON.stringify(at(0, 'a', 1, 'é'))}\r\n`;
  const bytes = Buffer.from(text);
  const chunks = [...[...bytes].map((byte) => Uint8Array.of(byte)), Buffer.alloc(2 ** 20 - bytes.length, ' ')];
  const headers = { cookie: 'a=b', 'content-type': 'application/json; charset=utf-8' };
  const { body } = await call('actions', { body: ReadableStream.from(chunks), headers });
  expect(body.extensions.session.receipt.submissionId).toBe('é');
});

it('refuses a larger body, whatever length it claims, and closes the connection', async () => {
  const { call } = await served();
  const endless = () => new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)) });
  for (const [body, headers] of [
    [endless(), {}],
    [endless(), { 'content-length': `${2 ** 21}` }],
    [endless(), { 'content-length': '2', 'transfer-encoding': 'chunked' }],
    [' '.repeat(2 ** 20 + 1), { 'content-length': '2' }],
  ]) {
    expect(await call('actions', { body, headers })).toMatchObject({
      status: 413,
      body: { code: 'too_large' },
      headers: { connection: 'close' },
    });
  }
});

it('has a body that was cut off sent again, and tells the operator of one that authenticate used up', async () => {
  const { call, onError } = await served({
    authenticate: async (request) => (request.headers.has('eat') && (await request.text()), 'a'),
  });
  const body = new ReadableStream({ pull: (stream) => stream.error(new Error('reset')) });
  expect(outcome(await call('actions', { body }))).toEqual([408, 'abandoned']);
  await call('actions', { body: '{}', headers: { eat: 'yes' } });
  expect(onError.mock.calls.map(([{ message }]) => message)).toEqual([expect.stringContaining('read a clone')]);
});

it('asks authenticate, with the decoded id, before it reads anything', async () => {
  const authenticate = vi.fn(async () => undefined);
  const { call } = await served({ authenticate });
  expect(await call('../a%2Fb%20%C3%A9/actions', { body: '{' })).toMatchObject({
    status: 401,
    body: { code: 'unauthorized' },
    headers: { 'www-authenticate': 'Bearer' },
  });
  expect(authenticate.mock.calls).toEqual([[expect.any(Request), 'a/b é']]);
  authenticate.mockRejectedValueOnce(new SessionError('busy', 'slow down'));
  expect(outcome(await call('turn'))).toEqual([429, 'busy']);
  authenticate.mockResolvedValueOnce(true);
  expect(outcome(await call('turn'))).toEqual([500, 'internal']);
});

it('keeps the cause of a failure from the client', async () => {
  const secret = Object.assign(new Error('hush'), { code: 'forbidden' });
  const store = memoryStore();
  const game = afterResolving(() => {
    throw secret;
  });
  const { call, post, onError } = await served({ store, game, onError() {} });
  await post(at(0, 'a'));
  const failed = await post(at(0, 'b'));
  vi.spyOn(store, 'load').mockRejectedValueOnce(secret);
  const broken = await call('turn');
  expect([outcome(failed), outcome(broken)]).toEqual([
    [500, 'resolution_failed'],
    [500, 'internal'],
  ]);
  expect(JSON.stringify([failed, broken])).not.toContain('hush');
  expect(onError.mock.calls).toEqual([[secret, expect.any(Request)]]);
});

it('holds a read until the session changes, for 25 seconds at most, and lets go of one that goes away', async () => {
  vi.useFakeTimers();
  const { call, post, read, onError } = await served();
  const { stamp } = (await read('a')).extensions.session;
  const woken = call(`turn?after=${stamp}&waitMs=9000`);
  await vi.advanceTimersByTimeAsync(8000);
  await post(at(0, 'b'));
  expect((await woken).body.extensions.session.awaiting).toEqual(['a']);

  const done = vi.fn();
  const capped = call(`turn?after=${stamp + 1}&waitMs=600000`).then(done);
  await vi.advanceTimersByTimeAsync(24_999);
  expect(done).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  await capped;

  const controller = new AbortController();
  const left = call(`turn?after=${stamp + 1}&waitMs=9000`, { signal: controller.signal });
  await vi.advanceTimersByTimeAsync(10);
  controller.abort();
  expect(outcome(await left)).toEqual([408, 'abandoned']);
  expect([vi.getTimerCount(), onError.mock.calls]).toEqual([0, []]);
});

it('serves a watcher through httpTransport', async () => {
  const { handler, submit } = await served({ authenticate: () => 'a' });
  const fetch = (url, init) => handler(new Request(url, init));
  const client = new TurnClient(
    httpTransport({ baseUrl: 'http://games.test', sessionId: 's', participantId: 'a', fetch }),
  );
  const moves = [...WHOLE_GAME];
  for (const move of moves.splice(0, 3)) await submit(move);
  const seen = [];
  for await (const { kind, revision, extensions } of client.watch({ from: 0 })) {
    seen.push(`${kind} ${revision}`);
    if (extensions.session.awaiting.length > 0 && revision === 2) setTimeout(submit, 5, moves.shift());
  }
  expect(seen).toEqual(['turn 0', 'turn 1', 'turn 2', 'pending 2', 'turn 3']);
});

it('refuses to be made without a host or authenticate', async () => {
  const { host } = await table();
  expect(() => createHandler({}, { authenticate: bySeatHeader })).toThrow('pass what createHost returns');
  expect(() => createHandler(host, {})).toThrow('authenticate must be a function');
  expect(() => createHandler(host, { auth: bySeatHeader })).toThrow('createHandler has no option "auth"');
});

it('tells any page that it is up, without asking who wants to know', async () => {
  const authenticate = vi.fn();
  const { handler } = await served({ authenticate });
  const { status, headers } = await handler(new Request('http://games.test/v1/sessions/s/socket', { method: 'HEAD' }));
  expect([status, headers.get('access-control-allow-origin'), authenticate.mock.calls]).toEqual([204, '*', []]);
});
