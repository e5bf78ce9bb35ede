/**
 * A store, read and written as records. The store is asked on every load, since other hosts may share it; only the
 * parsing is skipped, when it returns a text that this host has just read or written.
 */
import { describeValue } from '../../base/describe.js';
import { SessionError } from '../../session/error.js';
import type { SessionStore } from '../stores/store.js';
import { type HostRecord, parseRecord, type StoredTurn } from './formats.js';
import { isHostableId } from './session-id.js';
import { SessionQueues } from './session-queues.js';

const MAX_REMEMBERED_LENGTH = 8_388_608;
const MAX_UNEXPLAINED_LOSSES = 10;

/** What one commit stores. */
export interface Change {
  readonly record: HostRecord;
  readonly turn?: StoredTurn | undefined;
  /** Called unless the commit is known to have lost. */
  readonly report?: (() => void) | undefined;
}

/** A session at one version. */
export interface Loaded {
  readonly version: number;
  readonly record: HostRecord;
  readonly text: string;
}

export interface Update<Reply> {
  /** The seat that asks, if it is a submission. */
  readonly seat?: string;
  /** Its change is committed first and on its own, once at most. */
  prelude?(record: HostRecord): Change | undefined;
  decide(loaded: Loaded): { reply: Reply; change?: Change | undefined };
}

export class Repository {
  readonly #store: SessionStore;
  readonly #onCommit: (loaded: Loaded) => void;
  readonly #recent = new Map<string, Loaded>();
  readonly #queues = new SessionQueues<Loaded>();
  #rememberedLength = 0;

  constructor(store: SessionStore, onCommit: (loaded: Loaded) => void) {
    this.#store = store;
    this.#onCommit = onCommit;
  }

  async load(sessionId: string): Promise<Loaded> {
    const before = this.#recent.get(sessionId);
    const stored = before !== undefined || isHostableId(sessionId) ? await this.#store.load(sessionId) : undefined;
    if (!stored) {
      this.forget(sessionId);
      throw new SessionError('unknown_session', `there is no session ${describeValue(sessionId)}`);
    }
    const { version, text } = stored;
    const known = this.#recent.get(sessionId);
    if (known?.version === version && known.text === text) return known;
    const loaded = { version, record: parseRecord(sessionId, text), text };
    // A slow reply must not displace what was committed while it was on its way.
    if (known === undefined || known === before || known.version < version) this.remember(loaded);
    return loaded;
  }

  /** The session as this host last saw it, if it remembers. Another host may have moved it on. */
  recent(sessionId: string): Loaded | undefined {
    return this.#recent.get(sessionId);
  }

  async create(record: HostRecord): Promise<void> {
    if (await this.#commit(0, { record })) return;
    throw new SessionError('session_exists', `session ${describeValue(record.session.sessionId)} already exists`);
  }

  /** Commits the change that is decided, if any, and then replies. It asks again if another host commits first. */
  async update<Reply>(sessionId: string, update: Update<Reply>): Promise<Reply> {
    const entry = this.#queues.enter(sessionId, update.seat);
    const batch = entry instanceof Promise ? await entry : entry;
    try {
      let lostAt: number | undefined;
      let hadPrelude = false;
      for (let unexplainedLosses = 0; unexplainedLosses < MAX_UNEXPLAINED_LOSSES;) {
        // A batch loads once, so that retries cannot pile up faster than a slow store can answer them.
        const loaded = (batch.known ??= await this.load(sessionId));
        // Losing to another commit is progress for the session. Losing to none is a broken store, not worth a spin.
        if (loaded.version === lostAt) unexplainedLosses++;
        const first = hadPrelude ? undefined : update.prelude?.(loaded.record);
        const decision = first === undefined ? update.decide(loaded) : undefined;
        const change = first ?? decision?.change;
        if (change !== undefined) {
          batch.known = undefined;
          batch.known = await this.#commit(loaded.version, change);
          if (batch.known === undefined) {
            lostAt = loaded.version;
            continue;
          }
        }
        if (decision !== undefined) return decision.reply;
        hadPrelude = true;
      }
      throw new Error(`the store keeps refusing to commit at the version it loads; test it with checkStore`);
    } finally {
      this.#queues.leave(sessionId);
    }
  }

  /** The session after the change, or `undefined` if the commit lost. */
  async #commit(version: number, { record, turn, report }: Change): Promise<Loaded | undefined> {
    const { sessionId } = record.session;
    const text = JSON.stringify(record);
    let hasLost = false;
    try {
      hasLost = !(await this.#store.commit(sessionId, version, text, turn && JSON.stringify(turn)));
    } finally {
      if (!hasLost) report?.();
    }
    if (hasLost) return undefined;
    const loaded = { version: version + 1, record, text };
    this.remember(loaded);
    this.#onCommit(loaded);
    return loaded;
  }

  // Forgetting everything at once bounds memory with no bookkeeping per read; it costs each live session one parse.
  remember(loaded: Loaded): void {
    const { sessionId } = loaded.record.session;
    this.#rememberedLength += loaded.text.length - (this.#recent.get(sessionId)?.text.length ?? 0);
    if (this.#rememberedLength > MAX_REMEMBERED_LENGTH) {
      this.#recent.clear();
      this.#rememberedLength = loaded.text.length;
    }
    this.#recent.set(sessionId, loaded);
  }

  forget(sessionId: string): void {
    this.#rememberedLength -= this.#recent.get(sessionId)?.text.length ?? 0;
    this.#recent.delete(sessionId);
  }
}
