/** How a session gains a revision: its batch resolves, or its turn stays open without that. */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame, CollectedIntent } from '../protocol/game.js';
import { cloneIntent } from '../protocol/submission.js';
import { digestState } from './digest.js';
import type { SessionError } from './error.js';
import { openIntents, openInterrupts, seatsOf, turnStart, withoutIntents } from './receipts.js';
import { resolveState } from './rules.js';
import { changeSession, formatOf, type Session, type TurnRecord } from './session.js';
import { type Advance, step } from './step.js';

/** Plays a whole batch, which is in order of seat and known to be legal. */
export function resolveBatch(
  game: AnyGame,
  session: Session,
  intents: readonly CollectedIntent[],
  viewer?: string,
): Advance {
  const state = resolveState(game, cloneJson(session.state), intents);
  const turn = { revision: session.revision, intents: intents.map(cloneIntent) };
  return step(game, nextTurn(session, state), turn, viewer);
}

/** The next revision, with a new turn open. Of the one that closed, a seat can retry its intent and last interrupt. */
export function nextTurn(session: Session, state: unknown): Session {
  const next = changeSession(session, {
    revision: session.revision + 1,
    openedAt: null,
    voided: false,
    drafts: [],
    state,
  });
  if (session.interrupts === undefined) return next;
  const lasts = new Map(session.interrupts.map((receipt) => [receipt.participantId, receipt]));
  const interrupts = session.interrupts.filter((receipt) => lasts.get(receipt.participantId) === receipt);
  return changeSession(next, { interrupts });
}

/** The next revision of the same turn, which keeps its intents and drafts, and remembers its interrupts. */
export function carryOver(session: Session): Session {
  const carries = openIntents(session).length > 0 || openInterrupts(session).length > 0 || session.drafts !== undefined;
  return changeSession(session, {
    revision: session.revision + 1,
    openedAt: carries ? turnStart(session) : null,
    voided: false,
  });
}

/** Keeps the state, and drops the open turn's intents and drafts. */
export function voidTurn(session: Session): Advance {
  const emptied = changeSession(withoutIntents(session, seatsOf(openIntents(session))), { drafts: [] });
  return {
    session: changeSession(carryOver(emptied), { voided: true }),
    turn: { ...emptyRecord(session), voided: true },
  };
}

/** The record of a revision that keeps the state. Only the first needs a digest: any later state has had one. */
export function emptyRecord({ revision, state }: Session): TurnRecord {
  return revision === 0 ? { revision, intents: [], digest: digestState(state) } : { revision, intents: [] };
}

/** Adds these fields to the record, and gives the session the format that the record needs. */
export function annotate(advance: Advance, fields: Partial<TurnRecord>, failure?: SessionError): Advance {
  const turn = { ...advance.turn, ...fields };
  if (turn.dropped?.length === 0) delete turn.dropped;
  if (turn.defaulted?.length === 0) delete turn.defaulted;
  const session = changeSession(advance.session, { format: formatOf(turn) });
  return { ...advance, session, turn, ...(failure && { failure }) };
}
