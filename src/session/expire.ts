/** At a deadline the awaited seats default. If that fails, so do the seats at fault, and failing that, all. */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame } from '../protocol/game.js';
import { annotate, resolveSoundly } from './advance.js';
import { resolutionFailed, seatsAtFault, standInFor } from './blame.js';
import { awaitedSeats } from './progress.js';
import { openIntentOf, openIntents, seatsOf, withoutIntents } from './receipts.js';
import type { Advance, Session } from './session.js';

/** Throws `resolution_failed` if not even the defaults alone resolve. Defaults make no receipt. */
export function expireTurn(game: AnyGame, session: Session): Advance {
  try {
    return resolveWithDefaults(game, session, []);
  } catch (cause) {
    const submitted = seatsOf(openIntents(session));
    const atFault = seatsAtFault(game, session);
    for (const dropped of atFault.length < submitted.length ? [atFault, submitted] : [submitted]) {
      if (dropped.length === 0) continue;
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
  const clock = game.timeoutMs && { timeLeftMs: 0 };
  const intents = session.participants.map(
    (seat) => openIntentOf(session, seat) ?? { ...standInFor(game, session, copy, seat), ...clock },
  );
  return annotate(resolveSoundly(game, session, intents), { defaulted: awaitedSeats(session), dropped });
}
