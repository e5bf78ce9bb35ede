/** Summaries: what a commit stores of one, and what `host.list` may ask of them. */
import { assertKnownOptions, checkCount, mustBe } from '../../base/guards.js';
import { awaitedSeats } from '../../session/receipts.js';
import type { Listing, ListOptions, SessionSummary } from '../stores/store.js';
import type { HostRecord } from './formats.js';

const FIELD_TYPES = {
  game: 'string',
  version: 'string',
  seat: 'string',
  awaiting: 'string',
  over: 'boolean',
  after: 'string',
  limit: 'number',
} as const satisfies Record<keyof ListOptions, string>;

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

/** The options, with their defaults. */
export function readListOptions(options: ListOptions): ListOptions & { after: string; limit: number } {
  assertKnownOptions(options, 'host.list', Object.keys(FIELD_TYPES));
  for (const [name, type] of Object.entries(FIELD_TYPES)) {
    const value = options[name as keyof ListOptions];
    if (value !== undefined && typeof value !== type) throw new TypeError(mustBe(name, `a ${type}`, value));
  }
  const { after = '', limit = 100 } = options;
  return { ...options, after, limit: checkCount(limit, 'limit', 1, 1000) };
}
