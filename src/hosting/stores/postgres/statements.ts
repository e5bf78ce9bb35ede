/**
 * Every call of the store is one statement, because a pool offers no transaction across two. JSON travels as text both
 * ways, which every driver carries alike. A removed session leaves its id behind, in a row at version 0.
 */
import type { SessionTask } from '../store.js';

export const SELECT_SESSION = 'SELECT version, body FROM quiesce_sessions WHERE id = $1 AND version > 0';
export const SELECT_TURNS = 'SELECT body FROM quiesce_turns WHERE session_id = $1 ORDER BY version';
export const SELECT_TURNS_AFTER =
  'SELECT body FROM quiesce_turns WHERE session_id = $1 AND version > $2 ORDER BY version LIMIT $3';
// One row costs far less to read than thousands.
export const SELECT_VERSIONS = `
  SELECT coalesce(json_agg(coalesce(version, 0) ORDER BY place), '[]')::text AS body
  FROM json_array_elements_text($1::text::json) WITH ORDINALITY AS asked (id, place)
  LEFT JOIN quiesce_sessions ON quiesce_sessions.id = asked.id COLLATE "C"`;

// Not an update, since only deleting the row takes the turns along without a grant on them.
export const REMOVE_SESSION = `
  WITH gone AS (DELETE FROM quiesce_sessions WHERE id = $1 AND version > 0 RETURNING id)
  INSERT INTO quiesce_sessions (id, version, body) SELECT id, 0, '' FROM gone RETURNING version`;

const INSERT_SUMMARY = `
  INSERT INTO quiesce_summaries AS kept (id, stamp, body, traits, awaiting, deadline_due, notice_due, notice_stamp)`;
const REPLACE_SUMMARY = `
  ON CONFLICT (id) DO UPDATE SET stamp = excluded.stamp, body = excluded.body, traits = excluded.traits,
    awaiting = excluded.awaiting, deadline_due = excluded.deadline_due, deadline_tries = 0`;
// A new debt is due at minus the time of its commit. A debt that is still waiting keeps that time, and so its place.
const OWE_NOTICE = `, notice_tries = 0, notice_stamp = excluded.stamp,
  notice_due = CASE WHEN kept.notice_due <= 0 THEN kept.notice_due ELSE coalesce(excluded.notice_due, 0) END`;

/**
 * Takes the id, the new version and the text; then, where it has them, the turn, the summary's columns and the debt.
 * A commit without a summary, as the pulse's is, still names every table, so that it fails or waits where a turn would.
 */
export function commitSession(isNew: boolean, hasTurn: boolean, summary: 'none' | 'quiet' | 'owing'): string {
  const compareAndSet = isNew
    ? 'INSERT INTO quiesce_sessions (id, version, body) VALUES ($1::text, $2::bigint, $3::text) ON CONFLICT (id) DO NOTHING'
    : 'UPDATE quiesce_sessions SET version = $2, body = $3 WHERE id = $1 AND version = $2::bigint - 1';
  const won = `WITH won AS (${compareAndSet} RETURNING 1)`;
  const turn = `, turn AS (
    INSERT INTO quiesce_turns (session_id, version, body) SELECT $1, $2, ${hasTurn ? '$4 FROM won' : `'' WHERE false`})`;
  if (summary === 'none') {
    return `${won}${turn}, summary AS (${INSERT_SUMMARY} SELECT $1, $2, '', '{}', '[]', 0, 0, 0 WHERE false ${REPLACE_SUMMARY})
      SELECT 1 FROM won`;
  }
  const at = hasTurn ? 5 : 4;
  return `${won}${hasTurn ? turn : ''} ${INSERT_SUMMARY}
    SELECT $1, $2, $${at}, $${at + 1}::text::jsonb, $${at + 2}::text::jsonb, $${at + 3}::float8,
      ${summary === 'owing' ? `$${at + 4}::float8, $2` : 'NULL, NULL'}
    FROM won ${REPLACE_SUMMARY}${summary === 'owing' ? OWE_NOTICE : ''} RETURNING 1`;
}

// Seats and version are asked for twice. Given one condition, the planner walks the table where the index is quicker.
export const SELECT_SUMMARIES = `
  SELECT body FROM quiesce_summaries
  WHERE id > $1
    AND ($3::text IS NULL OR traits @> $3::jsonb)
    AND ($4::text IS NULL OR traits @> $4::jsonb)
    AND ($5::text IS NULL OR awaiting @> $5::jsonb)
  ORDER BY id LIMIT $2`;

/** First what has been due longest, and then new debts, oldest first: so nothing starves behind what keeps coming back. */
export function claimTasks(task: SessionTask): string {
  const pick = (range: string, order: string, limit: string): string => `
    SELECT id FROM quiesce_summaries
    WHERE ${task}_due ${range} AND ${task}_due <= $1
      AND ($4::text IS NULL OR $4::jsonb @> jsonb_build_array(traits - 'seats' - 'over'))
    ORDER BY ${task}_due ${order} LIMIT ${limit} FOR NO KEY UPDATE SKIP LOCKED`;
  return `
    WITH timed AS (${pick('> 0', 'ASC', '$3')}),
      debts AS (${pick('<= 0', 'DESC', '$3 - (SELECT count(*) FROM timed)')}),
      due AS (SELECT ARRAY(TABLE timed) || ARRAY(TABLE debts) AS ids)
    UPDATE quiesce_summaries SET ${task}_due = $2, ${task}_tries = ${task}_tries + 1
    WHERE id = ANY ((TABLE due)::text[])
    RETURNING body, ${task}_tries AS tries, array_position((TABLE due), id) AS place`;
}

export function releaseTask(task: SessionTask): string {
  return `
    UPDATE quiesce_summaries SET ${task}_due = $3
    WHERE id = $1 AND ${task === 'notice' ? 'notice_stamp' : 'stamp'} <= $2 AND ${task}_due IS NOT NULL`;
}

const SCANNED_AT_ONCE = 5000;

/** It looks at only so many sessions, however large the table, and gives the last as the place to go on from. */
export function selectUnindexed(): string {
  return `
  SELECT id, version, CASE WHEN is_stale THEN body END AS body FROM (
    SELECT id, version, body, row_number() OVER (ORDER BY id) AS place,
      version IS DISTINCT FROM (SELECT stamp FROM quiesce_summaries WHERE id = quiesce_sessions.id) AS is_stale
    FROM quiesce_sessions WHERE id > $1 AND version > 0 ORDER BY id LIMIT ${SCANNED_AT_ONCE}) AS scanned
  WHERE is_stale OR place = ${SCANNED_AT_ONCE} ORDER BY id LIMIT $2`;
}

/** The lock keeps a session that is being removed from getting a summary. */
export function insertSummaries(): string {
  return `
  ${INSERT_SUMMARY}
  SELECT id, version, made->>2, (made->>3)::jsonb, (made->>4)::jsonb, (made->>5)::float8, NULL, NULL
  FROM json_array_elements($1::text::json) AS made
  JOIN quiesce_sessions ON id = made->>0 AND version = (made->>1)::bigint
  ORDER BY id FOR KEY SHARE OF quiesce_sessions
  ${REPLACE_SUMMARY}${OWE_NOTICE} WHERE kept.stamp < excluded.stamp`;
}
