import type { SessionStore } from './store.js';

/** Anything that runs one SQL statement with `$1` parameters, such as a `pg` pool or PGlite. */
export interface Queryable {
  query(text: string, values: unknown[]): PromiseLike<{ rows: readonly unknown[] }>;
}

// IF NOT EXISTS alone fails when two connections race, hence the lock. Its key is "quiesce" in ASCII.
const CREATE_TABLES = `
  DO $$ BEGIN
    PERFORM pg_advisory_xact_lock(x'71756965736365'::bigint);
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
    );
  END $$`;

const SELECT_SESSION = 'SELECT version, body FROM quiesce_sessions WHERE id = $1';
const SELECT_TURNS = 'SELECT body FROM quiesce_turns WHERE session_id = $1 ORDER BY version';
const SELECT_TURNS_AFTER =
  'SELECT body FROM quiesce_turns WHERE session_id = $1 AND version > $2 ORDER BY version LIMIT $3';
// JSON text both ways: every driver carries it alike, and one row costs far less to read than thousands.
const SELECT_VERSIONS = `
  SELECT coalesce(json_agg(coalesce(version, 0) ORDER BY place), '[]')::text AS body
  FROM json_array_elements_text($1::text::json) WITH ORDINALITY AS asked (id, place)
  LEFT JOIN quiesce_sessions ON quiesce_sessions.id = asked.id COLLATE "C"`;
const DELETE_SESSION = 'DELETE FROM quiesce_sessions WHERE id = $1 RETURNING version';

// Each returns a row only if it won the compare-and-set.
const INSERT_SESSION = `
  INSERT INTO quiesce_sessions (id, version, body) VALUES ($1, $2, $3) ON CONFLICT (id) DO NOTHING RETURNING version`;
const UPDATE_SESSION = `
  UPDATE quiesce_sessions SET version = $2, body = $3 WHERE id = $1 AND version = $2::bigint - 1 RETURNING version`;

/** One statement, because a pool offers no transaction across two. */
function withTurn(write: string): string {
  return `
    WITH won AS (${write})
    INSERT INTO quiesce_turns (session_id, version, body) SELECT $1, version, $4 FROM won RETURNING version`;
}

const UNDEFINED_TABLE = '42P01';
const SERIALIZATION_FAILURE = '40001';
const IN_FAILED_TRANSACTION = '25P02';

interface Row {
  /** Drivers differ in how they hand over a `bigint`. */
  version: string | number | bigint;
  body: string;
}

/**
 * A store in PostgreSQL, which any number of processes may share. Every call is one statement. It creates the tables
 * `quiesce_sessions` and `quiesce_turns` when it finds them missing.
 */
export function postgresStore(db: Queryable): SessionStore {
  if (typeof (db as Partial<Queryable> | undefined)?.query !== 'function') {
    throw new TypeError('postgresStore needs an object with query(text, values), such as a pg pool or PGlite');
  }

  async function run(statement: string, values: unknown[]): Promise<readonly Row[]> {
    let hasCreated = false;
    for (let remedied: { error: unknown } | undefined; ;) {
      try {
        if (!hasCreated && codeOf(remedied?.error) === UNDEFINED_TABLE) {
          hasCreated = true;
          await db.query(CREATE_TABLES, []);
        }
        return (await db.query(statement, values)).rows as readonly Row[];
      } catch (error) {
        const code = codeOf(error);
        // The first error ended the caller's own transaction. Only the caller can repeat that, and needs the reason.
        if (code === IN_FAILED_TRANSACTION && remedied) throw remedied.error;
        // Where transactions default to a stricter isolation, the loser of a race is rolled back and told to repeat.
        if (code !== SERIALIZATION_FAILURE && (code !== UNDEFINED_TABLE || hasCreated)) throw error;
        remedied = { error };
      }
    }
  }

  return {
    async load(id) {
      const [row] = await run(SELECT_SESSION, [storable(id, 'id')]);
      return row && { version: Number(row.version), text: row.body };
    },
    async commit(id, expectedVersion, text, turnText) {
      const write = expectedVersion === 0 ? INSERT_SESSION : UPDATE_SESSION;
      const values = [storable(id, 'id'), expectedVersion + 1, storable(text, 'text')];
      if (turnText !== undefined) values.push(storable(turnText, 'turnText'));
      return (await run(turnText === undefined ? write : withTurn(write), values)).length > 0;
    },
    async turns(id) {
      return (await run(SELECT_TURNS, [storable(id, 'id')])).map((row) => row.body);
    },
    async turnsAfter(id, version, count) {
      return (await run(SELECT_TURNS_AFTER, [storable(id, 'id'), version, count])).map((row) => row.body);
    },
    async versions(ids) {
      const [row] = await run(SELECT_VERSIONS, [JSON.stringify(ids)]);
      return JSON.parse(row!.body) as number[];
    },
    async remove(id) {
      return (await run(DELETE_SESSION, [storable(id, 'id')])).length > 0;
    },
  };
}

/** Query builders rethrow the driver's error as a `cause`. */
function codeOf(error: unknown): unknown {
  const { code, cause } = (error ?? {}) as { code?: unknown; cause?: { code?: unknown } };
  return code ?? cause?.code;
}

/** A driver would turn a lone surrogate into U+FFFD in silence, so that two ids named one session. */
function storable(text: string, name: string): string {
  // Two searches, each of which the engine can rush through, where one for both would read every character.
  const index = Math.max(text.indexOf('\0'), text.search(/\p{Surrogate}/u));
  if (index < 0) return text;
  const found = text[index] === '\0' ? 'a NUL' : 'a lone surrogate';
  throw new TypeError(
    `${name} has ${found} at index ${index}, which PostgreSQL cannot store; JSON.stringify escapes it`,
  );
}
