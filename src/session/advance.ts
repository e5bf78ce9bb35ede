/** The two steps by which a session gains a revision: its batch resolves, or its turn stays open without that. */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame, CollectedIntent } from '../protocol/game.js';
import { cloneIntent } from '../protocol/submission.js';
import type { SessionError } from './error.js';
import { openIntents, openInterrupts, seatsOf, turnStart, withoutIntents } from './receipts.js';
import { digestState } from './digest.js';
import { readParticipants, resolveState } from './rules.js';
import {
  type Advance,
  changeSession,
  needsNewestFormat,
  NEWEST_FORMAT,
  type Session,
  type TurnRecord,
} from './session.js';
import { checkViews } from './view.js';

/** Plays a whole batch. The caller checks the views on `copy`, the reading copy of the new state. */
export function resolveBatch(
  game: AnyGame,
  session: Session,
  intents: readonly CollectedIntent[],
): Advance & { copy: unknown } {
  const { revision } = session;
  const state = resolveState(game, cloneJson(session.state), intents);
  const digest = digestState(state);
  const copy = cloneJson(state);
  const participants = readParticipants(game, copy, session.seats);
  const turn = { revision, intents: intents.map(cloneIntent), digest };
  const next = changeSession(session, { revision: revision + 1, openedAt: null, voided: false, participants, state });
  return { session: withLastInterrupts(next), turn, copy };
}

/** The same, and throws unless every seat can be shown the result. */
export function resolveSoundly(game: AnyGame, session: Session, intents: readonly CollectedIntent[]): Advance {
  const { session: next, turn, copy } = resolveBatch(game, session, intents);
  checkViews(game, next, copy);
  return { session: next, turn };
}

/** The next revision of the same turn, which keeps its intents and remembers its interrupts. */
export function carryOver(session: Session, voided: boolean = false): Session {
  const carries = openIntents(session).length > 0 || openInterrupts(session).length > 0;
  return changeSession(session, {
    revision: session.revision + 1,
    openedAt: carries ? turnStart(session) : null,
    voided,
  });
}

/** Keeps the state and drops the open turn's intents. */
export function voidTurn(session: Session): Advance {
  return {
    session: carryOver(withoutIntents(session, seatsOf(openIntents(session))), true),
    turn: { revision: session.revision, intents: [], voided: true },
  };
}

/** Adds these fields to the record, and gives the session the format that the record needs. */
export function annotate(
  { session, turn: bare }: Advance,
  fields: Partial<TurnRecord>,
  failure?: SessionError,
): Advance {
  const turn = { ...bare, ...fields };
  if (turn.dropped?.length === 0) delete turn.dropped;
  return {
    session: needsNewestFormat(turn) ? changeSession(session, { format: NEWEST_FORMAT }) : session,
    turn,
    ...(failure && { failure }),
  };
}

/** Once a turn has closed, only a seat's last interrupt can still be retried. */
function withLastInterrupts(session: Session): Session {
  if (session.interrupts === undefined) return session;
  const lasts = new Map(session.interrupts.map((receipt) => [receipt.participantId, receipt]));
  const interrupts = session.interrupts.filter((receipt) => lasts.get(receipt.participantId) === receipt);
  return changeSession(session, { interrupts });
}
