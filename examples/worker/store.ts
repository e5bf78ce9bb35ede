import { SessionError, type SessionStore, type StoredSession } from 'quiesce';
import type { Storage } from './platform.js';

/** A key and its value may take 2 MB together. */
const MAX_VALUE_BYTES = 1_900_000;

interface Row {
  version: number;
  bytes: Uint8Array;
}

/** Text is kept as UTF-8, since the size of a stored string is the runtime's secret. */
function encode(text: string): Uint8Array {
  if (/\p{Surrogate}/u.test(text)) throw new TypeError('the text has a lone surrogate, which UTF-8 cannot hold');
  const bytes = new TextEncoder().encode(text);
  if (bytes.length <= MAX_VALUE_BYTES) return bytes;
  // A refusal, which a client shows. It would retry any other error.
  throw new SessionError('resolution_failed', `the game would outgrow the ${MAX_VALUE_BYTES} bytes that can be stored`);
}

const decode = (bytes: Uint8Array): string => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);

// Padded, since keys are listed as text.
const turnKey = (id: string, version: number): string => `turn\n${id}\n${String(version).padStart(16, '0')}`;

/**
 * A store in a Durable Object's own storage, which keeps the object's alarm at its session's deadline. The platform
 * holds each reply back until the writes before it are durable.
 */
export function objectStore(storage: Storage): SessionStore {
  const { kv } = storage;
  const rowOf = (id: string): Row | undefined => kv.get(`session\n${id}`);

  function load(id: string): StoredSession | undefined {
    const row = rowOf(id);
    return row && { version: row.version, text: decode(row.bytes) };
  }

  function write(id: string, version: number, text: string, turnText: string | undefined): boolean {
    if ((rowOf(id)?.version ?? 0) !== version) return false;
    kv.put(`session\n${id}`, { version: version + 1, bytes: encode(text) });
    if (turnText !== undefined) kv.put(turnKey(id, version), encode(turnText));
    return true;
  }

  function turnsAfter(id: string, version: number, limit?: number): Promise<string[]> {
    const rows = kv.list<Uint8Array>({ prefix: `turn\n${id}\n`, start: turnKey(id, version), ...(limit && { limit }) });
    return Promise.resolve(Array.from(rows, ([, bytes]) => decode(bytes)));
  }

  return {
    load: (id) => Promise.resolve(load(id)),
    async commit(id, version, text, turnText, listing) {
      if (!storage.transactionSync(() => write(id, version, text, turnText))) return false;
      // Writes with no await between them become durable together.
      const deadline = listing?.summary.deadline ?? null;
      await (deadline === null ? storage.deleteAlarm() : storage.setAlarm(deadline));
      return true;
    },
    turns: (id) => turnsAfter(id, 0),
    // So that a page of history does not bring the whole game into memory.
    turnsAfter,
  };
}
