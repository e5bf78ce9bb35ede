/**
 * A seat's routes, for HTTP and for sockets. `authenticate` decides the seat, and the host does the rest. They lie below
 * `Request` and `Response`, since building those for each frame would cost more than the turn.
 */
import { assertFunction, mustBe } from '../../base/guards.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import type { SessionResult } from '../../session/view.js';
import { MAX_WAIT_MS } from '../client/transport.js';
import { MAX_HISTORY_LIMIT } from '../host/history.js';
import { readAsText } from '../host/seat.js';
import type { Host, HostedSeat } from '../host/types.js';
import { type Hold, WaitingBodies } from './bodies.js';
import { errorReply, isPublic, type Reply, RequestError } from './replies.js';
import { readCount, readJson, readSessionId, type Target } from './request.js';

/** The platform's `Request`, named so that the library's types compile without the DOM's or Node's. */
export type WebRequest = typeof globalThis extends { Request: { prototype: infer Platform } } ? Platform : never;

/** What `createHandler` needs. */
export interface HandlerOptions {
  /** The seat that this request may act as in that session, or `undefined` for a 401. It must not read the body. */
  authenticate: (request: WebRequest, sessionId: string) => string | undefined | PromiseLike<string | undefined>;
  /** Gets each error that the client sees only as `internal`. Default: `console.error`. */
  onError?: ((error: unknown, request: WebRequest) => void) | undefined;
}

/** A request or a frame. What is costly is a function, and is made only for a call that needs it. */
export interface Call extends Target {
  method: string;
  query: string;
  body(hold: Hold): string | Promise<string>;
  /** Told once `authenticate` has given a seat. */
  onSeat?(seat: string): void;
  /** What `authenticate` and `onError` are shown. */
  request(): Request;
  /** Aborts when the caller has gone. */
  signal(): AbortSignal;
}

interface Route {
  methods: readonly string[];
  serve(seat: HostedSeat, call: Call, body?: CommandSubmission): Promise<Reply>;
}

const ROUTES: Record<string, Route> = {
  turn: {
    methods: ['GET', 'HEAD'],
    async serve(seat, call) {
      const query = new URLSearchParams(call.query);
      const after = readCount(query, 'after');
      const waitMs = Math.min(readCount(query, 'waitMs') ?? 0, MAX_WAIT_MS);
      const wait = after === undefined ? undefined : { after, waitMs, signal: call.signal() };
      return { status: 200, json: await readAsText(seat, wait), isView: true };
    },
  },

  actions: {
    methods: ['POST'],
    serve: (seat, _, body) => seat.submit(body!).then(viewReply),
  },

  drafts: {
    methods: ['POST'],
    serve: (seat, _, body) => seat.draft(body!).then(viewReply),
  },

  history: {
    methods: ['GET', 'HEAD'],
    async serve(seat, call) {
      const query = new URLSearchParams(call.query);
      const from = readCount(query, 'from');
      if (from === undefined) throw new RequestError('bad_request', 'from is missing; ask for history?from=0');
      const limit = Math.min(readCount(query, 'limit', 1) ?? MAX_HISTORY_LIMIT, MAX_HISTORY_LIMIT);
      return { status: 200, json: JSON.stringify({ turns: await seat.history({ from, limit }) }) };
    },
  },
};

/** What it returns rejects only if `onError` throws. */
export function createRouter(host: Pick<Host, 'seat'>, options: HandlerOptions): (call: Call) => Promise<Reply> {
  assertFunction(host?.seat, 'host.seat', 'pass what createHost returns');
  const { authenticate, onError = logError } = options;
  assertFunction(authenticate, 'authenticate', 'it returns the seat that a request may act as');
  assertFunction(onError, 'onError');
  const bodies = new WaitingBodies();

  return async (call) => {
    const { session, route: name } = call;
    if (session === undefined || !Object.hasOwn(ROUTES, name)) return errorReply('not_found', 'there is no such route');
    const route = ROUTES[name]!;
    if (!route.methods.includes(call.method)) {
      const allow = route.methods.join(', ');
      return errorReply('wrong_method', `${name} takes only ${allow}`, { allow });
    }
    try {
      const sessionId = readSessionId(session);
      const seat = await authenticate(call.request(), sessionId);
      if (seat === undefined || seat === null) {
        return errorReply('unauthorized', 'the request has no credentials for a seat in this session');
      }
      if (typeof seat !== 'string')
        throw new TypeError(mustBe('what authenticate returns', 'a seat or undefined', seat));
      call.onSeat?.(seat);
      const hosted = host.seat(sessionId, seat);
      if (call.method !== 'POST') return await route.serve(hosted, call);
      return await bodies.during(sessionId, seat, async (hold) =>
        route.serve(hosted, call, readJson(await call.body(hold)) as CommandSubmission),
      );
    } catch (error) {
      if (isPublic(error)) return errorReply(error.code, error.message);
      // A player who closes the page is no fault.
      const signal = call.signal();
      if (signal.aborted && error === signal.reason) return errorReply('abandoned', 'the client went away');
      onError(error, call.request());
      return errorReply('internal', 'the server failed; try again');
    }
  };
}

function viewReply(view: SessionResult): Reply {
  return { status: view.kind === 'pending' ? 202 : 200, json: JSON.stringify(view), isView: true };
}

function logError(error: unknown, { method, url }: Request): void {
  console.error('%s %s failed:', method, new URL(url).pathname, error);
}
