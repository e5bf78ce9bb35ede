/** Runs statements through any driver, and creates the tables that they need. */
import { describeError, describeValue } from '../../../base/describe.js';
import { createTables, prepareFor } from './tables.js';

/** Anything that runs one SQL statement with `$1` parameters, such as a `pg` pool or PGlite. */
export interface Queryable {
  query(text: string, values: unknown[]): PromiseLike<{ rows: readonly unknown[] }>;
}

/** Or one that gives the rows themselves, as Neon's and Bun's clients do. */
export interface Driver {
  query(text: string, values: unknown[]): PromiseLike<{ rows: readonly unknown[] } | readonly unknown[]>;
}

/** Each statement gives some of these. */
export interface Row {
  id: string;
  /** Drivers differ in how they hand over a `bigint`. */
  version: string | number | bigint;
  body: string;
  tries: number;
  place: number;
}

const UNDEFINED_TABLE = '42P01';
const INSUFFICIENT_PRIVILEGE = '42501';
const SERIALIZATION_FAILURE = '40001';
const IN_FAILED_TRANSACTION = '25P02';

export class Connection {
  readonly #db: Driver;
  /** Whether the driver has given rows that can be read. */
  hasAnswered = false;

  constructor(db: Driver) {
    this.#db = db;
  }

  async run(statement: string, values: unknown[]): Promise<readonly Row[]> {
    let hasCreated = false;
    for (let remedied: { error: unknown } | undefined; ;) {
      try {
        if (!hasCreated && hasCode(remedied?.error, UNDEFINED_TABLE)) {
          hasCreated = true;
          await this.#db.query(createTables(), []);
        }
        const rows = rowsOf(await this.#db.query(statement, values));
        this.hasAnswered = true;
        return rows;
      } catch (error) {
        // The first error ended the caller's own transaction. Only the caller can repeat that, and needs the reason.
        if (hasCode(error, IN_FAILED_TRANSACTION) && remedied) throw remedied.error;
        if (hasCode(error, INSUFFICIENT_PRIVILEGE)) throw await this.#explain(error);
        // Where transactions default to a stricter isolation, the loser of a race is rolled back and told to repeat.
        if (!hasCode(error, SERIALIZATION_FAILURE) && (!hasCode(error, UNDEFINED_TABLE) || hasCreated)) throw error;
        remedied = { error };
      }
    }
  }

  async #explain(cause: unknown): Promise<Error> {
    let role = 'your_role';
    try {
      role = rowsOf(await this.#db.query('SELECT quote_ident(current_user) AS id', []))[0]!.id;
    } catch {
      // The refusal has ended the caller's own transaction.
    }
    const message = `postgresStore needs its three tables and their grants, but: ${describeError(cause)}. As their owner, run:`;
    return new Error(message + prepareFor(role), { cause });
  }
}

function rowsOf(result: unknown): readonly Row[] {
  const rows: unknown = Array.isArray(result) ? result : (result as { rows?: unknown } | undefined)?.rows;
  if (Array.isArray(rows) && !Array.isArray(rows[0])) return rows as Row[];
  const found = Array.isArray(rows) ? 'rows that are arrays' : describeValue(result);
  throw new TypeError(`postgresStore needs query() to give { rows } or a list of rows, as objects, but got ${found}`);
}

/** Bun has PostgreSQL's code in `errno`, and query builders rethrow the driver's error as a `cause`. */
function hasCode(error: unknown, wanted: string): boolean {
  const errors = [error, (error as Error | undefined)?.cause] as ({ code?: unknown; errno?: unknown } | undefined)[];
  return errors.some((each) => each?.code === wanted || each?.errno === wanted);
}
