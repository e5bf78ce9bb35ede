/** Summaries: what a commit stores of one, and what `host.list` may ask of them. */
import { assertKnownOptions, checkCount, mustBe } from '../../base/guards.js';
import { awaitedSeats } from '../../session/receipts.js';
import type { Listing, ListOptions, SessionSummary } from '../stores/store.js';
import { startOf } from './clock.js';
import type { HostRecord, Versioned } from './formats.js';
import type { Pulse } from './pulse.js';

/** `since` is when its clock started. An older summary lacks it, and a store may drop it: the session is then loaded. */
type StoredSummary = SessionSummary & { since?: number };

const FIELD_TYPES = {
  game: 'string',
  version: 'string',
  seat: 'string',
  awaiting: 'string',
  over: 'boolean',
  after: 'string',
  limit: 'number',
} as const satisfies Record<keyof ListOptions, string>;

export function summarize(record: HostRecord, stamp: number): SessionSummary {
  const { session, deadline } = record;
  const summary: StoredSummary = {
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
  if (deadline !== null) summary.since = startOf(record);
  return summary;
}

/** The summaries as users get them: with the deadlines that views would show. */
export async function withOutages(
  pulse: Pulse,
  load: (sessionId: string) => Promise<Versioned>,
  stored: readonly StoredSummary[],
): Promise<SessionSummary[]> {
  if (stored.some(({ deadline }) => deadline !== null) && !pulse.isFresh()) await pulse.refresh();
  const summaries: SessionSummary[] = [];
  for (const { since, ...summary } of stored) {
    if (summary.deadline !== null) {
      summary.deadline += pulse.lostBetween(since ?? (await loadStart(load, summary)), Infinity);
    }
    summaries.push(summary);
  }
  return summaries;
}

/** A session that has moved on, or cannot be read, is listed as it was stored. */
async function loadStart(load: (sessionId: string) => Promise<Versioned>, summary: SessionSummary): Promise<number> {
  const loaded = await load(summary.sessionId).catch(() => undefined);
  return loaded?.version === summary.stamp ? startOf(loaded.record) : Infinity;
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
