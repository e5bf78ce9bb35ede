import { untilAborted } from '../../base/signal.js';
import { onNetworkChange, type Transport } from '../client/transport.js';
import { pageUrl, unusable, wholeUrl } from '../http/address.js';
import {
  type Address,
  type Carrier,
  checkOptions,
  type Outgoing,
  remoteSeat,
  type RemoteSeatOptions,
} from '../http/remote.js';
import { isTooLarge, tooLarge } from '../http/request.js';
import { HttpError, readBody } from '../http/response.js';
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
  checkOptions(options, 'socketTransport', 'WebSocket');
  const { baseUrl, WebSocket } = options;
  const overHttp = typeof baseUrl === 'string' ? baseUrl.replace(/^ws(?=s?:)/i, 'http') : baseUrl;
  return remoteSeat({ ...options, baseUrl: overHttp }, (address) => connect(WebSocket, address));
}

/**
 * Browsers hold a new socket back once several have failed, Firefox for up to a minute. So after one failure, a page
 * opens no more until the server answers over HTTP.
 */
function connect(OwnSocket: SocketClass | undefined, address: Address): Carrier {
  let current: Connection | undefined;
  /** Found out while the server is up, since a page's policy or a proxy may let only sockets through. */
  let canProbe = false;

  function open(): Connection {
    const WebSocket: SocketClass | undefined = OwnSocket ?? globalThis.WebSocket;
    const url = `${wholeUrl(address.url).replace(/^http/, 'ws')}/socket`;
    if (WebSocket === undefined) throw unusable('this platform has no WebSocket; pass that of the package "ws"');
    return new Connection(new WebSocket(url), { ...address, url }, () => {
      if (!canProbe && pageUrl() !== undefined) void answersOverHttp(address).then((answers) => (canProbe ||= answers));
    });
  }

  function exchange(call: Outgoing): Promise<unknown> {
    // A server closes a socket whose frame is too large, which would look like a loss.
    if (call.body !== undefined && isTooLarge(call.body)) throw new HttpError(413, tooLarge().message, 'too_large');
    return canProbe && current?.state === 'failed' ? probeAndSend(call) : send(call);
  }

  async function probeAndSend(call: Outgoing): Promise<unknown> {
    const answers = await untilAborted(answersOverHttp(address), call.signal);
    call.signal?.throwIfAborted();
    if (!answers) throw new Error(`the server of ${address.url} does not answer`);
    return send(call);
  }

  function send(call: Outgoing, isRetry: boolean = false): Promise<unknown> {
    if (current?.state !== 'opening' && current?.state !== 'open') current = open();
    const connection = current;
    return connection.call(call, (status, text) => {
      // A socket keeps the cookies that it was opened with, and its host, which may lack the game's version.
      if ((status === 401 || status === 404) && current === connection) current = undefined;
      if (status === 401 && connection.hasWorked && !isRetry) return send(call, true);
      return readBody({ status }, text, `${call.path} on ${connection.url}`);
    });
  }

  return { exchange };
}

/** A proxy answers 502 or the like for a server that is down. */
function answersOverHttp({ url, timeoutMs }: Address): Promise<boolean> {
  let unlisten: () => void;
  return new Promise<boolean>((resolve) => {
    unlisten = onNetworkChange(() => resolve(false));
    fetch(`${url}/socket`, { method: 'HEAD', cache: 'no-store', signal: AbortSignal.timeout(timeoutMs) }).then(
      ({ status }) => resolve(status < 500),
      () => resolve(false),
    );
  }).finally(() => unlisten());
}
