import { INDEXED_AT_ONCE, type SessionStore, type SessionSummary } from '../store.js';
import { Connection, type Driver, type Row } from './connection.js';
import * as sql from './statements.js';

/**
 * A store in PostgreSQL, which any number of processes may share. It creates the tables `quiesce_sessions`,
 * `quiesce_turns` and `quiesce_summaries` when it finds them missing.
 */
export function postgresStore(db: Driver): SessionStore {
  if (typeof (db as Partial<Driver> | undefined)?.query !== 'function') {
    throw new TypeError('postgresStore needs an object with query(text, values), such as a pg pool or PGlite');
  }
  const connection = new Connection(db);
  let lastDebt = 0;

  /** The debts of one millisecond get fractions of it, which keep their order. */
  function timeOfDebt(): number {
    const time = Date.now();
    return (lastDebt = Math.floor(lastDebt) === time ? lastDebt + 0.001 : time);
  }

  return {
    async load(id) {
      const [row] = await connection.run(sql.SELECT_SESSION, [storable(id, 'id')]);
      return row && { version: Number(row.version), text: row.body };
    },
    async commit(id, expectedVersion, text, turnText, listing) {
      const values: unknown[] = [storable(id, 'id'), expectedVersion + 1, storable(text, 'text')];
      if (turnText !== undefined) values.push(storable(turnText, 'turnText'));
      if (listing) values.push(...columnsOf(listing.summary));
      if (listing?.owesNotice) values.push(-timeOfDebt());
      // So that a driver whose answers cannot be read is refused before it has written.
      if (!connection.hasAnswered) await connection.run('SELECT 1', []);
      const summary = listing === undefined ? 'none' : listing.owesNotice ? 'owing' : 'quiet';
      const statement = sql.commitSession(expectedVersion === 0, turnText !== undefined, summary);
      return (await connection.run(statement, values)).length > 0;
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
      return (await connection.run(sql.SELECT_SUMMARIES, [storable(after, 'after'), limit, ...filters])).map(summaryOf);
    },
    async claim(task, { dueBy, until, limit, games }) {
      const rows = await connection.run(sql.claimTasks(task), [dueBy, until, limit, games ? toJsonb(games) : null]);
      return [...rows].sort((a, b) => a.place - b.place).map((row) => ({ summary: summaryOf(row), tries: row.tries }));
    },
    async release(task, id, stamp, dueAt) {
      await connection.run(sql.releaseTask(task), [storable(id, 'id'), stamp, dueAt]);
    },
    async index(after, summarize) {
      const rows = await connection.run(sql.selectUnindexed(), [storable(after, 'after'), INDEXED_AT_ONCE]);
      const made = rows.flatMap(({ id, version, body }) => {
        const summary = body === null ? undefined : summarize(id, { version: Number(version), text: body });
        return summary ? [[id, summary.stamp, ...columnsOf(summary)]] : [];
      });
      if (made.length > 0) await connection.run(sql.insertSummaries(), [JSON.stringify(made)]);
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
