import { BrandedError } from '../../base/brand.js';
import { describeValue } from '../../base/describe.js';
import { assertText, checkCount, MAX_DELAY_MS } from '../../base/guards.js';
import { isRecord } from '../../base/json/value.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import { parseTurnResult } from '../../protocol/parse.js';
import { isParticipantId, PARTICIPANT_ID_PATTERN } from '../../protocol/participants.js';
import type { SessionResult } from '../../session/view.js';
import { type Signal, untilAborted } from '../../base/signal.js';
import type { Transport } from '../client/transport.js';

/** The part of `fetch` that the transport uses. */
export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; signal: Signal },
) => Promise<{ status: number; text(): Promise<string> }>;

/** Where a seat is served, and what opens it. */
export interface HttpTransportOptions {
  /** What comes before `/v1/sessions`, such as `https://example.com/games`. In a page it may be `/games` or empty. */
  baseUrl: string;
  sessionId: string;
  participantId: string;
  /** Sent as `Authorization: Bearer`. */
  token?: string | undefined;
  /** Milliseconds until a request, with its body, counts as lost. Default 10,000. */
  timeoutMs?: number | undefined;
  /** Default: the platform's. */
  fetch?: Fetch | undefined;
}

/** A reply whose status is not 2xx. */
export class HttpError extends BrandedError {
  static override readonly brand = 'quiesce.HttpError';
  override readonly name = 'HttpError';
  readonly status: number;
  /** The host's code, such as `stale_turn`; `undefined` if the body has none, as when a proxy answers. */
  readonly code: string | undefined;

  constructor(status: number, message: string, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** A seat over HTTP, for `TurnClient`. It makes one request a call and leaves retries to the client. */
export function httpTransport<Observation = unknown, Command = unknown, LegalCommand = Command>(
  options: HttpTransportOptions,
): Transport<Observation, Command, LegalCommand> {
  const { sessionId, participantId, fetch: send } = options;
  const url = sessionUrl(options.baseUrl, sessionId);
  const headers = authorization(options.token);
  const timeoutMs = checkCount(options.timeoutMs ?? 10_000, 'timeoutMs', 1, MAX_DELAY_MS);
  if (!isParticipantId(participantId)) {
    throw new TypeError(`participantId must match ${PARTICIPANT_ID_PATTERN}, but is ${describeValue(participantId)}`);
  }

  async function request(
    path: string,
    init: Omit<Parameters<Fetch>[1], 'signal'>,
  ): Promise<SessionResult<Observation, LegalCommand>> {
    // Raced as well as passed on, since a user's own `fetch` may ignore the signal.
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await untilAborted((send ?? fetch)(`${url}/${path}`, { ...init, signal }), signal);
    const text = await untilAborted(response.text(), signal);
    const body = parseJson(text);
    const summary = `${init.method} ${url}/${path} answered ${response.status}`;
    if (response.status < 200 || response.status > 299) {
      const { error, code } = isRecord(body) ? body : {};
      const message = typeof error === 'string' ? error : summary;
      throw new HttpError(response.status, message, typeof code === 'string' ? code : undefined);
    }
    if (body === undefined) throw new ProtocolMismatchError(`${summary}, but not with JSON: ${describeValue(text)}`);
    const result = parseTurnResult<Observation>(body);
    if (result.sessionId !== sessionId) {
      throw new ProtocolMismatchError(`${summary}, but for session ${describeValue(result.sessionId)}`);
    }
    return result as SessionResult<Observation, LegalCommand>;
  }

  return {
    participantId,
    read: () => request('turn', { method: 'GET', headers: { ...headers } }),
    submit: (submission) =>
      request('actions', {
        method: 'POST',
        headers: { ...headers, 'content-type': 'application/json' },
        body: JSON.stringify(submission),
      }),
  };
}

// Checked here because `fetch` fails on these as it does on a lost connection, which the client would retry.
function sessionUrl(baseUrl: string, sessionId: string): string {
  if (typeof baseUrl !== 'string' || !/^((https?:\/\/[^/?#]|\/)[^?#]*)?$/i.test(baseUrl)) {
    throw new TypeError(
      `baseUrl must start with "http://", "https://" or "/" and have no query, but is ${describeValue(baseUrl)}`,
    );
  }
  assertText(sessionId, 'sessionId');
  // A URL takes "." and ".." for steps in its path, even when they are percent-encoded.
  if (/^\.\.?$|\p{Surrogate}/u.test(sessionId)) {
    throw new TypeError(`sessionId ${describeValue(sessionId)} cannot be written in a URL; choose another`);
  }
  return `${baseUrl.replace(/\/$/, '')}/v1/sessions/${encodeURIComponent(sessionId)}`;
}

function authorization(token: string | undefined): Record<string, string> {
  if (token === undefined) return {};
  // The message leaves the token out, since errors get logged.
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token.trim())) {
    throw new TypeError('token must be a non-blank string of visible ASCII characters, without "Bearer "');
  }
  return { authorization: `Bearer ${token.trim()}` };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
