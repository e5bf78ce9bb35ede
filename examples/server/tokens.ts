/** A token opens one seat of one session. Only its hash is stored; with 256 random bits, a fast hash is enough. */
import { hash, randomBytes } from 'node:crypto';
import QuickLRU from 'quick-lru';
import type { Sql } from './database.js';

export interface Grant {
  sessionId: string;
  participantId: string;
}

export interface Tokens {
  /** New tokens, by seat. */
  issue(sessionId: string, seats: readonly string[]): Promise<Record<string, string>>;
  find(token: string): Promise<Grant | undefined>;
}

// IF NOT EXISTS alone needs the CREATE privilege even if the table is there. The lock lets processes start at once.
const CREATE_TABLE = `
  DO $$ BEGIN
    IF to_regclass('seat_tokens') IS NOT NULL THEN RETURN; END IF;
    PERFORM pg_advisory_xact_lock(hashtext('seat_tokens'));
    CREATE TABLE IF NOT EXISTS seat_tokens (
      hash text PRIMARY KEY,
      session_id text COLLATE "C" NOT NULL REFERENCES quiesce_sessions ON DELETE CASCADE,
      participant_id text NOT NULL,
      UNIQUE (session_id, participant_id)
    );
  END $$`;
const INSERT = `
  INSERT INTO seat_tokens (session_id, participant_id, hash) SELECT $1, * FROM unnest($2::text[], $3::text[])`;
const SELECT = 'SELECT session_id AS "sessionId", participant_id AS "participantId" FROM seat_tokens WHERE hash = $1';

/** The store's tables must exist, since deleting a session deletes its tokens. */
export async function openTokens(db: Sql): Promise<Tokens> {
  await db.query(CREATE_TABLE, []);
  // A grant never changes, so a process asks the database about a token once.
  const grants = new QuickLRU<string, Grant>({ maxSize: 50_000 });
  return {
    async issue(sessionId, seats) {
      const issued = seats.map((seat) => [seat, randomBytes(32).toString('base64url')] as const);
      await db.query(INSERT, [sessionId, seats, issued.map(([, token]) => hash('sha256', token))]);
      return Object.fromEntries(issued);
    },
    async find(token) {
      const key = hash('sha256', token);
      if (!grants.has(key)) {
        const [grant] = (await db.query(SELECT, [key])).rows as Grant[];
        if (grant) grants.set(key, grant);
      }
      return grants.get(key);
    },
  };
}
