/** The last record that a host saw of each session, so that a text which has not changed is not parsed again. */
import type { Loaded } from './formats.js';

const MAX_IDLE_LENGTH = 8_388_608;

interface Entry {
  loaded: Loaded | undefined;
  /** While reads wait on the session. Those need the record anyway, so it is kept whatever its size, for them all. */
  isHeld: boolean;
}

export class RecordCache {
  readonly #entries = new Map<string, Entry>();
  #idleLength = 0;

  get(sessionId: string): Loaded | undefined {
    return this.#entries.get(sessionId)?.loaded;
  }

  set(sessionId: string, loaded: Loaded | undefined): void {
    this.#change(sessionId, (entry) => (entry.loaded = loaded));
  }

  hold(sessionId: string): void {
    this.#change(sessionId, (entry) => (entry.isHeld = true));
  }

  release(sessionId: string): void {
    this.#change(sessionId, (entry) => (entry.isHeld = false));
  }

  #change(sessionId: string, change: (entry: Entry) => void): void {
    let entry = this.#entries.get(sessionId);
    if (entry === undefined) this.#entries.set(sessionId, (entry = { loaded: undefined, isHeld: false }));
    this.#idleLength -= idleLengthOf(entry);
    change(entry);
    this.#idleLength += idleLengthOf(entry);
    if (!entry.isHeld && entry.loaded === undefined) this.#entries.delete(sessionId);
    if (this.#idleLength > MAX_IDLE_LENGTH) this.#forgetAllBut(entry);
  }

  // Forgetting everything at once bounds memory with no bookkeeping per read; it costs each live session one parse.
  #forgetAllBut(kept: Entry): void {
    for (const [sessionId, entry] of this.#entries)
      if (!entry.isHeld && entry !== kept) this.#entries.delete(sessionId);
    this.#idleLength = idleLengthOf(kept);
  }
}

function idleLengthOf({ loaded, isHeld }: Entry): number {
  return isHeld ? 0 : (loaded?.text.length ?? 0);
}
