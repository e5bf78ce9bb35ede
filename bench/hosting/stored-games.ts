/** A database full of games, as a site that has run for years would have it. */
import type pg from 'pg';
import { createHost, type GameDefinition, GameRegistry, postgresStore } from 'quiesce';

export const TURN_MS = 24 * 3_600_000;

interface Lobby {
  seats: string[];
  turnsLeft: number;
}

export const lobby: GameDefinition<Lobby, Lobby, number, 'pass'> = {
  id: 'lobby',
  version: '2',
  create: (config) => config,
  participants: ({ seats, turnsLeft }) => (turnsLeft > 0 ? seats : []),
  seats: ({ seats }) => seats,
  observe: ({ turnsLeft }) => turnsLeft,
  legalCommands: () => ['pass'],
  isCommandLegal: () => true,
  defaultCommand: () => 'pass',
  resolveTurn: (state) => ({ ...state, turnsLeft: state.turnsLeft - 1 }),
};

/**
 * One game in `runningEvery` is running, and a tenth of those are on version 1. Each of 20,000 players has some games,
 * and a bot sits in a seventh. Three are created by a host, and SQL copies them under other names.
 */
export async function storeGames(pool: pg.Pool, count: number, runningEvery: number): Promise<void> {
  const registry = new GameRegistry();
  for (const version of ['1', '2']) registry.register({ ...lobby, version });
  const host = createHost({ registry, store: postgresStore(pool), turnTimeoutMs: TURN_MS });
  const models = { MODEL_OVER: ['2', 0], MODEL_OLD: ['1', 50], MODEL_NEW: ['2', 50] } as const;
  for (const [sessionId, [version, turnsLeft]] of Object.entries(models)) {
    await host.create({ game: lobby.id, version, sessionId, config: { seats: ['FIRST', 'SECOND'], turnsLeft } });
  }
  const renamed = (column: string): string =>
    `replace(replace(replace(${column}::text, id, copy), 'FIRST', first), 'SECOND', second)`;
  await pool.query(`
    CREATE TEMPORARY TABLE copies ON COMMIT DROP AS SELECT md5(n::text) AS copy,
      CASE WHEN n % 7 = 0 THEN 'bot' ELSE 'guest-' || n % 997 END AS first, 'player-' || n % 19997 AS second,
      CASE WHEN n % ${runningEvery} > 0 THEN 'MODEL_OVER'
        WHEN n % ${10 * runningEvery} = 0 THEN 'MODEL_OLD' ELSE 'MODEL_NEW' END AS id
      FROM generate_series(1, ${count}) AS n;
    INSERT INTO quiesce_sessions SELECT copy, version, ${renamed('body')} FROM copies JOIN quiesce_sessions USING (id);
    INSERT INTO quiesce_summaries (id, stamp, body, traits, awaiting, deadline_due)
      SELECT copy, stamp, ${renamed('body')}, ${renamed('traits')}::jsonb, ${renamed('awaiting')}::jsonb, deadline_due
      FROM copies JOIN quiesce_summaries USING (id)`);
  for (const sessionId of Object.keys(models)) await host.remove(sessionId);
  // As autovacuum would have, in all that time.
  await pool.query('VACUUM ANALYZE');
}

export async function countOf(pool: pg.Pool, condition: string): Promise<number> {
  const { rows } = await pool.query<{ count: string }>(`SELECT count(*) FROM quiesce_summaries WHERE ${condition}`);
  return Number(rows[0]!.count);
}
