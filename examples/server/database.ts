import pg from 'pg';

export interface Sql {
  query(text: string, values: unknown[]): PromiseLike<{ rows: readonly unknown[] }>;
}

export interface Database extends Sql {
  close(): Promise<void>;
}

// Only the server can cancel a statement, or free the locks of a process that was cut off before its COMMIT. A pooler
// refuses these as start-up parameters, and would leave a plain SET on a connection that it then lends to others.
const BEGIN = "BEGIN; SET LOCAL statement_timeout = '5s'; SET LOCAL idle_in_transaction_session_timeout = '5s'";

export function connectToPostgres(connectionString: string): Database {
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 5000,
    // For a server that has gone silent. It cancels nothing, so it must be the longer.
    query_timeout: 8000,
    // A whole transaction then takes one round trip.
    pipeline: true,
  });
  // Without listeners, a connection that breaks would end the process. One in use rejects its statement too.
  pool.on('error', (error) => console.error(`Lost an idle database connection: ${error.message}`));
  pool.on('connect', (client) => client.on('error', () => {}));

  async function query(text: string, values: unknown[]): Promise<pg.QueryResult> {
    const client = await pool.connect();
    try {
      // After a statement that failed, COMMIT rolls back.
      const [, result] = await Promise.all([client.query(BEGIN), client.query(text, values), client.query('COMMIT')]);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }
  return { query, close: () => pool.end() };
}
