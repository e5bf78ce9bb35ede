/**
 * The one way by which a session gains a state: the rule plays on a copy, and what it returns is checked and copied;
 * that is digested, and the other rules are asked about one more copy. No copy outlives the step, and if any part of
 * it throws, there is no new session.
 */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame } from '../protocol/game.js';
import { digestState } from './digest.js';
import type { SessionError } from './error.js';
import { readParticipants, readTimeoutMs } from './rules.js';
import { changeSession, type Session, type TurnRecord } from './session.js';
import { checkViews, type SessionResult, viewOf } from './view.js';

/** A session whose state every rule has accepted. */
export interface Checked {
  session: Session;
  /** What the game's `timeoutMs` says of the state, if it was asked. */
  timeoutMs?: number | undefined;
  /** The view of the seat which was named as the viewer. */
  result?: SessionResult | undefined;
}

/** A new revision: store the session and append the record together. */
export interface Advance extends Checked {
  turn: TurnRecord;
  /** For the operator: why a batch failed, if intents were dropped for that. */
  failure?: SessionError;
}

/** What a request made of a session. Without a `turn`, the revision is the same. */
export type Outcome = Checked & Partial<Advance>;

/** `next` is the session with its new state and revision, and `turn` is the record of that, which gains its digest. */
export function step(game: AnyGame, next: Session, turn: TurnRecord, viewer?: string): Advance {
  const { session, timeoutMs, result } = checkState(game, next, viewer);
  turn.digest = digestState(session.state);
  return { session, turn, timeoutMs, result };
}

/** Finds who acts. Throws unless every seat can be shown the state, and a host can time it. */
export function checkState(game: AnyGame, next: Session, viewer?: string): Checked {
  const copy = cloneJson(next.state);
  const participants = readParticipants(game, copy, next.seats);
  const session = changeSession(next, { participants });
  const timeoutMs = participants.length > 0 ? readTimeoutMs(game, copy) : undefined;
  // Before any rule is asked about another seat, so that nothing which it remembers by this copy reaches the viewer.
  const result = viewer === undefined ? undefined : viewOf(game, session, viewer, copy);
  checkViews(game, session, copy, viewer);
  return { session, timeoutMs, result };
}
