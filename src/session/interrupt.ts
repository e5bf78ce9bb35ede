/**
 * An interrupt commits at once, as one revision. Intents and drafts that were in are carried over if their seat still
 * acts and they are still legal, and if the intents then make a whole batch, it resolves in that same revision.
 */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame } from '../protocol/game.js';
import { cloneIntent } from '../protocol/submission.js';
import { annotate, carryOver, resolveBatch } from './advance.js';
import { resolutionFailed, seatsAtFault } from './blame.js';
import type { SessionError } from './error.js';
import { acts, openIntents, openInterrupts, seatsOf, withoutIntents } from './receipts.js';
import { illegalCommand, objectionTo, readParticipants, resolveInterruptState, wasSent } from './rules.js';
import { changeSession, type Receipt, type Session, type TurnRecord } from './session.js';
import { type Advance, step } from './step.js';

/** Throws `illegal_command` if the seat has sent this interrupt in the open turn. */
export function checkNotSent(session: Session, { participantId: seat, command }: Receipt): void {
  if (!wasSent(openInterrupts(session), seat, command)) return;
  throw illegalCommand(seat, 'it has already sent this interrupt in this turn');
}

/** Throws if the interrupt itself fails. A batch that fails after it only loses intents. */
export function playInterrupt(game: AnyGame, session: Session, receipt: Receipt, viewer?: string): Advance {
  const state = resolveInterruptState(game, cloneJson(session.state), receipt);
  const interrupted = changeSession(session, { state, interrupts: [...(session.interrupts ?? []), receipt] });
  return carryIntents(game, interrupted, { interrupt: cloneIntent(receipt) }, viewer);
}

/** Goes on with a turn whose state has changed under it. `cause` is what the record says of that. */
export function carryIntents(
  game: AnyGame,
  changed: Session,
  cause: Pick<TurnRecord, 'interrupt' | 'amended'>,
  viewer?: string,
): Advance {
  const { state, revision } = changed;
  const participants = readParticipants(game, cloneJson(state), changed.seats);
  const acting = changeSession(changed, { participants });
  const stillHolds = ({ participantId: seat, command }: Receipt): boolean =>
    acts(acting, seat) && objectionTo(game, cloneJson(state), seat, command) === undefined;
  const outdated = seatsOf(openIntents(acting).filter((intent) => !stillHolds(intent)));
  const session = changeSession(withoutIntents(acting, outdated), { drafts: acting.drafts?.filter(stillHolds) ?? [] });

  const stayOpen = (atFault: readonly string[], failure?: SessionError): Advance => {
    const next = carryOver(withoutIntents(session, atFault));
    const advance = step(game, next, { revision, ...cause, intents: [] }, viewer);
    return annotate(advance, { dropped: [...outdated, ...atFault].sort() }, failure);
  };

  const intents = openIntents(session);
  if (intents.length === 0 || intents.length < participants.length) return stayOpen([]);
  try {
    return annotate(resolveBatch(game, session, intents, viewer), { ...cause, dropped: outdated });
  } catch (error) {
    const atFault = seatsAtFault(game, session);
    const dropped = atFault.length > 0 ? atFault : participants;
    return stayOpen(dropped, resolutionFailed(session, error, dropped));
  }
}
