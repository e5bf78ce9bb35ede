import { RequestError } from '../http/replies.js';
import { readTarget } from '../http/request.js';
import type { WebRequest } from '../http/routes.js';

/** The request that opened a socket: a `Request`, or the `IncomingMessage` of Node's server. */
export type UpgradeRequest =
  WebRequest | { url?: string | undefined; headers: Record<string, string | string[] | undefined> };

/** What a socket's calls take from the request that opened it. It is copied at once, since some runtimes release it. */
export class Upgrade {
  /** There is none unless the socket's own path was right. */
  readonly session: string | undefined;
  readonly #url: URL;
  readonly #headers: Headers;
  readonly #isTrusted: boolean;
  /** The last of each route. */
  readonly #requests = new Map<string, { token: string | undefined; request: Request }>();

  constructor({ url = '', headers }: UpgradeRequest, origins: readonly string[]) {
    this.#headers = new Headers(headers as HeadersInit);
    const host = this.#headers.get('host');
    const whole = url.startsWith('/') ? `http://${host ?? 'localhost'}${url}` : url;
    // Node passes on whatever the client sent, and a throw would end the server.
    this.#url = new URL(URL.canParse(whole) ? whole : 'http://localhost');
    const { session, route } = readTarget(this.#url.pathname);
    this.session = route === 'socket' ? session : undefined;

    // Any site's page may open a socket to this one, and the browser sends the player's credentials with it.
    const origin = this.#headers.get('origin');
    this.#isTrusted =
      origin === null || origins.includes(origin) || origin.split('://')[1] === (host ?? this.#url.host);
    if (this.#isTrusted) return;
    this.#headers.delete('cookie');
    this.#headers.delete('authorization');
  }

  /** The request that this call would be over HTTP, less its query and body. */
  requestFor(method: string, route: string, token: string | undefined): Request {
    const last = this.#requests.get(route);
    if (last !== undefined && last.token === token) return last.request;
    if (token === undefined && !this.#isTrusted) {
      throw new RequestError(
        'forbidden',
        "a page of another origin needs a token, or a place in the handler's origins",
      );
    }
    const headers = new Headers(this.#headers);
    if (token !== undefined) headers.set('authorization', `Bearer ${token}`);
    const request = new Request(this.#url.origin + this.#url.pathname.replace(/socket$/, route), { method, headers });
    this.#requests.set(route, { token, request });
    return request;
  }
}
