import { INDEXED_AT_ONCE, NO_SUMMARIES, type SessionStore, type SessionSummary } from '../store.js';
import { Connection, type Driver, type Row } from './connection.js';
import * as sql from './statements.js';
import { SUMMARY_TABLE } from './tables.js';

/**
 * A store in PostgreSQL, which any number of processes may share. It creates the tables `quiesce_sessions`,
 * `quiesce_turns` and `quiesce_summaries` when it finds them missing.
 */
export function postgresStore(db: Driver): SessionStore {
  if (typeof (db as Partial<Driver> | undefined)?.query !== 'function') {
    throw new TypeError('postgresStore needs an object with query(text, values), such as a pg pool or PGlite');
  }
  const connection = new Connection(db);

  async function needSummaries(statement: string, values: unknown[]): Promise<readonly Row[]> {
    const rows = await connection.runOnSummaries(statement, values);
    if (rows) return rows;
    const [role] = await connection.run('SELECT quote_ident(current_user) AS id', []);
    const message = `the table quiesce_summaries is missing or forbidden. As the owner of quiesce_sessions, run:
${SUMMARY_TABLE}
GRANT SELECT, INSERT, UPDATE ON quiesce_summaries TO ${role!.id};`;
    throw Object.assign(new Error(message), { code: NO_SUMMARIES });
  }

  return {
    async load(id) {
      // So that the commit that follows need not ask.
      const statement = sql.selectSession(connection.maySummarize === undefined);
      const [row] = await connection.run(statement, [storable(id, 'id')]);
      connection.maySummarize ??= row?.allowed ?? undefined;
      return row && { version: Number(row.version), text: row.body };
    },
    async commit(id, expectedVersion, text, turnText, listing) {
      const values = [storable(id, 'id'), expectedVersion + 1, storable(text, 'text')];
      if (turnText !== undefined) values.push(storable(turnText, 'turnText'));
      const statement = (part: sql.SummaryPart): string =>
        sql.commitSession(expectedVersion === 0, turnText !== undefined, part);
      const commitBare = async (part: sql.SummaryPart): Promise<boolean> =>
        (await connection.run(statement(part), values)).length > 0;

      if (listing === undefined) return commitBare('none');
      if (connection.maySummarize === false && (await commitBare('forbidden'))) return true;
      const whole = statement(listing.owesNotice ? 'owing' : 'quiet');
      const debt = listing.owesNotice ? [-Date.now()] : [];
      const rows = await connection.runOnSummaries(whole, [...values, ...columnsOf(listing.summary), ...debt]);
      return rows ? rows.length > 0 : commitBare('none');
    },
    async turns(id) {
      return (await connection.run(sql.SELECT_TURNS, [storable(id, 'id')])).map((row) => row.body);
    },
    async turnsAfter(id, version, count) {
      const rows = await connection.run(sql.SELECT_TURNS_AFTER, [storable(id, 'id'), version, count]);
      return rows.map((row) => row.body);
    },
    async versions(ids) {
      const [row] = await connection.run(sql.SELECT_VERSIONS, [JSON.stringify(ids)]);
      return JSON.parse(row!.body) as number[];
    },
    async remove(id) {
      return (await connection.run(sql.REMOVE_SESSION, [storable(id, 'id')])).length > 0;
    },
    async list({ game, version, seat, awaiting, over, after, limit }) {
      // Only the traits have an index, and an awaited seat is a seat of a game that is not over.
      if (awaiting !== undefined && over) return [];
      const named = [seat, awaiting].filter((name) => name !== undefined);
      const seats = named.length > 0 ? named : undefined;
      const filters = [
        { game, version, seats, over: awaiting === undefined ? over : false },
        { seats, version },
        awaiting === undefined ? {} : [awaiting],
      ]
        .map(toJsonb)
        .map((filter) => (filter === '{}' ? null : filter));
      return (await needSummaries(sql.SELECT_SUMMARIES, [storable(after, 'after'), limit, ...filters])).map(summaryOf);
    },
    async claim(task, { dueBy, until, limit, games }) {
      const rows = await needSummaries(sql.claimTasks(task), [dueBy, until, limit, games ? toJsonb(games) : null]);
      return rows.map((row) => ({ summary: summaryOf(row), tries: row.tries }));
    },
    async release(task, id, stamp, dueAt) {
      await needSummaries(sql.releaseTask(task), [storable(id, 'id'), stamp, dueAt]);
    },
    async index(after, summarize) {
      const rows = await needSummaries(sql.selectUnindexed(), [storable(after, 'after'), INDEXED_AT_ONCE]);
      const made = rows.flatMap(({ id, version, body }) => {
        const summary = body === null ? undefined : summarize(id, { version: Number(version), text: body });
        return summary ? [[id, summary.stamp, ...columnsOf(summary)]] : [];
      });
      if (made.length > 0) await needSummaries(sql.insertSummaries(), [JSON.stringify(made)]);
      return rows.at(-1)?.id;
    },
  };
}

function columnsOf(summary: SessionSummary): unknown[] {
  const { game, version, seats, over, awaiting, deadline } = summary;
  return [JSON.stringify(summary), toJsonb({ game, version, seats, over }), toJsonb(awaiting), deadline];
}

function summaryOf(row: Row): SessionSummary {
  return JSON.parse(row.body) as SessionSummary;
}

/** For comparing only. `jsonb` refuses the escapes of NUL and lone surrogates, so they are escaped once more. */
function toJsonb(value: unknown): string {
  return JSON.stringify(value).replace(/\\[\\u]/g, (escape) => (escape === '\\u' ? '\\\\u' : '\\\\\\\\'));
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
