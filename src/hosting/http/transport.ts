import { describeValue } from '../../base/describe.js';
import { checkCount, MAX_DELAY_MS, mustBe } from '../../base/guards.js';
import { isRecord } from '../../base/json/value.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import { parseTurnResult } from '../../protocol/parse.js';
import { isParticipantId, PARTICIPANT_ID_PATTERN } from '../../protocol/participants.js';
import type { SessionResult } from '../../session/view.js';
import { type Signal, untilAborted } from '../../base/signal.js';
import { MAX_WAIT_MS, type Transport } from '../client/transport.js';
import { authorization, sessionUrl } from './address.js';
import { type FetchResponse, readBody } from './response.js';

/** The part of `fetch` that the transport uses. */
export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; signal: Signal },
) => Promise<FetchResponse>;

/** Where a seat is served, and what opens it. */
export interface HttpTransportOptions {
  /** What comes before `/v1/sessions`, such as `https://example.com/games`. In a page it may be `/games` or empty. */
  baseUrl: string;
  sessionId: string;
  participantId: string;
  /** Sent as `Authorization: Bearer`. */
  token?: string | undefined;
  /** Milliseconds until a request, with its body, counts as lost. Default 10,000. A waiting read adds its `waitMs`. */
  timeoutMs?: number | undefined;
  /** Default: the platform's. */
  fetch?: Fetch | undefined;
}

interface Call {
  body?: string;
  waitMs?: number;
  signal?: Signal | undefined;
}

/** A seat over HTTP, for `TurnClient`. It makes one request a call and leaves retries to the client. */
export function httpTransport<Observation = unknown, Command = unknown, LegalCommand = Command>(
  options: HttpTransportOptions,
): Required<Transport<Observation, Command, LegalCommand>> {
  const { sessionId, participantId, fetch: send } = options;
  const base = sessionUrl(options.baseUrl, sessionId);
  const credentials = authorization(options.token);
  const timeoutMs = checkCount(options.timeoutMs ?? 10_000, 'timeoutMs', 1, MAX_DELAY_MS);
  if (!isParticipantId(participantId)) {
    throw new TypeError(`participantId must match ${PARTICIPANT_ID_PATTERN}, but is ${describeValue(participantId)}`);
  }

  async function request(path: string, { body, waitMs = 0, signal: outer }: Call = {}): Promise<unknown> {
    outer?.throwIfAborted();
    const url = `${base}/${path}`;
    const method = body === undefined ? 'GET' : 'POST';
    const headers = { ...credentials };
    const controller = new AbortController();
    const { signal } = controller;
    const init: Parameters<Fetch>[1] = { method, headers, signal };
    if (body !== undefined) {
      init.body = body;
      headers['content-type'] = 'application/json';
    }

    const limit = Math.min(timeoutMs + waitMs, MAX_DELAY_MS);
    const giveUp = (): void =>
      controller.abort(new DOMException(`${method} ${url} took over ${limit} ms`, 'TimeoutError'));
    const timer = setTimeout(giveUp, limit);
    const cancel = (): void => controller.abort(outer!.reason);
    outer?.addEventListener('abort', cancel);
    try {
      const exchange = async (): Promise<unknown> => readBody(await (send ?? fetch)(url, init), `${method} ${url}`);
      // Raced as well as passed on, since a user's own `fetch` may ignore the signal.
      return await untilAborted(exchange(), signal);
    } finally {
      clearTimeout(timer);
      outer?.removeEventListener('abort', cancel);
    }
  }

  function toView(body: unknown): SessionResult<Observation, Command, LegalCommand> {
    const view = parseTurnResult<Observation>(body);
    if (view.sessionId === sessionId) return view as SessionResult<Observation, Command, LegalCommand>;
    throw new ProtocolMismatchError(`${base} answered, but for session ${describeValue(view.sessionId)}`);
  }

  return {
    participantId,
    async read({ after, waitMs = 0, signal } = {}) {
      if (after === undefined) return toView(await request('turn', { signal }));
      waitMs = Math.min(checkCount(waitMs, 'waitMs'), MAX_WAIT_MS);
      return toView(await request(`turn?after=${checkCount(after, 'after')}&waitMs=${waitMs}`, { waitMs, signal }));
    },
    submit: async (submission) => toView(await request('actions', { body: JSON.stringify(submission) })),
    async history({ from, limit }) {
      const rest = limit === undefined ? '' : `&limit=${checkCount(limit, 'limit', 1)}`;
      const body = await request(`history?from=${checkCount(from, 'from')}${rest}`);
      const turns = isRecord(body) ? body.turns : undefined;
      if (!Array.isArray(turns)) throw new ProtocolMismatchError(mustBe('history.turns', 'an array', turns));
      return turns.map(toView);
    },
  };
}
