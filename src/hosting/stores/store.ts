/** A session as a store holds it. */
export interface StoredSession {
  /** How many commits the session has had; 1 after the one that created it. */
  readonly version: number;
  /** The text of the last commit. */
  readonly text: string;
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
   */
  commit(id: string, expectedVersion: number, text: string, turnText?: string): Promise<boolean>;
  /** Every `turnText` committed for the session, oldest first; empty if there is no such session. */
  turns(id: string): Promise<string[]>;
  /** The first `count` turns whose commits took the session past `version`. Without it, `history` fetches every turn. */
  turnsAfter?(id: string, version: number, count: number): Promise<string[]>;
  /** Each session's version, in the order of `ids`; 0 if there is none. Without it, waiting reads load one by one. */
  versions?(ids: readonly string[]): Promise<number[]>;
  /** Deletes a session and its turns in one atomic step, and returns whether it existed. `host.remove` needs it. */
  remove?(id: string): Promise<boolean>;
}
