import pg from 'pg';
import { checkStore, postgresStore } from 'quiesce';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { expectHostileTextToSurvive } from '../hosting/stores/hostile-text.js';
import { startPostgres } from './support/postgres.js';

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

function connect(connectionString, options) {
  const pool = new pg.Pool({ connectionString, options });
  pool.on('error', () => {});
  onTestFinished(() => pool.end());
  return pool;
}

it.each(['read\\ committed', 'repeatable\\ read', 'serializable'])('passes checkStore under %s', async (level) => {
  const pool = connect(await postgres.createDatabase(), `-c default_transaction_isolation=${level}`);
  await expect(checkStore(() => postgresStore(pool))).resolves.toBeUndefined();
});

it('carries hostile text', async () => {
  await expectHostileTextToSurvive(postgresStore(connect(await postgres.createDatabase())));
});

it('creates its tables when many start at once', async () => {
  const pool = connect(await postgres.createDatabase());
  const ids = Array.from({ length: 10 }, (_, index) => `s${index}`);
  for (let round = 0; round < 20; round++) {
    await pool.query('DROP TABLE IF EXISTS quiesce_turns, quiesce_sessions');
    const created = await Promise.all(ids.map((id) => postgresStore(pool).commit(id, 0, '1', '1')));
    expect(created).toEqual(ids.map(() => true));
  }
});

it('needs no right to create tables once they exist', async () => {
  const url = await postgres.createDatabase();
  const owner = connect(url);
  await postgresStore(owner).load('');
  await owner.query(`
    REVOKE CREATE ON SCHEMA public FROM PUBLIC;
    CREATE ROLE player;
    GRANT SELECT, INSERT, UPDATE ON quiesce_sessions, quiesce_turns TO player`);
  await expect(checkStore(() => postgresStore(connect(url, '-c role=player')))).resolves.toBeUndefined();
});
