/** An amendment puts a state into a running game, perhaps under other rules, as one revision that replays can follow. */
import { cloneJson } from '../base/json/clone.js';
import { copyJson } from '../base/json/copy.js';
import { STATE } from '../base/json/rules.js';
import { type AnyGame, assertGame, type GameDefinition } from '../protocol/game.js';
import { annotate, nextTurn } from './advance.js';
import { digestState } from './digest.js';
import type { SessionError } from './error.js';
import { carryIntents } from './interrupt.js';
import { openIntents, seatsOf, withoutIntents } from './receipts.js';
import { readSeatsAgain } from './rules.js';
import { changeSession, type Session, type TurnRecord } from './session.js';
import { type Advance, checkState, step } from './step.js';
import { checkSameId, checkSessionOutline } from './stored.js';

/** What an amendment leads to. Store `session` and `turn` in one atomic write. */
export interface AmendOutcome<State, Command, Config = unknown> {
  session: Session<State, Command, Config>;
  turn: TurnRecord<Command>;
  /** For the operator: why a batch failed, if the intents that were in made one and were dropped for that. */
  failure?: SessionError;
}

/**
 * Gives a running game this state, and moves it to `game`, which may be another version of its rules. Seats that the
 * state names are added, and intents that are still legal stay in. Throws unless the state and its views are sound.
 */
export function amendSession<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  session: Session,
  state: NoInfer<State>,
): AmendOutcome<State, Command, Config>;
export function amendSession(game: AnyGame, before: Session, state: unknown): AmendOutcome<unknown, unknown> {
  const { session, turn, failure } = amend(game, before, state);
  return { session, turn, ...(failure && { failure }) };
}

/** With `rewindTo`, the revision that `given` was made from, a new turn opens and nothing is carried into it. */
export function amend(game: AnyGame, before: Session, given: unknown, rewindTo?: number): Advance {
  const advance = putIn(game, before, given, rewindTo);
  if (before.revision === 0) advance.turn.firstDigest = digestState(before.state);
  return advance;
}

function putIn(game: AnyGame, before: Session, given: unknown, rewindTo: number | undefined): Advance {
  assertGame(game);
  checkSessionOutline(before);
  const { version } = game;
  checkSameId(game, before, 'session');
  const state = copyJson(given, 'state', STATE);
  const session = withRules(before, version, readSeatsAgain(game, cloneJson(state), before.seats));
  const amended = { version, state: cloneJson(state) };

  if (rewindTo === undefined) {
    const changed = changeSession(session, { state });
    // Here too, or a state that is not sound would be blamed on the intents, if they made a whole batch.
    checkState(game, withoutIntents(changed, changed.seats));
    return carryIntents(game, changed, { amended });
  }
  const dropped = seatsOf(openIntents(session));
  const turn = { revision: session.revision, amended: { ...amended, rewindTo }, intents: [] };
  return annotate(step(game, nextTurn(withoutIntents(session, dropped), state), turn), { dropped });
}

function withRules(before: Session, version: string, seats: readonly string[]): Session {
  const session = changeSession(before, { version, seats, amendedAt: before.revision + 1 });
  if (version === before.version && seats.length === before.seats.length) return session;
  const era = { until: before.revision, version: before.version, seats: before.seats.length };
  return changeSession(session, { eras: [...(before.eras ?? []), era] });
}
