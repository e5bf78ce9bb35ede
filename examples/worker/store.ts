import type { SessionStore, StoredSession } from 'quiesce';
import type { Storage } from './platform.js';

/** A store in a Durable Object's own storage. The platform holds each reply back until the writes before it are durable. */
export function objectStore(storage: Storage): SessionStore {
  const { kv } = storage;
  const load = (id: string): StoredSession | undefined => kv.get(`session\n${id}`);

  function commit(id: string, expectedVersion: number, text: string, turnText: string | undefined): boolean {
    if ((load(id)?.version ?? 0) !== expectedVersion) return false;
    kv.put(`session\n${id}`, { version: expectedVersion + 1, text });
    // Padded, since keys are listed as text.
    if (turnText !== undefined) kv.put(`turn\n${id}\n${String(expectedVersion).padStart(16, '0')}`, turnText);
    return true;
  }

  return {
    load: (id) => Promise.resolve(load(id)),
    commit: (id, version, text, turn) =>
      Promise.resolve(storage.transactionSync(() => commit(id, version, text, turn))),
    turns: (id) => Promise.resolve(Array.from(kv.list<string>({ prefix: `turn\n${id}\n` }), ([, text]) => text)),
  };
}
