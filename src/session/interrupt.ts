/**
 * An interrupt commits at once, as one revision. Intents that were in are carried over if their seat still acts and
 * they are still legal, and if they then make a whole batch, it resolves in that same revision.
 */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame } from '../protocol/game.js';
import { cloneIntent } from '../protocol/submission.js';
import { annotate, carryOver, resolveSoundly } from './advance.js';
import { resolutionFailed, seatsAtFault } from './blame.js';
import type { SessionError } from './error.js';
import { acts, openIntents, seatsOf, withoutIntents } from './receipts.js';
import { digestState } from './digest.js';
import { objectionTo, readParticipants, resolveInterruptState } from './rules.js';
import { type Advance, changeSession, type Receipt, type Session } from './session.js';
import { checkViews } from './view.js';

/** Throws if the interrupt itself fails. A batch that fails after it only loses intents. */
export function playInterrupt(game: AnyGame, before: Session, receipt: Receipt): Advance {
  const state = resolveInterruptState(game, cloneJson(before.state), receipt);
  const digest = digestState(state);
  const participants = readParticipants(game, cloneJson(state), before.seats);
  const interrupted = changeSession(before, {
    state,
    participants,
    interrupts: [...(before.interrupts ?? []), receipt],
  });
  const isOutdated = ({ participantId: seat, command }: Receipt): boolean =>
    !acts(interrupted, seat) || objectionTo(game, cloneJson(state), seat, command) !== undefined;
  const outdated = seatsOf(openIntents(before).filter(isOutdated));
  const session = withoutIntents(interrupted, outdated);
  const interrupt = cloneIntent(receipt);

  const stayOpen = (atFault: readonly string[], failure?: SessionError): Advance => {
    const next = carryOver(withoutIntents(session, atFault));
    checkViews(game, next, cloneJson(state));
    const turn = { revision: session.revision, interrupt, intents: [], digest };
    return annotate({ session: next, turn }, { dropped: [...outdated, ...atFault].sort() }, failure);
  };

  const intents = openIntents(session);
  if (intents.length === 0 || intents.length < participants.length) return stayOpen([]);
  try {
    return annotate(resolveSoundly(game, session, intents), { interrupt, dropped: outdated });
  } catch (cause) {
    const atFault = seatsAtFault(game, session);
    const dropped = atFault.length > 0 ? atFault : participants;
    return stayOpen(dropped, resolutionFailed(session, cause, dropped));
  }
}
