import { NotInstalledError, type Postgres, startPostgres } from '../../test/e2e/support/postgres.js';
import type { Row } from '../harness/suite.js';

/** Rows measured on a throwaway PostgreSQL. Without one installed there are none, and the other suites still run. */
export async function onPostgres(measure: (postgres: Postgres) => Promise<Row[]>): Promise<Row[]> {
  let postgres: Postgres | undefined;
  try {
    postgres = await startPostgres();
    return await measure(postgres);
  } catch (error) {
    if (!(error instanceof NotInstalledError)) throw error;
    console.error(`\nSkipped: ${error.message}`);
    return [];
  } finally {
    await postgres?.stop();
  }
}
