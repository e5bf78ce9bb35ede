/** The last record that a host saw of each session, so that a text which has not changed is not parsed again. */
import type { Loaded } from './formats.js';

const MAX_IDLE_LENGTH = 8_388_608;

export class RecordCache {
  /** Of the sessions that reads wait on. Those need the record anyway, so it is kept whatever its size, for them all. */
  readonly #held = new Map<string, Loaded | undefined>();
  readonly #idle = new Map<string, Loaded>();
  #idleLength = 0;

  get(sessionId: string): Loaded | undefined {
    return this.#held.get(sessionId) ?? this.#idle.get(sessionId);
  }

  set(sessionId: string, loaded: Loaded | undefined): void {
    if (this.#held.has(sessionId)) this.#held.set(sessionId, loaded);
    else this.#setIdle(sessionId, loaded);
  }

  hold(sessionId: string): void {
    this.#held.set(sessionId, this.get(sessionId));
    this.#setIdle(sessionId, undefined);
  }

  release(sessionId: string): void {
    this.#setIdle(sessionId, this.#held.get(sessionId));
    this.#held.delete(sessionId);
  }

  // Forgetting everything at once bounds memory with no bookkeeping per read; it costs each live session one parse.
  #setIdle(sessionId: string, loaded: Loaded | undefined): void {
    this.#idleLength += (loaded?.text.length ?? 0) - (this.#idle.get(sessionId)?.text.length ?? 0);
    if (loaded === undefined) return void this.#idle.delete(sessionId);
    if (this.#idleLength > MAX_IDLE_LENGTH) {
      this.#idle.clear();
      this.#idleLength = loaded.text.length;
    }
    this.#idle.set(sessionId, loaded);
  }
}
