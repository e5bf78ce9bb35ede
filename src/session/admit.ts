/** The refusals that intents, interrupts and drafts share, in the order that the manual gives them. */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame, CollectedIntent } from '../protocol/game.js';
import {
  checkProtocol,
  checkSessionId,
  checkTurn,
  type CommandSubmission,
  conflictingIntent,
  isForTurn,
  isSameIntent,
  readIntent,
  unknownParticipant,
} from '../protocol/submission.js';
import { SessionError } from './error.js';
import { acts, cursorOf, draftOf, openIntentOf, receiptOf } from './receipts.js';
import { checkLegal } from './rules.js';
import type { Receipt, Session } from './session.js';
import { checkNotReplaced, checkSession } from './stored.js';

/** A submission for the open turn. */
export interface Admitted {
  receipt: Receipt;
  /** Of the state, for the rules that this request asks. */
  copy: unknown;
}

/** `undefined` for the exact retry of what the session has accepted. */
export function admit(
  game: AnyGame,
  session: Session,
  submission: CommandSubmission,
  kind: 'final' | 'draft',
): Admitted | undefined {
  checkSession(game, session);
  checkProtocol(submission);
  checkSessionId(session.sessionId, submission);
  checkSeat(session, submission.participantId);
  const { participantId, submissionId, command } = readIntent(submission);
  const receipt: Receipt = { participantId, submissionId, command, revision: session.revision };
  if (isRetry(session, submission, receipt)) return undefined;
  if (kind === 'draft' && isCarriedDraft(session, submission, receipt)) return undefined;
  if (session.participants.length === 0) throw new SessionError('game_over', 'the game is over');
  checkTurn(cursorOf(session, session.revision), submission);
  const copy = cloneJson(session.state);
  checkNotReplaced(game, session, copy);
  return { receipt, copy };
}

/** Throws unless the seat is awaited, and the command is legal for it. */
export function checkPlayable(game: AnyGame, session: Session, { receipt, copy }: Admitted): void {
  const seat = receipt.participantId;
  if (!acts(session, seat)) {
    throw new SessionError('not_your_turn', `seat "${seat}" does not act in turn ${session.revision}`);
  }
  const earlier = openIntentOf(session, seat);
  if (earlier !== undefined) throw conflictingIntent(earlier);
  checkLegal(game, copy, receipt);
}

/** Throws unless the id is that of a seat. */
export function checkSeat(session: Session, participantId: string): void {
  if ((typeof participantId === 'string' && acts(session, participantId)) || session.seats.includes(participantId))
    return;
  throw unknownParticipant(participantId, 'session');
}

/** Throws if an id that the session remembers comes back with another command or on a later revision. */
function isRetry(session: Session, submission: CommandSubmission, intent: CollectedIntent): boolean {
  const { participantId, submissionId } = intent;
  const last = receiptOf(session, participantId);
  const earlier =
    last?.submissionId === submissionId
      ? last
      : session.interrupts?.find((sent) => sent.participantId === participantId && sent.submissionId === submissionId);
  if (earlier === undefined) return false;
  const isLater = typeof submission.revision === 'number' && submission.revision > earlier.revision;
  if (isLater || !isSameIntent(earlier, intent)) throw conflictingIntent(earlier);
  return isForTurn(cursorOf(session, earlier.revision), submission);
}

/** To refuse its retry as stale would be untrue, since it will still be played. */
function isCarriedDraft(session: Session, submission: CommandSubmission, intent: CollectedIntent): boolean {
  const draft = draftOf(session, intent.participantId);
  if (draft === undefined || draft.revision === session.revision) return false;
  return isSameIntent(draft, intent) && isForTurn(cursorOf(session, draft.revision), submission);
}
