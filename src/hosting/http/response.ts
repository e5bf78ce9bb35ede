/** What a transport makes of a reply: its JSON, or an error. */
import { BrandedError } from '../../base/brand.js';
import { describeValue, printable } from '../../base/describe.js';
import { isRecord } from '../../base/json/value.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';

/** A reply whose status is not 2xx. */
export class HttpError extends BrandedError {
  static override readonly brand = 'quiesce.HttpError';
  override readonly name = 'HttpError';
  readonly status: number;
  /** The host's code, such as `stale_turn`; `undefined` if the body has none, as when a proxy answers. */
  readonly code: string | undefined;
  /** What the reply's `Retry-After` asks for. */
  readonly retryAfterMs: number | undefined;

  constructor(status: number, message: string, code?: string, retryAfterMs?: number) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}

/** The part of a `Response` that the transport uses. */
export interface FetchResponse {
  status: number;
  text(): Promise<string>;
  headers?: { get(name: string): string | null };
  redirected?: boolean;
  url?: string;
}

type Head = Omit<FetchResponse, 'text'>;

/** The JSON of a 2xx reply. `request` names the request in errors. */
export function readBody(response: Head, text: string, request: string): unknown {
  const { status } = response;
  const body = parseJson(text);
  if (status >= 200 && status <= 299) {
    if (body !== undefined) return body;
    throw new ProtocolMismatchError(`${summarise(response, request)}, but not with JSON: ${describeValue(text)}`);
  }
  // A redirect drops the token between origins and may turn a POST into a GET, so the host would blame those.
  const isMisled = response.redirected && [401, 404, 405].includes(status);
  const { error, code } = isRecord(body) && !isMisled ? body : {};
  const message = typeof error === 'string' ? error : summarise(response, request);
  throw new HttpError(status, message, typeof code === 'string' ? code : undefined, retryAfterMs(response));
}

function summarise({ status, redirected, url, headers }: Head, request: string): string {
  const target = redirected ? url : headers?.get('location');
  if (!target) return `${request} answered ${status}`;
  // Without what may be secret in it.
  const place = printable(target.replace(/[?#].*|(?<=\/\/)[^/]*@/gs, ''), 200);
  return `${request} was redirected to ${place} (is baseUrl the host's own address?) and answered ${status}`;
}

/** The header holds seconds or a date. */
function retryAfterMs({ headers }: Head): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  if (/^\d+$/.test(value)) return Number(value) * 1000;
  // By the server's own clock where it is given, since a player's may be wrong.
  const wait = Date.parse(value) - (Date.parse(headers?.get('date') ?? '') || Date.now());
  return wait >= 0 ? wait : undefined;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
