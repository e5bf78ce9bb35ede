import { describeError } from '../../base/describe.js';
import type { IntentErrorCode } from '../../protocol/errors.js';
import type { SessionErrorCode } from '../../session/error.js';

// Listed, because sockets and database drivers put codes of their own on errors after which anything may have happened.
const REFUSALS: Record<Exclude<IntentErrorCode | SessionErrorCode, 'busy'> | 'rolled_back', true> = {
  invalid_protocol: true,
  wrong_session: true,
  stale_turn: true,
  unknown_participant: true,
  invalid_submission: true,
  conflicting_intent: true,
  game_over: true,
  not_your_turn: true,
  illegal_command: true,
  resolution_failed: true,
  unknown_game: true,
  unknown_session: true,
  session_exists: true,
  invalid_config: true,
  forbidden: true,
  rolled_back: true,
};

/** What the client reads of an error, which may be anything. */
export function fieldsOf(error: unknown): { code?: unknown; status?: unknown; retryAfterMs?: unknown } {
  return error ?? {};
}

/** Whether the request was turned down. After any other error, it may or may not have taken effect. */
export function isRefusal(error: unknown): error is Error & { code?: string; status?: number } {
  const { code, status } = fieldsOf(error);
  if (typeof code === 'string' && Object.hasOwn(REFUSALS, code)) return true;
  return typeof status === 'number' && status >= 400 && status < 500 && status !== 408 && status !== 429;
}

/** A refusal without a code may be a proxy's, which knows nothing of what the host did with an earlier attempt. */
export function isHostRefusal(error: unknown): boolean {
  return isRefusal(error) && typeof fieldsOf(error).code === 'string';
}

/** These come before the host looks at a submission, so they too say nothing of an earlier attempt. */
export function isLockedOut(error: unknown): boolean {
  const { code } = fieldsOf(error);
  return code === 'unauthorized' || code === 'forbidden' || code === 'unknown_game' || code === 'rolled_back';
}

/** How some proxies answer while the host restarts. */
export function isBareNotFound(error: unknown): boolean {
  return fieldsOf(error).status === 404 && !isHostRefusal(error);
}

/** Whether the host itself said "not now", perhaps to this one submission only. */
export function isHostFailure(error: unknown): boolean {
  const { code } = fieldsOf(error);
  return code === 'busy' || code === 'internal';
}

/** Neither a refusal nor a success: no attempt was acknowledged, but any of them may have arrived. */
export function unconfirmed(cause: unknown): Error {
  const message = `the host did not confirm the command, which may still be played and is not sent again: ${describeError(cause)}`;
  return Object.assign(new Error(message, { cause }), { code: 'unconfirmed' });
}

export function rolledBack(seen: number, revision: number): Error {
  const message = `the host has lost what it showed of revision ${seen} and is at revision ${revision}, as after a backup is restored; start a new client`;
  return Object.assign(new Error(message), { code: 'rolled_back' });
}
