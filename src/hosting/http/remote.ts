/** The client's end of the routes, for HTTP and for sockets. */
import { describeValue } from '../../base/describe.js';
import { assertFunction, assertKnownOptions, checkCount, MAX_DELAY_MS, mustBe } from '../../base/guards.js';
import { isRecord } from '../../base/json/value.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import { parseTurnResult } from '../../protocol/parse.js';
import { isParticipantId, PARTICIPANT_ID_PATTERN } from '../../protocol/participants.js';
import type { SessionResult } from '../../session/view.js';
import { type Abortable, MAX_WAIT_MS, type Transport } from '../client/transport.js';
import { readToken, sessionUrl } from './address.js';

/** Where a seat is served, and what opens it. */
export interface RemoteSeatOptions {
  /** What comes before `/v1/sessions`, such as `https://example.com/games`. In a page it may be `/games` or empty. */
  baseUrl: string;
  sessionId: string;
  participantId: string;
  /** What `authenticate` sees as `Authorization: Bearer`. */
  token?: string | undefined;
  /** Milliseconds of silence after which a call, or the line, counts as lost. Default 10,000. */
  timeoutMs?: number | undefined;
}

/** The options, checked. `url` is the session's, which the routes lie under. */
export interface Address {
  url: string;
  token: string | undefined;
  timeoutMs: number;
}

export interface Outgoing extends Abortable {
  /** The route, with its query. */
  path: string;
  /** A call that has one is a POST. */
  body: string | undefined;
  /** How long the host may hold it before it answers. */
  waitMs: number;
}

/** How a transport carries calls. */
export interface Carrier {
  /** Makes one call, and gives the JSON of its reply. */
  exchange(this: void, call: Outgoing): Promise<unknown>;
  maxWaitMs?: number;
}

/** `own` is the one option that only this transport has, which replaces a function of the platform's. */
export function checkOptions<Options>(options: Options, caller: string, own: keyof Options & string): void {
  assertKnownOptions(options, caller, ['baseUrl', 'sessionId', 'participantId', 'token', 'timeoutMs', own]);
  if (options[own] !== undefined) assertFunction(options[own], own);
}

export function remoteSeat<Observation, Command, LegalCommand>(
  options: RemoteSeatOptions,
  connect: (address: Address) => Carrier,
): Required<Transport<Observation, Command, LegalCommand>> {
  type View = SessionResult<Observation, Command, LegalCommand>;
  const { sessionId, participantId } = options;
  const url = sessionUrl(options.baseUrl, sessionId);
  const timeoutMs = checkCount(options.timeoutMs ?? 10_000, 'timeoutMs', 1, MAX_DELAY_MS);
  if (!isParticipantId(participantId)) {
    throw new TypeError(`participantId must match ${PARTICIPANT_ID_PATTERN}, but is ${describeValue(participantId)}`);
  }
  const { exchange, maxWaitMs = Infinity } = connect({ url, token: readToken(options.token), timeoutMs });

  function call(path: string, { signal }: Abortable = {}, body?: string, waitMs: number = 0): Promise<unknown> {
    signal?.throwIfAborted();
    return exchange({ path, body, waitMs, signal });
  }

  function toView(body: unknown): View {
    const view = parseTurnResult<Observation>(body);
    if (view.sessionId === sessionId) return view as View;
    throw new ProtocolMismatchError(`${url} answered, but for session ${describeValue(view.sessionId)}`);
  }

  return {
    participantId,
    async read(wait = {}) {
      if (wait.after === undefined) return toView(await call('turn', wait));
      const waitMs = Math.min(checkCount(wait.waitMs ?? 0, 'waitMs'), maxWaitMs, MAX_WAIT_MS);
      return toView(
        await call(`turn?after=${checkCount(wait.after, 'after')}&waitMs=${waitMs}`, wait, undefined, waitMs),
      );
    },
    submit: async (submission, abortable) => toView(await call('actions', abortable, JSON.stringify(submission))),
    draft: async (submission, abortable) => toView(await call('drafts', abortable, JSON.stringify(submission))),
    async history({ from, limit }, abortable) {
      const rest = limit === undefined ? '' : `&limit=${checkCount(limit, 'limit', 1)}`;
      const body = await call(`history?from=${checkCount(from, 'from')}${rest}`, abortable);
      const turns = isRecord(body) ? body.turns : undefined;
      if (!Array.isArray(turns)) throw new ProtocolMismatchError(mustBe('history.turns', 'an array', turns));
      return turns.map(toView);
    },
  };
}

export function timedOut(call: string, limitMs: number): Error {
  return new DOMException(`${call} took over ${limitMs} ms`, 'TimeoutError');
}
