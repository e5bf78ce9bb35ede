/** Reads the parts of a call, and refuses a bad one with a `RequestError`. */
import { describeError } from '../../base/describe.js';
import { isCount, mustBe } from '../../base/guards.js';
import { RequestError } from './replies.js';

export const MAX_BODY_BYTES = 1_048_576;

/** What a path names. Without a `session`, which is still percent-encoded, it names nothing of ours. */
export interface Target {
  session: string | undefined;
  route: string;
}

export function readTarget(path: string): Target {
  const [, session, route = ''] = /\/v1\/sessions\/([^/]+)\/([^/]+)$/.exec(path) ?? [];
  return { session, route };
}

export function readSessionId(segment: string): string {
  try {
    return segment.includes('%') ? decodeURIComponent(segment) : segment;
  } catch {
    throw new RequestError('bad_request', mustBe('the session id', 'percent-encoded UTF-8', segment));
  }
}

export function readCount(query: URLSearchParams, name: string, least: number = 0): number | undefined {
  const text = query.get(name);
  if (text === null) return undefined;
  if (/^\d+$/.test(text) && isCount(Number(text), least)) return Number(text);
  throw new RequestError('bad_request', mustBe(name, `a safe integer from ${least}`, text));
}

export function readJson(text: string): unknown {
  if (isTooLarge(text)) throw tooLarge();
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new RequestError('bad_request', `the body is not JSON: ${describeError(error)}`);
  }
}

export function isTooLarge(body: string): boolean {
  // A UTF-16 unit is three bytes at most, so a short text need not be encoded.
  return body.length * 3 > MAX_BODY_BYTES && new TextEncoder().encode(body).length > MAX_BODY_BYTES;
}

export function tooLarge(): RequestError {
  return new RequestError('too_large', `the body is over ${MAX_BODY_BYTES} bytes`);
}
