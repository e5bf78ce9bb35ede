/** Checked at once, because `fetch` fails on these as it does on a lost connection, which the client would retry. */
import { describeValue } from '../../base/describe.js';
import { assertText, mustBe } from '../../base/guards.js';

/** A host with its port, a path, both or neither. */
const BASE_URL = /^((https?:)?\/\/([^/?#@:]+|\[[\da-f:.]+\])(:\d+)?(?=\/|$)|(?!\/\/))(\/[^?#]*)?$/i;

export function sessionUrl(baseUrl: string, sessionId: string): string {
  checkBaseUrl(baseUrl);
  assertText(sessionId, 'sessionId');
  // A URL takes "." and ".." for steps in its path, even when they are percent-encoded.
  if (/^\.\.?$|\p{Surrogate}/u.test(sessionId)) {
    throw new TypeError(`sessionId ${describeValue(sessionId)} cannot be written in a URL; choose another`);
  }
  return `${baseUrl.replace(/\/$/, '')}/v1/sessions/${encodeURIComponent(sessionId)}`;
}

function checkBaseUrl(baseUrl: unknown): void {
  if (typeof baseUrl === 'string' && BASE_URL.test(baseUrl)) return;
  // Errors get logged, so these leave out what may be a secret.
  if (String(baseUrl).includes('@')) throw new TypeError('baseUrl must have no user name or password; use token');
  const shown = describeValue(typeof baseUrl === 'string' ? baseUrl.replace(/([?#]).+/s, '$1…') : baseUrl);
  throw new TypeError(`baseUrl must start with "http://", "https://" or "/" and have no query, but is ${shown}`);
}

export function pageUrl(): string | undefined {
  return (globalThis as { location?: { href: string } }).location?.href;
}

/** Asked for only at a call, since a component that is rendered on a server makes its transport and never uses it. */
export function wholeUrl(sessionUrl: string): string {
  const page = pageUrl();
  if (page !== undefined || !sessionUrl.startsWith('/')) return new URL(sessionUrl, page).href;
  throw unusable(mustBe('baseUrl', 'a whole URL outside a page', sessionUrl.replace(/\/v1\/sessions\/[^/]+$/, '')));
}

/** With a refusal's code, so that no client tries again. */
export function unusable(message: string): Error {
  return Object.assign(new TypeError(message), { code: 'invalid_config' });
}

/** Whether it can follow "Bearer " in a header. */
export function isToken(token: unknown): token is string {
  return typeof token === 'string' && /^[!-~]+$/.test(token);
}

export function readToken(token: string | undefined): string | undefined {
  const trimmed = typeof token === 'string' ? token.trim() : token;
  if (trimmed === undefined || isToken(trimmed)) return trimmed;
  throw new TypeError('token must be a non-blank string of visible ASCII characters, without "Bearer "');
}
