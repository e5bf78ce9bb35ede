import { once } from 'node:events';
import { createServer } from 'node:http';
import { createSubmission, HttpError, httpTransport, ProtocolMismatchError, turnEnvelope } from 'quiesce';
import { expect, it, onTestFinished, vi } from 'vitest';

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
    [`${url}/turn`, { method: 'GET', headers: { authorization }, signal }],
    [`${url}/actions`, { method: 'POST', headers, body: JSON.stringify(submission), signal }],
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

it('times out on a reply that stops half way', async () => {
  const server = createServer((_, response) => response.write('{')).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const transport = httpTransport({ ...seat, baseUrl: `http://127.0.0.1:${server.address().port}`, timeoutMs: 200 });
  await expect(transport.read()).rejects.toMatchObject({ name: 'TimeoutError' });
});

it('times out although a custom fetch ignores the signal', async () => {
  const transport = httpTransport({ ...seat, baseUrl: '', timeoutMs: 20, fetch: () => new Promise(() => {}) });
  await expect(transport.read()).rejects.toMatchObject({ name: 'TimeoutError' });
});

it.each([
  [{ baseUrl: 'localhost:8787' }, 'baseUrl must start with "http://"'],
  [{ baseUrl: 'http://127.0.0.1?a=b' }, 'have no query'],
  [{ baseUrl: undefined }, 'but is undefined'],
  [{ sessionId: '.' }, 'sessionId "." cannot be written in a URL'],
  [{ sessionId: '..' }, 'sessionId ".." cannot be written in a URL'],
  [{ sessionId: 'a\ud800' }, 'cannot be written in a URL'],
  [{ sessionId: ' ' }, 'sessionId must be a non-blank string'],
  [{ participantId: 'no spaces' }, 'participantId must match'],
  [{ token: 'Bearer secret' }, /^token must be (?!.*secret)/],
  [{ timeoutMs: 0 }, 'timeoutMs must be an integer from 1'],
])('refuses %o at once', (options, message) => {
  expect(() => httpTransport({ ...seat, ...options })).toThrow(message);
});
