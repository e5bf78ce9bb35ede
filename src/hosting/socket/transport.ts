import { assertFunction, mustBe } from '../../base/guards.js';
import type { Transport } from '../client/transport.js';
import { HttpError } from '../http/error.js';
import { type Address, type Exchange, remoteSeat, type RemoteSeatOptions } from '../http/remote.js';
import { isTooLarge, tooLarge } from '../http/request.js';
import { readBody } from '../http/response.js';
import { type ClientSocket, Connection } from './connection.js';

type SocketClass = new (url: string) => ClientSocket;

/** Where a seat is served over a WebSocket, and what opens it. */
export interface SocketTransportOptions extends RemoteSeatOptions {
  /** Default: the platform's. Node has none before version 22; pass that of the package `ws`. */
  WebSocket?: SocketClass | undefined;
}

/** A seat over a WebSocket, for `TurnClient`. It connects when needed and closes when idle, so it needs no closing. */
export function socketTransport<Observation = unknown, Command = unknown, LegalCommand = Command>(
  options: SocketTransportOptions,
): Required<Transport<Observation, Command, LegalCommand>> {
  const { baseUrl, WebSocket = globalThis.WebSocket } = options;
  assertFunction(WebSocket, 'WebSocket', 'where the platform has none, pass that of the package "ws"');
  const overHttp = typeof baseUrl === 'string' ? baseUrl.replace(/^ws(?=s?:)/i, 'http') : baseUrl;
  return remoteSeat({ ...options, baseUrl: overHttp }, (address) => connect(WebSocket, address));
}

function connect(WebSocket: SocketClass, { url: base, ...rest }: Address): Exchange {
  const url = socketUrl(base);
  let current: Connection | undefined;

  return async function exchange(call, isRetry: boolean = false): Promise<unknown> {
    // A server closes a socket whose frame is too large, which would look like a loss.
    if (call.body !== undefined && isTooLarge(call.body)) throw new HttpError(413, tooLarge().message, 'too_large');
    if (current === undefined || current.isClosed) current = new Connection(new WebSocket(url), { url, ...rest });
    const connection = current;
    const answer = await connection.call(call);
    if (answer.status === 401) {
      // A socket keeps the cookies that it was opened with, and they may have been renewed since.
      if (current === connection) current = undefined;
      call.signal?.throwIfAborted();
      if (connection.hasWorked && !isRetry) return exchange(call, true);
    }
    return readBody(answer, answer.text, `${call.path} on ${url}`);
  };
}

function socketUrl(sessionUrl: string): string {
  const page = (globalThis as { location?: { href: string } }).location?.href;
  if (page === undefined && sessionUrl.startsWith('/')) {
    throw new TypeError(
      mustBe('baseUrl', 'a whole URL outside a page', sessionUrl.replace(/\/v1\/sessions\/[^/]+$/, '')),
    );
  }
  return new URL(`${sessionUrl}/socket`, page).href.replace(/^http/, 'ws');
}
