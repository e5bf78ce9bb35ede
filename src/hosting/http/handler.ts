/** A seat's three routes. `authenticate` decides the seat, and the host does the rest. */
import { assertFunction, assertKnownOptions, mustBe } from '../../base/guards.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import { MAX_WAIT_MS } from '../client/transport.js';
import { MAX_HISTORY_LIMIT } from '../host/host.js';
import type { Host, HostedSeat } from '../host/types.js';
import { errorReply, isPublic, reply, RequestError } from './replies.js';
import { readCount, readJson, readSessionId } from './request.js';

// Named so that the library's types compile without the DOM's or Node's.
type WebRequest = typeof globalThis extends { Request: { prototype: infer Platform } } ? Platform : never;
type WebResponse = typeof globalThis extends { Response: { prototype: infer Platform } } ? Platform : never;

/** What `createHandler` needs. */
export interface HandlerOptions {
  /** The seat that this request may act as in that session, or `undefined` for a 401. It must not read the body. */
  authenticate: (request: WebRequest, sessionId: string) => string | undefined | PromiseLike<string | undefined>;
  /** Gets each error that the client sees only as `internal`. Default: `console.error`. */
  onError?: ((error: unknown, request: WebRequest) => void) | undefined;
}

type Route = (seat: HostedSeat, request: Request, url: URL) => Promise<Response>;

const PATH = /\/v1\/sessions\/([^/]+)\/([^/]+)$/;

const ROUTES: Record<string, Route> = {
  async 'GET turn'(seat, request, { searchParams }) {
    const after = readCount(searchParams, 'after');
    const waitMs = Math.min(readCount(searchParams, 'waitMs') ?? 0, MAX_WAIT_MS);
    return reply(200, await seat.read(after === undefined ? undefined : { after, waitMs, signal: request.signal }));
  },

  async 'POST actions'(seat, request) {
    const view = await seat.submit((await readJson(request)) as CommandSubmission);
    return reply(view.kind === 'pending' ? 202 : 200, view);
  },

  async 'GET history'(seat, _, { searchParams }) {
    const from = readCount(searchParams, 'from');
    if (from === undefined) throw new RequestError('bad_request', 'from is missing; ask for history?from=0');
    const limit = Math.min(readCount(searchParams, 'limit', 1) ?? MAX_HISTORY_LIMIT, MAX_HISTORY_LIMIT);
    return reply(200, { turns: await seat.history({ from, limit }) });
  },
};

/** Serves `…/v1/sessions/:id/turn`, `actions` and `history` under any path prefix, wherever there is a `Request`. */
export function createHandler(
  host: Pick<Host, 'seat'>,
  options: HandlerOptions,
): (request: WebRequest) => Promise<WebResponse> {
  assertFunction(host?.seat, 'host.seat', 'pass what createHost returns');
  assertKnownOptions(options, 'createHandler', ['authenticate', 'onError']);
  const { authenticate, onError = logError } = options;
  assertFunction(authenticate, 'authenticate', 'it returns the seat that a request may act as');
  assertFunction(onError, 'onError');

  async function serve(request: Request, url: URL): Promise<Response> {
    const [, id, name] = PATH.exec(url.pathname) ?? [];
    const route = ROUTES[`${request.method} ${name}`];
    if (route === undefined) return errorReply('not_found', 'there is no such route');
    const sessionId = readSessionId(id!);
    const seat = await authenticate(request, sessionId);
    if (seat === undefined || seat === null) {
      return errorReply('unauthorized', 'the request has no credentials for a seat in this session');
    }
    if (typeof seat !== 'string') throw new TypeError(mustBe('what authenticate returns', 'a seat or undefined', seat));
    return route(host.seat(sessionId, seat), request, url);
  }

  return async (request) => {
    const url = new URL(request.url);
    try {
      return await serve(request, url);
    } catch (error) {
      if (isPublic(error)) return errorReply(error.code, error.message);
      // A player who closes the page is no fault.
      if (!request.signal.aborted || error !== request.signal.reason) onError(error, request);
      return errorReply('internal', 'the server failed; try again');
    }
  };
}

function logError(error: unknown, { method, url }: Request): void {
  console.error('%s %s failed:', method, new URL(url).pathname, error);
}
