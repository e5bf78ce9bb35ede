import type { IntentErrorCode } from '../../protocol/errors.js';
import type { SessionErrorCode } from '../../session/error.js';

// Listed, because sockets and database drivers put codes of their own on errors after which anything may have happened.
const REFUSALS: Record<Exclude<IntentErrorCode | SessionErrorCode, 'busy'>, true> = {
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
};

/** Whether the host said no. After any other error, the request may or may not have taken effect. */
export function isRefusal(error: unknown): boolean {
  const { code, status } = (error ?? {}) as { code?: unknown; status?: unknown };
  if (typeof code === 'string' && Object.hasOwn(REFUSALS, code)) return true;
  return typeof status === 'number' && status >= 400 && status < 500 && status !== 408 && status !== 429;
}
