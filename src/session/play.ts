/** A seat's two requests. Guards come first; then a new session is computed, and the given one is never changed. */
import type { AnyGame, GameDefinition } from '../protocol/game.js';
import type { CommandSubmission } from '../protocol/submission.js';
import { admit, checkPlayable, checkSeat } from './admit.js';
import { annotate, carryOver, emptyRecord, resolveBatch } from './advance.js';
import { resolutionFailed, seatsAtFault } from './blame.js';
import type { SessionError } from './error.js';
import { checkNotSent, playInterrupt } from './interrupt.js';
import { openIntents, withIntent, withoutIntents } from './receipts.js';
import { isInterrupt } from './rules.js';
import type { Receipt, Session, TurnRecord } from './session.js';
import type { Advance, Outcome } from './step.js';
import { checkSession } from './stored.js';
import { type SessionResult, viewOf } from './view.js';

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
  const outcome = acceptSubmission(game, session, submission);
  if (outcome.turn === undefined) return outcome;
  const { turn, result, failure } = outcome;
  return failure ? { session: outcome.session, result, turn, failure } : { session: outcome.session, result, turn };
}

/** `submitToSession` for a host, which knows how much of a timed turn was left, and needs to know how long the next is. */
export function acceptSubmission(
  game: AnyGame,
  session: Session,
  submission: CommandSubmission,
  timeLeftMs?: number,
): Outcome {
  const admitted = admit(game, session, submission, 'final');
  if (admitted === undefined) return { session, result: viewOf(game, session, submission.participantId) };
  const { receipt, copy } = admitted;
  if (timeLeftMs !== undefined && game.timeoutMs !== undefined) receipt.timeLeftMs = timeLeftMs;
  if (isInterrupt(game, copy, receipt)) return acceptInterrupt(game, session, receipt);

  checkPlayable(game, session, admitted);
  const accepted = withIntent(session, receipt);
  const intents = openIntents(accepted);
  return intents.length < accepted.participants.length
    ? { session: accepted, result: viewOf(game, accepted, receipt.participantId, copy) }
    : completeBatch(game, accepted, intents, receipt);
}

function acceptInterrupt(game: AnyGame, session: Session, receipt: Receipt): Advance {
  checkNotSent(session, receipt);
  try {
    return playInterrupt(game, session, receipt, receipt.participantId);
  } catch (cause) {
    throw resolutionFailed(session, cause);
  }
}

function completeBatch(game: AnyGame, session: Session, intents: readonly Receipt[], newest: Receipt): Advance {
  const seat = newest.participantId;
  try {
    return resolveBatch(game, session, intents, seat);
  } catch (cause) {
    const dropped = intents.length > 1 ? seatsAtFault(game, session, newest) : [];
    if (dropped.length === 0) throw resolutionFailed(session, cause);
    const next = carryOver(withoutIntents(session, dropped));
    const bare = { session: next, turn: emptyRecord(session), result: viewOf(game, next, seat) };
    return annotate(bare, { dropped }, resolutionFailed(session, cause, dropped));
  }
}
