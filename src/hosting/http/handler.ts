/** The routes over HTTP: from a `Request` to a call, and from its reply to a `Response`. */
import { assertKnownOptions, mustBe } from '../../base/guards.js';
import type { Host } from '../host/types.js';
import type { Hold } from './bodies.js';
import { RequestError } from './replies.js';
import { MAX_BODY_BYTES, readTarget, tooLarge } from './request.js';
import { createRouter, type HandlerOptions, type WebRequest } from './routes.js';

type WebResponse = typeof globalThis extends { Response: { prototype: infer Platform } } ? Platform : never;

/** Serves `…/v1/sessions/:id/turn`, `actions`, `drafts` and `history` under any prefix, wherever there is a `Request`. */
export function createHandler(
  host: Pick<Host, 'seat'>,
  options: HandlerOptions,
): (request: WebRequest) => Promise<WebResponse> {
  assertKnownOptions(options, 'createHandler', ['authenticate', 'onError']);
  const route = createRouter(host, options);

  return async (request) => {
    const { method } = request;
    const { pathname: path, search: query } = new URL(request.url);
    // A page asks this before it opens a socket again. The answer tells no site anything but that the server is up.
    if (method === 'HEAD' && path.endsWith('/socket')) {
      return new Response(null, { status: 204, headers: { 'access-control-allow-origin': '*' } });
    }
    const { session, route: name } = readTarget(path);
    const { status, json, headers } = await route({
      method,
      session,
      route: name,
      query,
      body: (hold) => readText(request, hold),
      request: () => request,
      signal: () => request.signal,
    });
    return new Response(method === 'HEAD' ? null : json, {
      status,
      headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
    });
  };
}

/** A server holds a body to its stated length, and reads it without the cost of a stream. Any other may be endless. */
async function readText(request: Request, hold: Hold): Promise<string> {
  const { headers } = request;
  checkBodyType(headers);
  if (request.bodyUsed) throw new TypeError('the body has been read, by authenticate or before; read a clone instead');
  const length = headers.get('content-length');
  if (Number(length) > MAX_BODY_BYTES) throw tooLarge();
  if (length !== null && !headers.has('transfer-encoding')) {
    hold(Number(length) || 0);
    return request.text().catch(refuseCutBody);
  }
  if (request.body === null) return '';
  const reader = request.body.getReader();
  const decoder = new TextDecoder();
  let text = '';
  for (let size = 0; ;) {
    const { done, value } = await reader.read().catch(refuseCutBody);
    if (done) return text + decoder.decode();
    size += value.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    hold(value.length);
    text += decoder.decode(value, { stream: true });
  }
}

function checkBodyType(headers: Headers): void {
  // A form on another site is sent with the player's cookies, but cannot have this type.
  if (headers.has('cookie') && !/^application\/json\s*(;|$)/i.test(headers.get('content-type') ?? '')) {
    throw new RequestError('bad_request', 'a request with cookies needs "Content-Type: application/json"');
  }
  const encoding = headers.get('content-encoding');
  if (encoding && encoding.toLowerCase() !== 'identity') {
    throw new RequestError('unsupported_encoding', mustBe('Content-Encoding', 'absent', encoding, 'send plain JSON'));
  }
}

function refuseCutBody(): never {
  throw new RequestError('abandoned', 'the body did not arrive whole; try again');
}
