/** Runs statements through any driver, and creates the tables that they need. */
import { describeValue } from '../../../base/describe.js';
import { createTables, MAY_SUMMARIZE } from './tables.js';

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
  allowed: boolean | null;
}

const UNDEFINED_TABLE = '42P01';
const INSUFFICIENT_PRIVILEGE = '42501';
const SERIALIZATION_FAILURE = '40001';
const IN_FAILED_TRANSACTION = '25P02';

export class Connection {
  readonly #db: Driver;
  /** Whether the summaries' table was there, and open to this role, when last asked. */
  maySummarize: boolean | undefined;

  constructor(db: Driver) {
    this.#db = db;
  }

  async run(statement: string, values: unknown[]): Promise<readonly Row[]> {
    let hasCreated = false;
    for (let remedied: { error: unknown } | undefined; ;) {
      try {
        if (!hasCreated && hasCode(remedied?.error, UNDEFINED_TABLE)) {
          hasCreated = true;
          await this.#db.query(createTables('all'), []);
        }
        return rowsOf(await this.#db.query(statement, values));
      } catch (error) {
        // The first error ended the caller's own transaction. Only the caller can repeat that, and needs the reason.
        if (hasCode(error, IN_FAILED_TRANSACTION) && remedied) throw remedied.error;
        // Where transactions default to a stricter isolation, the loser of a race is rolled back and told to repeat.
        if (!hasCode(error, SERIALIZATION_FAILURE) && (!hasCode(error, UNDEFINED_TABLE) || hasCreated)) throw error;
        remedied = { error };
      }
    }
  }

  /** `undefined`, with nothing done, if the summaries' table is missing or forbidden. */
  async runOnSummaries(statement: string, values: unknown[]): Promise<readonly Row[] | undefined> {
    if (!(this.maySummarize ||= await this.#askForSummaries())) return undefined;
    try {
      return await this.run(statement, values);
    } catch (error) {
      if (!hasCode(error, INSUFFICIENT_PRIVILEGE) && !hasCode(error, UNDEFINED_TABLE)) throw error;
      // The table or the grant may have been taken away. If not, or inside a transaction, the error is the caller's.
      this.maySummarize = undefined;
      if (await this.#askForSummaries().catch(() => true)) throw error;
      return undefined;
    }
  }

  async #askForSummaries(): Promise<boolean> {
    const ask = async (): Promise<boolean | null> =>
      (await this.run(`SELECT ${MAY_SUMMARIZE} AS allowed`, []))[0]!.allowed;
    return (await ask()) ?? (await this.run(createTables('summaries'), []).then(ask)) ?? false;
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
