import { assertArray, assertKnownOptions, assertRecord, mustBe } from '../../base/guards.js';
import type { Host } from '../host/types.js';
import { createRouter, type HandlerOptions } from '../http/routes.js';
import { ServedSocket, type ServerSocket } from './served.js';
import { Upgrade, type UpgradeRequest } from './upgrade.js';

/** What `createSocketHandler` needs. */
export interface SocketHandlerOptions extends HandlerOptions {
  /** Other origins whose pages may use the player's cookies, such as `https://play.example.com`. Default: none. */
  origins?: readonly string[] | undefined;
}

/** What to call for a socket's events. */
export interface SocketListeners {
  /** For each frame. One that is not text closes the socket. */
  message(this: void, text: unknown): void;
  /** Once the socket has closed. */
  close(this: void): void;
}

/** Serves a seat's routes on each WebSocket, opened at `…/v1/sessions/:id/socket`, that you give to the result. */
export function createSocketHandler(
  host: Pick<Host, 'seat'>,
  options: SocketHandlerOptions,
): (socket: ServerSocket, request: UpgradeRequest) => SocketListeners {
  assertKnownOptions(options, 'createSocketHandler', ['authenticate', 'onError', 'origins']);
  const route = createRouter(host, options);
  const { origins = [] } = options;
  assertArray(origins, 'origins');
  origins.forEach(checkOrigin);

  return (socket, request) => {
    if (typeof socket?.send !== 'function') throw new TypeError(mustBe('socket', 'a WebSocket, with send', socket));
    assertRecord(request?.headers, 'request.headers');
    const served = new ServedSocket(socket, new Upgrade(request, origins), route);
    return { message: (text) => served.receive(text), close: () => served.end() };
  };
}

/** A pattern or a trailing slash would match no page, in silence. */
function checkOrigin(origin: string, index: number): void {
  if (typeof origin === 'string' && /^[a-z][a-z\d+.-]*:\/\/[^/*?#@A-Z\s]+$/.test(origin)) return;
  throw new TypeError(mustBe(`origins[${index}]`, 'one origin, like "https://example.com"', origin));
}
