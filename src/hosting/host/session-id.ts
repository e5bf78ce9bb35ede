import { describeValue } from '../../base/describe.js';
import { SessionError } from '../../session/error.js';

/** Ids that every store and URL can carry exactly. Databases refuse NUL, and turn lone surrogates into other text. */
export function isHostableId(sessionId: unknown): boolean {
  return (
    typeof sessionId === 'string' &&
    sessionId.length <= 256 &&
    sessionId.trim() !== '' &&
    !/[\p{Cc}\p{Cs}]/u.test(sessionId)
  );
}

export function checkHostableId(sessionId: unknown): void {
  if (isHostableId(sessionId)) return;
  throw new TypeError(
    `sessionId must be non-blank text of at most 256 characters, without control characters or lone surrogates, but is ${describeValue(sessionId)}`,
  );
}

export function unknownSession(sessionId: string): SessionError {
  return new SessionError('unknown_session', `there is no session ${describeValue(sessionId)}`);
}
