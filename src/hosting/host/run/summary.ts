import { awaitedSeats } from '../../../session/receipts.js';
import type { Listing, SessionSummary } from '../../stores/store.js';
import type { HostRecord } from '../formats.js';

export function summarize({ session, deadline }: HostRecord, stamp: number): SessionSummary {
  return {
    sessionId: session.sessionId,
    game: session.game,
    version: session.version,
    revision: session.revision,
    stamp,
    seats: session.seats.slice(),
    awaiting: awaitedSeats(session),
    over: session.participants.length === 0,
    deadline,
  };
}

/** For the commit that takes a session from `before`, if it existed, to `after` at version `stamp`. */
export function listingOf(before: HostRecord | undefined, after: HostRecord, stamp: number): Listing {
  // Within a revision, the awaited seats change exactly when the receipts do.
  const owesNotice =
    before?.session.revision !== after.session.revision ||
    before.session.receipts !== after.session.receipts ||
    before.deadline !== after.deadline;
  return { summary: summarize(after, stamp), owesNotice };
}
