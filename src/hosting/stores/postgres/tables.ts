/** Summaries have a table of their own: to add a column, a role must own the table, and lock everyone out of it. */

const SESSION_TABLES = `
CREATE TABLE IF NOT EXISTS quiesce_sessions (
  id text COLLATE "C" PRIMARY KEY,
  version bigint NOT NULL,
  body text NOT NULL
);
CREATE TABLE IF NOT EXISTS quiesce_turns (
  session_id text COLLATE "C" REFERENCES quiesce_sessions ON DELETE CASCADE,
  version bigint,
  body text NOT NULL,
  PRIMARY KEY (session_id, version)
);`;

// The traits seldom change, and are kept apart so that most commits touch no index.
const SUMMARY_TABLE = `
CREATE TABLE IF NOT EXISTS quiesce_summaries (
  id text COLLATE "C" PRIMARY KEY REFERENCES quiesce_sessions ON DELETE CASCADE,
  stamp bigint NOT NULL,
  body text NOT NULL,
  traits jsonb NOT NULL,
  awaiting jsonb NOT NULL,
  deadline_due float8,
  deadline_tries integer NOT NULL DEFAULT 0,
  notice_due float8,
  notice_tries integer NOT NULL DEFAULT 0,
  notice_stamp bigint
);
CREATE INDEX IF NOT EXISTS quiesce_traits ON quiesce_summaries USING gin (traits jsonb_path_ops);
CREATE INDEX IF NOT EXISTS quiesce_deadlines ON quiesce_summaries (deadline_due) WHERE deadline_due IS NOT NULL;
CREATE INDEX IF NOT EXISTS quiesce_notices ON quiesce_summaries (notice_due) WHERE notice_due IS NOT NULL;`;

export function createTables(): string {
  // IF NOT EXISTS alone fails when two connections race, hence the lock. Its key is "quiesce" in ASCII.
  return `
    DO $$ BEGIN
      PERFORM pg_advisory_xact_lock(x'71756965736365'::bigint);
      ${SESSION_TABLES}${SUMMARY_TABLE}
    END $$`;
}

/** What the owner must run for this role, whose name is already quoted. */
export function prepareFor(role: string): string {
  return `${SESSION_TABLES}${SUMMARY_TABLE}
GRANT SELECT, INSERT, UPDATE, DELETE ON quiesce_sessions TO ${role};
GRANT SELECT, INSERT ON quiesce_turns TO ${role};
GRANT SELECT, INSERT, UPDATE ON quiesce_summaries TO ${role};`;
}
