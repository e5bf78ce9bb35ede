/** Reads the parts of a request, and refuses a bad one with a `RequestError`. */
import { describeError } from '../../base/describe.js';
import { isCount, mustBe } from '../../base/guards.js';
import { RequestError } from './replies.js';

const MAX_BODY_BYTES = 1_048_576;

export function readSessionId(segment: string): string {
  try {
    return decodeURIComponent(segment);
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

export async function readJson(request: Request): Promise<unknown> {
  const { headers } = request;
  // A form on another site is sent with the player's cookies, but cannot have this type.
  if (headers.has('cookie') && !/^application\/json\s*(;|$)/i.test(headers.get('content-type') ?? '')) {
    throw new RequestError('bad_request', 'a request with cookies needs "Content-Type: application/json"');
  }
  const text = await readText(request);
  checkSize(text.length);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new RequestError('bad_request', `the body is not JSON: ${describeError(error)}`);
  }
}

/** A server holds a body to its stated length, and reads it without the cost of a stream. Any other may be endless. */
async function readText(request: Request): Promise<string> {
  if (request.bodyUsed) throw new TypeError('the body has been read, by authenticate or before; read a clone instead');
  const length = request.headers.get('content-length');
  checkSize(Number(length));
  if (length !== null && !request.headers.has('transfer-encoding')) return request.text().catch(refuseCutBody);
  if (request.body === null) return '';
  const reader = request.body.getReader();
  const decoder = new TextDecoder();
  let text = '';
  for (let size = 0; ;) {
    const { done, value } = await reader.read().catch(refuseCutBody);
    if (done) return text + decoder.decode();
    checkSize((size += value.length));
    text += decoder.decode(value, { stream: true });
  }
}

function refuseCutBody(): never {
  // Not the sender's mistake, so it must send again; nor the server's, so there is nothing to log.
  throw new RequestError('internal', 'the body did not arrive whole; try again');
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BODY_BYTES) throw new RequestError('too_large', `the body is over ${MAX_BODY_BYTES} bytes`);
}
