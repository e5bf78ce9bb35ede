import { onAbort, type Signal, untilAborted } from '../../base/signal.js';
import { onNetworkChange, type Transport } from '../client/transport.js';
import { wholeUrl } from './address.js';
import { type Address, checkOptions, type Outgoing, remoteSeat, type RemoteSeatOptions, timedOut } from './remote.js';
import { type FetchResponse, readBody } from './response.js';

/** The part of `fetch` that the transport uses. */
export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; cache: 'no-store'; signal: Signal },
) => Promise<FetchResponse>;

/** Where a seat is served over HTTP, and what opens it. */
export interface HttpTransportOptions extends RemoteSeatOptions {
  /** Default: the platform's. */
  fetch?: Fetch | undefined;
}

/** A seat over HTTP, for `TurnClient`. It makes one request a call and leaves retries to the client. */
export function httpTransport<Observation = unknown, Command = unknown, LegalCommand = Command>(
  options: HttpTransportOptions,
): Required<Transport<Observation, Command, LegalCommand>> {
  checkOptions(options, 'httpTransport', 'fetch');
  const { fetch: send } = options;
  return remoteSeat(options, (address) => ({
    exchange: (call) => request(send, address, call),
    // HTTP has no ping, so only a reply shows that the line is alive.
    maxWaitMs: Math.floor(address.timeoutMs / 2),
  }));
}

async function request(send: Fetch | undefined, address: Address, { path, body, signal }: Outgoing): Promise<unknown> {
  const { timeoutMs } = address;
  const url = `${send ? address.url : wholeUrl(address.url)}/${path}`;
  const method = body === undefined ? 'GET' : 'POST';
  const controller = new AbortController();
  // Past Chromium's cache, which holds a request back while another tab waits on the same URL.
  const init: Parameters<Fetch>[1] = { method, headers: {}, cache: 'no-store', signal: controller.signal };
  if (address.token !== undefined) init.headers.authorization = `Bearer ${address.token}`;
  if (body !== undefined) {
    init.body = body;
    init.headers['content-type'] = 'application/json';
  }

  async function exchange(): Promise<unknown> {
    const response = await (send ?? fetch)(url, init);
    return readBody(response, await response.text(), `${method} ${url}`);
  }

  const timer = setTimeout(() => controller.abort(timedOut(`${method} ${url}`, timeoutMs)), timeoutMs);
  const unlisten = onNetworkChange((change) => controller.abort(new Error(`${method} ${url} ${change}`)));
  const ignoreSignal = onAbort(signal, (reason) => controller.abort(reason));
  try {
    // Raced as well as passed on, since a user's own `fetch` may ignore the signal.
    return await untilAborted(exchange(), controller.signal);
  } finally {
    clearTimeout(timer);
    unlisten();
    ignoreSignal();
  }
}
