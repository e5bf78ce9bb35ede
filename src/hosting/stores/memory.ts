import type { SessionStore } from './store.js';

interface Entry {
  version: number;
  text: string;
  turns: string[];
}

/** A store in this process's memory, for tests and local play. It keeps a session until that is removed. */
export function memoryStore(): SessionStore {
  const entries = new Map<string, Entry>();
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
      if (turnText !== undefined) entry.turns.push(turnText);
      return Promise.resolve(true);
    },
    turns(id) {
      return Promise.resolve(entries.get(id)?.turns.slice() ?? []);
    },
    turnRange(id, from, count) {
      return Promise.resolve(entries.get(id)?.turns.slice(from, from + count) ?? []);
    },
    versions(ids) {
      return Promise.resolve(ids.map((id) => entries.get(id)?.version ?? 0));
    },
    remove(id) {
      return Promise.resolve(entries.delete(id));
    },
  };
}
