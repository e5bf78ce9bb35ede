/**
 * A store, read and written as records. The store is asked on every load, since other hosts may share it; only the
 * parsing is skipped, when it returns a text that this host has just read or written.
 */
import { describeValue } from '../../base/describe.js';
import { SessionError } from '../../session/error.js';
import type { SessionStore } from '../stores/store.js';
import { RecordCache } from './cache.js';
import { type HostRecord, type Loaded, parseRecord, type StoredTurn } from './formats.js';
import type { Pulse } from './pulse.js';
import { Queues } from './queues.js';
import { isHostableId, unknownSession } from './session-id.js';
import { listingOf } from './summaries.js';

const MAX_UNEXPLAINED_LOSSES = 10;

/** What one commit stores, and the reply once it has. Without a record there is nothing to commit. */
export interface Change<Reply = unknown> {
  readonly reply: Reply;
  readonly record?: HostRecord | undefined;
  readonly turn?: StoredTurn | undefined;
  /** Called unless the commit is known to have lost. */
  readonly report?: (() => void) | undefined;
}

/** Its change is committed first and on its own, once at most. */
export type Prelude = (record: HostRecord) => Promise<Change | undefined> | undefined;

interface Update<Reply> {
  /** The seat that asks, if it is a submission. */
  readonly seat?: string | undefined;
  readonly prelude?: Prelude;
  decide(this: void, loaded: Loaded): Change<Reply>;
}

/** Hears of each version that is new to this host. One that a load finds may be its own, if the reply was lost. */
type OnNews = (loaded: Loaded, isCommit: boolean) => void;

export class Repository {
  readonly cache = new RecordCache();
  readonly #store: SessionStore;
  readonly #pulse: Pulse;
  readonly #queues: Queues<Loaded>;
  readonly #onNews: OnNews;

  constructor(store: SessionStore, pulse: Pulse, patienceMs: number, onNews: OnNews) {
    this.#store = store;
    this.#pulse = pulse;
    this.#queues = new Queues(patienceMs);
    this.#onNews = onNews;
  }

  /** If the session's clock runs, the outages are brought up to date with it. */
  async load(sessionId: string): Promise<Loaded> {
    const before = this.cache.get(sessionId);
    const stored = before !== undefined || isHostableId(sessionId) ? await this.#store.load(sessionId) : undefined;
    if (!stored) {
      this.cache.set(sessionId, undefined);
      throw unknownSession(sessionId);
    }
    const { version, text } = stored;
    const known = this.cache.get(sessionId);
    const isKnown = known?.version === version && known.text === text;
    const loaded = isKnown ? known : { version, record: parseRecord(sessionId, text), text };
    // A slow reply must not displace what was committed while it was on its way.
    if (!isKnown && (known === before || (known?.version ?? 0) < version)) this.cache.set(sessionId, loaded);
    if (loaded.record.deadline !== null && !this.#pulse.isFresh()) await this.#pulse.refresh();
    if (!isKnown) this.#onNews(loaded, false);
    return loaded;
  }

  async create(record: HostRecord): Promise<void> {
    if (await this.#commit(undefined, record)) return;
    const name = describeValue(record.session.sessionId);
    throw new SessionError('session_exists', `session ${name} already exists, or existed and was removed`);
  }

  /** Commits the change that is decided, if any, and then replies. It asks again if another host commits first. */
  async update<Reply>(sessionId: string, { seat, prelude, decide }: Update<Reply>): Promise<Reply> {
    const entry = this.#queues.enter(sessionId, seat);
    const place = entry instanceof Promise ? await entry : entry;
    const { cohort } = place;
    try {
      let lostAt: number | undefined;
      let hadPrelude = false;
      for (let unexplainedLosses = 0; unexplainedLosses < MAX_UNEXPLAINED_LOSSES;) {
        // A cohort loads once, so that retries cannot pile up faster than a slow store can answer them.
        const loaded = (cohort.known ??= await this.load(sessionId));
        // Losing to another commit is progress for the session. Losing to none is a broken store, not worth a spin.
        if (loaded.version === lostAt) unexplainedLosses++;
        const first = hadPrelude ? undefined : prelude?.(loaded.record);
        const decision = first === undefined ? decide(loaded) : undefined;
        const change = decision ?? (await first);
        if (change?.record !== undefined) {
          place.activeAt = performance.now();
          cohort.known = undefined;
          cohort.known = await this.#commit(loaded, change.record, change);
          if (cohort.known === undefined) {
            place.activeAt = performance.now();
            lostAt = loaded.version;
            continue;
          }
        }
        if (decision !== undefined) return decision.reply;
        hadPrelude = true;
      }
      throw new Error(`the store keeps refusing to commit at the version it loads; test it with checkStore`);
    } finally {
      this.#queues.leave(place);
    }
  }

  /** The session after the change, or `undefined` if the commit lost. */
  async #commit(
    before: Loaded | undefined,
    record: HostRecord,
    { turn, report }: Partial<Change> = {},
  ): Promise<Loaded | undefined> {
    const { sessionId } = record.session;
    const expected = before?.version ?? 0;
    const loaded = { version: expected + 1, record, text: JSON.stringify(record) };
    const listing = listingOf(before?.record, record, loaded.version);
    let hasLost = false;
    try {
      hasLost = !(await this.#store.commit(sessionId, expected, loaded.text, turn && JSON.stringify(turn), listing));
    } finally {
      if (!hasLost) report?.();
    }
    if (hasLost) return undefined;
    this.cache.set(sessionId, loaded);
    this.#onNews(loaded, true);
    return loaded;
  }
}
