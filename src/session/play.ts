/** A seat's two requests. Guards come first; then a new session is computed, and the given one is never changed. */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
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
import { resolutionFailed, resolveBatch } from './advance.js';
import { SessionError } from './error.js';
import { cursorOf, openIntentOf, openIntents, receiptOf, withReceipt } from './receipts.js';
import { checkLegal } from './rules.js';
import { changeSession, type Session, type TurnRecord } from './session.js';
import { checkSameGame, checkSessionOutline } from './stored.js';
import { checkViews, type SessionResult, viewOf } from './view.js';

/** What an accepted submission leads to. */
export interface SubmitOutcome<State, Observation, Command, LegalCommand = Command, Config = unknown> {
  /** The session to keep; the very one that was given if the submission was a retry. */
  session: Session<State, Command, Config>;
  /** The reply, to send once the session is stored. */
  result: SessionResult<Observation, LegalCommand>;
  /** Present if this submission resolved the turn. Store it with the session, in one atomic write. */
  turn?: TurnRecord<Command>;
}

/** What a seat sees now: `pending` if its intent is in and others are awaited, else `turn`. */
export function readSession<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  session: Session,
  participantId: string,
): SessionResult<Observation, LegalCommand> {
  checkSession(game, session);
  checkSeat(session, participantId);
  return viewOf(game, session, participantId);
}

/**
 * Accepts a seat's command, and resolves the turn if it was the last one awaited. The exact retry of a seat's last
 * submission succeeds and runs nothing. A refusal is an `IntentCollectionError` or a `SessionError`, with a `code`.
 */
export function submitToSession<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  stored: Session,
  submission: CommandSubmission<NoInfer<Command>>,
): SubmitOutcome<State, Observation, Command, LegalCommand, Config> {
  checkSession(game, stored);
  const session = stored as Session<State, Command, Config>;
  checkProtocol(submission);
  checkSessionId(session.sessionId, submission);
  checkSeat(session, submission.participantId);
  const intent = readIntent(submission);
  const { participantId: seat, submissionId, command } = intent;
  if (isRetry(session, submission, intent)) return { session, result: viewOf(game, session, seat) };
  checkAwaited(session, submission);
  const before = cloneJson(session.state);
  checkLegal(game, before, intent);

  const receipt = { participantId: seat, submissionId, command, revision: session.revision };
  const accepted = changeSession(session, { receipts: withReceipt(session.receipts, receipt) });
  const intents = openIntents(accepted);
  if (intents.length < session.participants.length) {
    return { session: accepted, result: viewOf(game, accepted, seat, before) };
  }
  try {
    const next = resolveBatch(game, accepted, intents);
    const result = viewOf(game, next.session, seat, next.copy);
    checkViews(game, next.session, next.copy, seat);
    return { session: next.session, result, turn: next.turn };
  } catch (cause) {
    throw resolutionFailed(session, cause);
  }
}

function checkSession(game: AnyGame, session: Session): void {
  checkSessionOutline(session);
  checkSameGame(game, session, 'session');
}

function checkSeat(session: Session, participantId: string): void {
  if (!session.seats.includes(participantId)) throw unknownParticipant(participantId, 'session');
}

/** Throws if the seat's last id comes back with another command or on a later turn. */
function isRetry(session: Session, submission: CommandSubmission, intent: CollectedIntent): boolean {
  const last = receiptOf(session, intent.participantId);
  if (last?.submissionId !== intent.submissionId) return false;
  const isLater = typeof submission.revision === 'number' && submission.revision > last.revision;
  if (isLater || !isSameIntent(last, intent)) throw conflictingIntent(last);
  return isForTurn(cursorOf(session, last.revision), submission);
}

function checkAwaited(session: Session, submission: CommandSubmission): void {
  const seat = submission.participantId;
  if (session.participants.length === 0) throw new SessionError('game_over', 'the game is over');
  checkTurn(cursorOf(session, session.revision), submission);
  if (!session.participants.includes(seat)) {
    throw new SessionError('not_your_turn', `seat "${seat}" does not act in turn ${session.revision}`);
  }
  const submitted = openIntentOf(session, seat);
  if (submitted !== undefined) throw conflictingIntent(submitted);
}
