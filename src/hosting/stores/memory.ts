import {
  type Claim,
  INDEXED_AT_ONCE,
  type Listing,
  type ListOptions,
  type SessionStore,
  type SessionSummary,
  type SessionTask,
  type StoredSession,
} from './store.js';

interface Entry {
  version: number;
  text: string;
  turns: StoredSession[];
  summary: SessionSummary | undefined;
}

interface Task {
  /** Of the commit that set it. */
  readonly stamp: number;
  dueAt: number;
  tries: number;
}

/** A store in this process's memory, for tests and local play. It keeps a session until that is removed. */
export function memoryStore(): SessionStore {
  /** A removed id stays, with no entry. */
  const entries = new Map<string, Entry | undefined>();
  const allIds: string[] = [];
  const tasks: Record<SessionTask, Map<string, Task>> = { deadline: new Map(), notice: new Map() };

  function turnsAfter(id: string, version: number, count: number): Promise<string[]> {
    const turns = entries.get(id)?.turns ?? [];
    const start = turns.findIndex((turn) => turn.version > version);
    return Promise.resolve(start < 0 ? [] : turns.slice(start, start + count).map((turn) => turn.text));
  }

  function keep(id: string, entry: Entry, { summary, owesNotice }: Listing): void {
    const { stamp, deadline } = summary;
    entry.summary = summary;
    if (deadline === null) tasks.deadline.delete(id);
    else tasks.deadline.set(id, { stamp, dueAt: deadline, tries: 0 });
    if (!owesNotice) return;
    // A debt that is still waiting keeps its place. Any other goes to the back.
    if (tasks.notice.get(id)?.dueAt !== 0) tasks.notice.delete(id);
    tasks.notice.set(id, { stamp, dueAt: 0, tries: 0 });
  }

  function findIds(after: string, limit: number, isWanted: (entry: Entry) => boolean): string[] {
    const found: string[] = [];
    // They are mostly in order from the last time, so this takes about one pass.
    for (const id of allIds.sort()) {
      const entry = id > after ? entries.get(id) : undefined;
      if (entry && isWanted(entry) && found.push(id) === limit) break;
    }
    return found;
  }

  return {
    load(id) {
      const entry = entries.get(id);
      return Promise.resolve(entry && { version: entry.version, text: entry.text });
    },
    commit(id, expectedVersion, text, turnText, listing) {
      if (expectedVersion === 0 && !entries.has(id)) {
        allIds.push(id);
        entries.set(id, { version: 0, text, turns: [], summary: undefined });
      }
      const entry = entries.get(id);
      if (entry?.version !== expectedVersion) return Promise.resolve(false);
      entry.version += 1;
      entry.text = text;
      if (turnText !== undefined) entry.turns.push({ version: entry.version, text: turnText });
      if (listing) keep(id, entry, listing);
      return Promise.resolve(true);
    },
    turns: (id) => turnsAfter(id, 0, Infinity),
    turnsAfter,
    versions(ids) {
      return Promise.resolve(ids.map((id) => entries.get(id)?.version ?? 0));
    },
    remove(id) {
      if (entries.get(id) === undefined) return Promise.resolve(false);
      entries.set(id, undefined);
      tasks.deadline.delete(id);
      tasks.notice.delete(id);
      return Promise.resolve(true);
    },
    list(options) {
      const ids = findIds(options.after, options.limit, ({ summary }) => !!summary && matches(summary, options));
      return Promise.resolve(ids.map((id) => copy(entries.get(id)!.summary!)));
    },
    claim(name, { dueBy, until, limit, games }) {
      const claims: Claim[] = [];
      for (const [id, task] of tasks[name]) {
        if (task.dueAt > dueBy) continue;
        const summary = entries.get(id)!.summary!;
        if (games && !games.some((game) => matches(summary, game))) continue;
        task.dueAt = until;
        if (claims.push({ summary: copy(summary), tries: ++task.tries }) === limit) break;
      }
      // To the back, or sessions that change at each notice would keep all others waiting.
      for (const { summary } of claims) {
        const task = tasks[name].get(summary.sessionId)!;
        tasks[name].delete(summary.sessionId);
        tasks[name].set(summary.sessionId, task);
      }
      return Promise.resolve(claims);
    },
    release(name, id, stamp, dueAt) {
      const task = tasks[name].get(id);
      if (task && task.stamp <= stamp) {
        if (dueAt === null) tasks[name].delete(id);
        else task.dueAt = dueAt;
      }
      return Promise.resolve();
    },
    index(after, summarize) {
      const ids = findIds(after, INDEXED_AT_ONCE, (entry) => entry.summary?.stamp !== entry.version);
      for (const id of ids) {
        const entry = entries.get(id)!;
        const summary = summarize(id, { version: entry.version, text: entry.text });
        if (summary) keep(id, entry, { summary, owesNotice: entry.summary !== undefined });
      }
      return Promise.resolve(ids.at(-1));
    },
  };
}

function matches(summary: SessionSummary, { game, version, seat, awaiting, over }: ListOptions): boolean {
  return (
    (game === undefined || summary.game === game) &&
    (version === undefined || summary.version === version) &&
    (over === undefined || summary.over === over) &&
    (seat === undefined || summary.seats.includes(seat)) &&
    (awaiting === undefined || summary.awaiting.includes(awaiting))
  );
}

function copy(summary: SessionSummary): SessionSummary {
  return { ...summary, seats: summary.seats.slice(), awaiting: summary.awaiting.slice() };
}
