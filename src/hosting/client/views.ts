import { describeError } from '../../base/describe.js';
import { equalJson } from '../../base/json/equal.js';
import { assertCursor, type SessionCursor } from '../../protocol/cursor.js';
import { envelope } from '../../protocol/envelope.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import type { SessionResult, SessionStatus } from '../../session/view.js';
import { isRefusal } from './refusal.js';

/** A host that is not built on this library may send none. */
export function statusOf(view: SessionResult | undefined): SessionStatus | undefined {
  return view?.extensions?.session;
}

/** Without stamps: within a revision intents are only ever added, so the view that shows fewer is the older. */
export function isOlder(a: SessionResult, b: SessionResult): boolean {
  if (a.revision !== b.revision) return a.revision < b.revision;
  const ofA = statusOf(a);
  const ofB = statusOf(b);
  return ofA?.stamp === undefined || ofB?.stamp === undefined ? progress(a) < progress(b) : ofA.stamp < ofB.stamp;
}

/** Of two views that neither is older than. An outage moves a deadline without a commit, and either way. */
export function differInDeadline(a: SessionResult, b: SessionResult): boolean {
  return statusOf(a)?.deadline !== statusOf(b)?.deadline;
}

/** Whether `newest` is worth showing after `seen`. A store that was restored may give a stamp again, to another state. */
export function isNews(newest: SessionResult, seen: SessionResult): boolean {
  if (newest === seen) return false;
  if (isOlder(seen, newest) || differInDeadline(seen, newest)) return true;
  return statusOf(seen)?.stamp !== undefined && !equalJson(seen.turn, newest.turn);
}

function progress(view: SessionResult): number {
  return view.kind === 'pending' ? view.submittedParticipants.length : -1;
}

/** A `pending` view holds its revision's observation, so the `turn` envelope of it takes no request. */
export function asTurn<View extends SessionResult>(pending: View): View {
  return { ...envelope('turn', pending, pending.turn), extensions: pending.extensions } as View;
}

/** A transport that resolves with an error's body would otherwise make that the turn to play on. */
export function checkReply(view: SessionCursor): void {
  try {
    assertCursor(view ?? {});
  } catch (error) {
    // Taken for a lost reply, a refused command would be sent again and again.
    if (isRefusal(view)) throw Object.assign(new Error(`the host refused: ${JSON.stringify(view)}`), view);
    throw new ProtocolMismatchError(`the transport must reject unless it has an envelope: ${describeError(error)}`);
  }
}
