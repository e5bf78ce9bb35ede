import type { CommandSubmission } from '../../protocol/submission.js';
import type { SessionResult } from '../../session/view.js';
import type { Signal } from '../../base/signal.js';

/** The longest that one read waits: under the 30 seconds after which many proxies cut a quiet connection. */
export const MAX_WAIT_MS = 25_000;

/** Lets the caller give a call up. It then rejects with the signal's reason, and what is not yet sent is dropped. */
export interface Abortable {
  signal?: Signal | undefined;
}

/** Asks for an answer only once the session's stamp is past `after`, or `waitMs` have gone by. */
export interface Wait extends Abortable {
  after?: number | undefined;
  waitMs?: number | undefined;
}

/**
 * One seat's line to a host: `host.seat(...)`, `socketTransport(...)`, `httpTransport(...)` or your own. An error with
 * the host's `code`, or with an HTTP `status` of 4xx other than 408 and 429, is a refusal. Any other error is a lost
 * reply, and its `retryAfterMs`, if it has one, is the least that the client then waits.
 */
export interface Transport<Observation = unknown, Command = unknown, LegalCommand = Command> {
  readonly participantId: string;
  /** A transport that ignores `wait` is polled. */
  read(wait?: Wait): Promise<SessionResult<Observation, Command, LegalCommand>>;
  submit(
    submission: CommandSubmission<Command>,
    options?: Abortable,
  ): Promise<SessionResult<Observation, Command, LegalCommand>>;
  /** Stores an order that the seat may still change. Only `client.draft` needs it. */
  draft?(
    submission: CommandSubmission<Command>,
    options?: Abortable,
  ): Promise<SessionResult<Observation, Command, LegalCommand>>;
  /** The seat's `turn` envelopes from that revision on. Without it, `watch` skips the revisions that it missed. */
  history?(
    range: { from: number; limit?: number | undefined },
    options?: Abortable,
  ): Promise<SessionResult<Observation, Command, LegalCommand>[]>;
}

/**
 * Listens until the result is called. Whenever a browser goes offline or online, its connections may have died without
 * a word. `change` says so, for the message of an error.
 */
export function onNetworkChange(listener: (change: string) => void): () => void {
  const page: Partial<EventTarget> = globalThis;
  const hear = ({ type }: Event): void => listener(`was given up, since the browser went ${type}`);
  for (const type of ['offline', 'online']) page.addEventListener?.(type, hear);
  return () => {
    for (const type of ['offline', 'online']) page.removeEventListener?.(type, hear);
  };
}
