/**
 * A store, read and written as records. The store is asked on every load, since other hosts may share it; only the
 * parsing is skipped, when it returns a text that this host has just read or written.
 */
import { describeValue } from '../../base/describe.js';
import { SessionError } from '../../session/error.js';
import type { TurnRecord } from '../../session/session.js';
import type { SessionStore } from '../stores/store.js';
import { Queues } from './queues.js';
import { type HostRecord, parseRecord } from './record.js';
import { isHostableId } from './session-id.js';
import { type RecordText, writeRecord } from './write.js';

const MAX_REMEMBERED_LENGTH = 2_097_152;
const MAX_UNEXPLAINED_LOSSES = 10;

/** What one commit stores. */
export interface Change {
  readonly record: HostRecord;
  readonly turn?: TurnRecord;
}

interface Loaded {
  readonly version: number;
  readonly record: HostRecord;
}

export class Records {
  readonly #store: SessionStore;
  readonly #recent = new Map<string, RecordText>();
  readonly #queues = new Queues<Loaded>();
  #rememberedLength = 0;

  constructor(store: SessionStore) {
    this.#store = store;
  }

  async load(sessionId: string): Promise<Loaded> {
    const known = this.#recent.get(sessionId);
    const stored = known !== undefined || isHostableId(sessionId) ? await this.#store.load(sessionId) : undefined;
    if (!stored) {
      throw new SessionError('unknown_session', `there is no session ${describeValue(sessionId)}`);
    }
    const { version, text } = stored;
    if (known?.text === text) return { version, record: known.record };
    const record = parseRecord(sessionId, text);
    this.#remember({ record, text });
    return { version, record };
  }

  async create(record: HostRecord): Promise<void> {
    if (await this.#commit(0, { record })) return;
    throw new SessionError('session_exists', `session ${describeValue(record.session.sessionId)} already exists`);
  }

  /**
   * Commits the change that `decide` makes of the stored record, if any, and then gives its reply. A change from
   * `prelude` is committed first and on its own, once at most. Both are asked again if another host commits first.
   */
  update<Reply>(
    sessionId: string,
    decide: (record: HostRecord) => { reply: Reply; change?: Change },
    prelude?: (record: HostRecord) => Change | undefined,
  ): Promise<Reply> {
    return this.#queues.run(sessionId, async (batch) => {
      let lostAt: number | undefined;
      for (let unexplainedLosses = 0; unexplainedLosses < MAX_UNEXPLAINED_LOSSES;) {
        // A batch loads once, so that retries cannot pile up faster than a slow store can answer them.
        const { version, record } = (batch.known ??= await this.load(sessionId));
        // Losing to another commit is progress for the session. Losing to none is a broken store, not worth a spin.
        if (version === lostAt) unexplainedLosses++;
        const first = prelude?.(record);
        const decision = first === undefined ? decide(record) : undefined;
        const change = first ?? decision?.change;
        if (change !== undefined) {
          batch.known = undefined;
          if (!(await this.#commit(version, change))) {
            lostAt = version;
            continue;
          }
          batch.known = { version: version + 1, record: change.record };
        }
        if (decision !== undefined) return decision.reply;
        prelude = undefined;
      }
      throw new Error(`the store keeps refusing to commit at the version it loads; test it with checkStore`);
    });
  }

  async #commit(version: number, { record, turn }: Change): Promise<boolean> {
    const { sessionId } = record.session;
    const written = writeRecord(record, this.#recent.get(sessionId));
    const won = await this.#store.commit(sessionId, version, written.text, turn && JSON.stringify(turn));
    if (won) this.#remember(written);
    return won;
  }

  // Forgetting everything at once bounds memory with no bookkeeping per read; it costs each live session one parse.
  #remember(entry: RecordText): void {
    const { text } = entry;
    const { sessionId } = entry.record.session;
    this.#rememberedLength += text.length - (this.#recent.get(sessionId)?.text.length ?? 0);
    if (this.#rememberedLength > MAX_REMEMBERED_LENGTH) {
      this.#recent.clear();
      this.#rememberedLength = text.length;
    }
    this.#recent.set(sessionId, entry);
  }
}
