/**
 * At a deadline the drafts become intents, and the seats that are still awaited default. If that fails, so do the
 * seats at fault; then also those that had only drafted; and failing that, all.
 */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame } from '../protocol/game.js';
import { annotate, resolveBatch } from './advance.js';
import { resolutionFailed, seatsAtFault, standInFor } from './blame.js';
import { awaitedSeats, openIntentOf, openIntents, seatsOf, withIntent, withoutIntents } from './receipts.js';
import type { Session } from './session.js';
import type { Advance } from './step.js';
import { checkNotReplaced } from './stored.js';

/** Throws `resolution_failed` if not even the defaults alone resolve. Defaults make no receipt. */
export function expireTurn(game: AnyGame, open: Session): Advance {
  const { drafts = [] } = open;
  const session = drafts.reduce(
    (filled, { participantId, submissionId, command, revision }) =>
      withIntent(filled, { participantId, submissionId, command, revision, ...noTimeLeft(game) }),
    open,
  );
  try {
    return resolveWithDefaults(game, session, []);
  } catch (cause) {
    const atFault = seatsAtFault(game, session);
    const alsoDrafted = [...new Set([...atFault, ...seatsOf(drafts)])].sort();
    let tried = 0;
    for (const dropped of [atFault, alsoDrafted, seatsOf(openIntents(session))]) {
      if (dropped.length === tried) continue;
      tried = dropped.length;
      try {
        return { ...resolveWithDefaults(game, session, dropped), failure: resolutionFailed(session, cause, dropped) };
      } catch {
        // The first failure is the one that the operator needs.
      }
    }
    throw resolutionFailed(session, cause);
  }
}

function resolveWithDefaults(game: AnyGame, whole: Session, dropped: string[]): Advance {
  const session = withoutIntents(whole, dropped);
  const copy = cloneJson(session.state);
  checkNotReplaced(game, session, copy);
  const intents = session.participants.map(
    (seat) => openIntentOf(session, seat) ?? { ...standInFor(game, session, copy, seat), ...noTimeLeft(game) },
  );
  return annotate(resolveBatch(game, session, intents), { defaulted: awaitedSeats(session), dropped });
}

function noTimeLeft(game: AnyGame): { timeLeftMs: number } | undefined {
  return game.timeoutMs && { timeLeftMs: 0 };
}
