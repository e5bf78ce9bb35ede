import type { SessionStore } from './store.js';

/** A store has all of these, or none. */
export const LISTING_METHODS = ['list', 'claim', 'release'] as const;

export type ListingStore = SessionStore & Required<Pick<SessionStore, (typeof LISTING_METHODS)[number]>>;

export function keepsSummaries(store: SessionStore): store is ListingStore {
  return LISTING_METHODS.every((method) => store[method] !== undefined);
}

export function assertKeepsSummaries(store: SessionStore, caller: string): asserts store is ListingStore {
  const missing = LISTING_METHODS.filter((method) => store[method] === undefined);
  if (missing.length === 0) return;
  throw new TypeError(`${caller} needs a store that keeps summaries, but this one lacks ${missing.join(', ')}`);
}

/** How many sessions our own stores try in one call of `index`. */
export const INDEXED_AT_ONCE = 100;

/** The `code` of a store's error when the operator has yet to give it a place for summaries. */
export const NO_SUMMARIES = 'no_summaries';

export function isUnprepared(error: unknown): boolean {
  return (error as { code?: unknown } | undefined)?.code === NO_SUMMARIES;
}
