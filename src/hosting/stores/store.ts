/** A session as a store holds it. */
export interface StoredSession {
  /** How many commits the session has had; 1 after the one that created it. */
  readonly version: number;
  /** The text of the last commit. */
  readonly text: string;
}

/** Where a session stands. It holds no secret of the game. */
export interface SessionSummary {
  sessionId: string;
  game: string;
  /** The version of the game. */
  version: string;
  revision: number;
  /** How many commits the session has had. A seat's own stamp leaves out those of other seats' drafts. */
  stamp: number;
  seats: string[];
  /** The seats that have yet to submit. */
  awaiting: string[];
  over: boolean;
  /** `null` while no clock runs. A host adds outages to the one that it stores, as it does for a view. */
  deadline: number | null;
}

/** Which summaries to list. One must match every field that is given. */
export interface ListOptions {
  game?: string | undefined;
  version?: string | undefined;
  /** One of its seats. */
  seat?: string | undefined;
  /** One of its awaited seats. */
  awaiting?: string | undefined;
  over?: boolean | undefined;
  /** The page starts after this id. */
  after?: string | undefined;
  /** How many at most, from 1 to 1,000. Default: 100. */
  limit?: number | undefined;
}

/** What a commit stores beside the text. */
export interface Listing {
  /** Its `deadline` is when the session's `'deadline'` task is due; `null` ends that task. */
  readonly summary: SessionSummary;
  /** If true, the session's `'notice'` task is due by time 0. If false, that task stays as it is. */
  readonly owesNotice: boolean;
}

/** What a session may need from a running host: to have its turn expired, or `onChange` called. */
export type SessionTask = 'deadline' | 'notice';

/** Which tasks to claim. Times are on the host's clock. */
export interface ClaimOptions {
  /** Those that are due at this time, or before it. */
  readonly dueBy: number;
  /** When each is due again, unless it is released first. */
  readonly until: number;
  readonly limit: number;
  /** Only in sessions of these games. Default: of any. */
  readonly games?: readonly Pick<SessionSummary, 'game' | 'version'>[] | undefined;
}

export interface Claim {
  readonly summary: SessionSummary;
  /** How often the task has been claimed since a commit set it, this time included. */
  readonly tries: number;
}

/**
 * Where a host keeps its sessions: text in, the same text out. Many hosts may share one store.
 * Test your own with `checkStore`.
 */
export interface SessionStore {
  /** The last commit, also one that another process made a moment ago; `undefined` if there is no such session. */
  load(id: string): Promise<StoredSession | undefined>;
  /**
   * One atomic step: if the session is at `expectedVersion`, replaces its text, adds 1 to its version, appends
   * `turnText` (if given) to its turns and returns `true`. Otherwise changes nothing and returns `false`.
   * Expecting 0 creates the session. When the outcome is unknown, as after a lost connection, it throws.
   * A store that has `list` keeps the `listing` in the same step. A commit without one may be a beat of the pulse, so
   * it should fail or wait whenever turns or summaries cannot be written.
   */
  commit(id: string, expectedVersion: number, text: string, turnText?: string, listing?: Listing): Promise<boolean>;
  /** Every `turnText` committed for the session, oldest first; empty if there is no such session. */
  turns(id: string): Promise<string[]>;
  /** The first `count` turns whose commits took the session past `version`. Without it, `history` fetches every turn. */
  turnsAfter?(id: string, version: number, count: number): Promise<string[]>;
  /** Each session's version, in the order of `ids`; 0 if there is none. Without it, waiting reads load one by one. */
  versions?(ids: readonly string[]): Promise<number[]>;
  /**
   * Deletes a session with its turns and summary in one atomic step, and returns whether it existed. Every later
   * commit to that id returns `false`, even one that expects 0. `host.remove` needs it.
   */
  remove?(id: string): Promise<boolean>;
  /** The summaries that match, in order of id. A store that has it has `claim` and `release` too. */
  list?(options: ListOptions & { after: string; limit: number }): Promise<SessionSummary[]>;
  /** Takes tasks that are due, in the order they were owed. Of racing claims, only one gets each. None waits for ever. */
  claim?(task: SessionTask, options: ClaimOptions): Promise<Claim[]>;
  /** Makes a task due at `dueAt`, or ends it with `null`; unless it has ended, or a commit after `stamp` has set it. */
  release?(task: SessionTask, id: string, stamp: number, dueAt: number | null): Promise<void>;
  /**
   * Gives a summary to the next few sessions after this id whose last commit had no listing, and returns the id to go
   * on after, or `undefined` if there are no more. One that had an older summary then owes a notice.
   */
  index?(
    after: string,
    summarize: (id: string, stored: StoredSession) => SessionSummary | undefined,
  ): Promise<string | undefined>;
}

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
