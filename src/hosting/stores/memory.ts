import type { SessionStore } from './store.js';

interface Entry {
  version: number;
  text: string;
  /** One for each commit, so that a version is an index. */
  turns: (string | undefined)[];
}

/** A store in this process's memory, for tests and local play. It keeps a session until that is removed. */
export function memoryStore(): SessionStore {
  const entries = new Map<string, Entry>();

  function turnsAfter(id: string, version: number, count: number): Promise<string[]> {
    const turns = entries.get(id)?.turns ?? [];
    const found: string[] = [];
    for (let index = version; index < turns.length && found.length < count; index++) {
      if (turns[index] !== undefined) found.push(turns[index]!);
    }
    return Promise.resolve(found);
  }

  return {
    load(id) {
      const entry = entries.get(id);
      return Promise.resolve(entry && { version: entry.version, text: entry.text });
    },
    commit(id, expectedVersion, text, turnText) {
      const entry = entries.get(id) ?? { version: 0, text, turns: [] };
      if (entry.version !== expectedVersion) return Promise.resolve(false);
      if (entry.version === 0) entries.set(id, entry);
      entry.version += 1;
      entry.text = text;
      entry.turns.push(turnText);
      return Promise.resolve(true);
    },
    turns: (id) => turnsAfter(id, 0, Infinity),
    turnsAfter,
    versions(ids) {
      return Promise.resolve(ids.map((id) => entries.get(id)?.version ?? 0));
    },
    remove(id) {
      return Promise.resolve(entries.delete(id));
    },
  };
}
