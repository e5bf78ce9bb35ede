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
import { annotate, carryOver, resolveBatch } from './advance.js';
import { resolutionFailed, seatsAtFault } from './blame.js';
import { SessionError } from './error.js';
import { playInterrupt } from './interrupt.js';
import { progressAfter } from './progress.js';
import {
  acts,
  cursorOf,
  isOpen,
  openIntents,
  openInterrupts,
  receiptOf,
  withoutIntents,
  withReceipt,
} from './receipts.js';
import { checkLegal, illegalCommand, isInterrupt, wasSent } from './rules.js';
import { changeSession, NEWEST_FORMAT, type Receipt, type Session, type TurnRecord } from './session.js';
import { checkSameGame, checkSessionOutline } from './stored.js';
import { checkViews, type SessionResult, viewOf } from './view.js';

/** What an accepted submission leads to. */
export interface SubmitOutcome<State, Observation, Command, LegalCommand = Command, Config = unknown> {
  /** The session to keep; the very one that was given if the submission was a retry. */
  session: Session<State, Command, Config>;
  /** The reply, to send once the session is stored. */
  result: SessionResult<Observation, Command, LegalCommand>;
  /** Present if this submission made a new revision. Store it with the session, in one atomic write. */
  turn?: TurnRecord<Command>;
  /** For the operator: why a batch failed, if other seats' intents were dropped for that. */
  failure?: SessionError;
}

type Outcome = SubmitOutcome<unknown, unknown, unknown>;

/** What a seat sees now: `pending` if its intent is in and others are awaited, else `turn`. */
export function readSession<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  session: Session,
  participantId: string,
): SessionResult<Observation, Command, LegalCommand>;
export function readSession(game: AnyGame, session: Session, participantId: string): SessionResult {
  checkSession(game, session);
  checkSeat(session, participantId);
  return viewOf(game, session, participantId);
}

/**
 * Accepts a seat's command, and resolves the turn if it was the last one awaited; or plays its interrupt. The exact
 * retry of a seat's last intent or interrupt succeeds and runs nothing. A refusal is an `IntentCollectionError` or a
 * `SessionError`, with a `code`.
 */
export function submitToSession<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  session: Session,
  submission: CommandSubmission<NoInfer<Command>>,
): SubmitOutcome<State, Observation, Command, LegalCommand, Config>;
export function submitToSession(game: AnyGame, session: Session, submission: CommandSubmission): Outcome {
  return acceptSubmission(game, session, submission);
}

/** `submitToSession` for a host, which knows how much of a timed turn was left. */
export function acceptSubmission(
  game: AnyGame,
  session: Session,
  submission: CommandSubmission,
  timeLeftMs?: number,
): Outcome {
  checkSession(game, session);
  checkProtocol(submission);
  checkSessionId(session.sessionId, submission);
  const isActing = checkSeat(session, submission.participantId);
  const { participantId: seat, submissionId, command } = readIntent(submission);
  const receipt: Receipt = { participantId: seat, submissionId, command, revision: session.revision };
  const last = receiptOf(session, seat);
  if (isRetry(session, submission, receipt, last)) return { session, result: viewOf(game, session, seat) };
  if (session.participants.length === 0) throw new SessionError('game_over', 'the game is over');
  checkTurn(cursorOf(session, session.revision), submission);
  if (timeLeftMs !== undefined && game.timeoutMs !== undefined) receipt.timeLeftMs = timeLeftMs;

  // Not made for a refusal that needs no rule.
  let copy = game.legalInterrupts && cloneJson(session.state);
  if (isInterrupt(game, copy, receipt)) return acceptInterrupt(game, session, receipt);
  if (!isActing) throw new SessionError('not_your_turn', `seat "${seat}" does not act in turn ${session.revision}`);
  if (isOpen(session, last)) throw conflictingIntent(last!);
  copy ??= cloneJson(session.state);
  checkLegal(game, copy, receipt);
  const format = receipt.timeLeftMs === undefined ? session.format : NEWEST_FORMAT;
  const accepted = changeSession(session, { format, receipts: withReceipt(session.receipts, receipt) });
  const progress = progressAfter(session, seat, accepted);
  return progress.awaitingParticipants.length > 0
    ? { session: accepted, result: viewOf(game, accepted, seat, copy, progress) }
    : completeBatch(game, accepted, receipt);
}

function acceptInterrupt(game: AnyGame, session: Session, receipt: Receipt): Outcome {
  const { participantId: seat, command } = receipt;
  if (wasSent(openInterrupts(session), seat, command)) {
    throw illegalCommand(seat, 'it has already sent this interrupt in this turn');
  }
  try {
    const next = playInterrupt(game, session, receipt);
    return { ...next, result: viewOf(game, next.session, seat) };
  } catch (cause) {
    throw resolutionFailed(session, cause);
  }
}

function completeBatch(game: AnyGame, session: Session, newest: Receipt): Outcome {
  const intents = openIntents(session);
  const seat = newest.participantId;
  try {
    const next = resolveBatch(game, session, intents);
    const result = viewOf(game, next.session, seat, next.copy);
    checkViews(game, next.session, next.copy, seat);
    return { session: next.session, result, turn: next.turn };
  } catch (cause) {
    const dropped = intents.length > 1 ? seatsAtFault(game, session, newest) : [];
    if (dropped.length === 0) throw resolutionFailed(session, cause);
    const bare = {
      session: carryOver(withoutIntents(session, dropped)),
      turn: { revision: session.revision, intents: [] },
    };
    const next = annotate(bare, { dropped }, resolutionFailed(session, cause, dropped));
    return { ...next, result: viewOf(game, next.session, seat) };
  }
}

function checkSession(game: AnyGame, session: Session): void {
  checkSessionOutline(session);
  checkSameGame(game, session, 'session');
}

/** Whether the seat acts in the open turn. Throws if it is no seat. */
export function checkSeat(session: Session, participantId: string): boolean {
  if (typeof participantId === 'string' && acts(session, participantId)) return true;
  if (session.seats.includes(participantId)) return false;
  throw unknownParticipant(participantId, 'session');
}

/** Throws if an id that the session remembers comes back with another command or on a later revision. */
function isRetry(
  session: Session,
  submission: CommandSubmission,
  intent: CollectedIntent,
  last: Receipt | undefined,
): boolean {
  const { participantId, submissionId } = intent;
  const earlier =
    last?.submissionId === submissionId
      ? last
      : session.interrupts?.find((sent) => sent.participantId === participantId && sent.submissionId === submissionId);
  if (earlier === undefined) return false;
  const isLater = typeof submission.revision === 'number' && submission.revision > earlier.revision;
  if (isLater || !isSameIntent(earlier, intent)) throw conflictingIntent(earlier);
  return isForTurn(cursorOf(session, earlier.revision), submission);
}
