/** A seat is shown what `observe` and `legalCommands` return for it, and who acts. Nothing else leaves a session. */
import { cloneJson } from '../base/json/clone.js';
import { envelope, type PendingEnvelope, progressEnvelope, type TurnEnvelope } from '../protocol/envelope.js';
import type { AnyGame, GameDefinition } from '../protocol/game.js';
import { cursorOf, openIntentOf, sessionProgress } from './receipts.js';
import { readLegalCommands, readObservation } from './rules.js';
import type { Session } from './session.js';

/** What `extensions.session` tells a seat. */
export interface SessionStatus<LegalCommand = unknown> {
  over: boolean;
  /** True while this seat's command is awaited. */
  yourTurn: boolean;
  /** Present while `yourTurn`. */
  legalCommands?: LegalCommand[];
  /** What this seat may send out of turn. Present while there are any. */
  legalInterrupts?: LegalCommand[];
  /** From a host: a number that grows with every commit to the session. */
  stamp?: number;
  /** When a host plays defaults for the awaited seats, in milliseconds on the host's clock. */
  deadline?: number;
  /** Present when the turn before this one was dropped. */
  voided?: true;
}

/** A `TurnResult` from a session or host, which always has `extensions.session`. */
export type SessionResult<Observation = unknown, LegalCommand = unknown> = (
  TurnEnvelope<Observation> | PendingEnvelope<Observation>
) & { extensions: { session: SessionStatus<LegalCommand> } };

/** `copy` is a copy of the session's state that the game may spoil. */
export function viewOf<Observation, LegalCommand>(
  game: GameDefinition<unknown, unknown, Observation, unknown, LegalCommand>,
  session: Session,
  seat: string,
  copy: unknown = cloneJson(session.state),
): SessionResult<Observation, LegalCommand> {
  const observation = readObservation(game, copy, seat);
  const hasSubmitted = openIntentOf(session, seat) !== undefined;
  const status: SessionStatus<LegalCommand> = {
    over: session.participants.length === 0,
    yourTurn: !hasSubmitted && session.participants.includes(seat),
  };
  if (status.yourTurn) status.legalCommands = readLegalCommands(game, copy, seat);
  if (session.voided) status.voided = true;

  const cursor = cursorOf(session, session.revision);
  const result: Omit<SessionResult<Observation>, 'extensions'> & { extensions?: object } = hasSubmitted
    ? progressEnvelope(cursor, observation, sessionProgress(session), seat)
    : envelope('turn', cursor, observation);
  result.extensions = { session: status };
  return result as SessionResult<Observation, LegalCommand>;
}

/** Throws unless every seat but `except` can be shown this turn: a view that cannot be read would lock its seat out. */
export function checkViews(game: AnyGame, session: Session, copy: unknown, except?: string): void {
  for (const seat of session.seats) if (seat !== except) readObservation(game, copy, seat);
  for (const seat of session.participants) if (seat !== except) readLegalCommands(game, copy, seat);
}
