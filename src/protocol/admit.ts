import type { SessionCursor } from './cursor.js';
import type { CollectedIntent } from './game.js';
import {
  checkProtocol,
  checkSessionId,
  checkTurn,
  type CommandSubmission,
  conflictingIntent,
  isSameIntent,
  readIntent,
  unknownParticipant,
} from './submission.js';

/** A turn's seats: `get` gives a seat's intent, `null` while it is awaited, and `undefined` for a stranger. */
export interface Seats<Command> {
  get(participantId: string): CollectedIntent<Command> | null | undefined;
}

/** A window's refusals, in order. Returns the intent to keep, or `undefined` for an exact retry. */
export function admit<Command>(
  cursor: SessionCursor,
  seats: Seats<Command>,
  submission: CommandSubmission<Command>,
): CollectedIntent<Command> | undefined {
  checkProtocol(submission);
  checkSessionId(cursor.sessionId, submission);
  checkTurn(cursor, submission);
  const earlier = seats.get(submission.participantId);
  if (earlier === undefined) throw unknownParticipant(submission.participantId, 'turn');
  const intent = readIntent(submission);
  if (earlier === null) return intent;
  if (isSameIntent(earlier, intent)) return undefined;
  throw conflictingIntent(earlier);
}
