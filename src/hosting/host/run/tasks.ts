/**
 * A task is claimed for a while, done, and only then released. So hosts share the work, and what one of them leaves
 * undone, however it ends, falls due again for another.
 */
import { describeError, describeValue } from '../../../base/describe.js';
import { SessionError } from '../../../session/error.js';
import type { Claim, SessionSummary, SessionTask, StoredSession } from '../../stores/store.js';
import { parseRecord } from '../formats.js';
import { isHostableId } from '../session-id.js';
import type { ListingStore } from '../../stores/listing.js';
import { pause } from '../pause.js';
import { summarize } from './summary.js';
import type { RunnerHost, SweepOptions } from './types.js';

const CLAIMED_AT_ONCE = 50;
/** Short, since a turn that two hosts expire is still played once. */
const DEADLINE_CLAIM_MS = 2000;
const NOTICE_CLAIM_MS = 30_000;
/** How long slow work holds back the next claim. Without any such wait, a backlog would all be started at once. */
const PATIENCE_MS = 250;
const MAX_IN_HAND = 1000;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 300_000;

/** The work of one call of `run` or `sweep`. */
export class Tasks {
  readonly #host: RunnerHost;
  readonly #store: ListingStore;
  readonly #options: SweepOptions;
  readonly #inHand: Record<SessionTask, Map<Promise<void>, AbortController>> = {
    deadline: new Map(),
    notice: new Map(),
  };

  constructor(host: RunnerHost, store: ListingStore, options: SweepOptions) {
    this.#host = host;
    this.#store = store;
    this.#options = options;
  }

  /** Starts some of the tasks that are due, and returns whether there may be more. */
  async startSome(task: SessionTask, dueBy: number): Promise<boolean> {
    if (this.#inHand[task].size >= MAX_IN_HAND) return pause(PATIENCE_MS).then(() => true);
    const isNotice = task === 'notice';
    const claims = await this.#store.claim(task, {
      dueBy,
      until: this.#host.now() + (isNotice ? NOTICE_CLAIM_MS : DEADLINE_CLAIM_MS),
      limit: CLAIMED_AT_ONCE,
      // A turn is left to the hosts that have its rules.
      games: isNotice ? undefined : this.#host.registry.list().map(({ id, version }) => ({ game: id, version })),
    });
    const started = claims.map((claim) => this.#start(task, claim));
    if (claims.length < CLAIMED_AT_ONCE) return false;
    await pause(PATIENCE_MS, undefined, Promise.all(started));
    return true;
  }

  /** Resolves when the work in hand is done, or has taken so long that it counts as hung. */
  async finish(task: SessionTask): Promise<void> {
    await Promise.all(this.#inHand[task].keys());
  }

  /** Stops waiting for the work in hand. */
  abandon(): void {
    for (const inHand of Object.values(this.#inHand)) for (const waiting of inHand.values()) waiting.abort();
  }

  /** Summarises some sessions after this id that have no summary, and returns where to go on, if anywhere. */
  async indexSome(after: string): Promise<string | undefined> {
    return this.#store.index?.(after, (id, stored) => this.#summarizeStored(id, stored));
  }

  #start(task: SessionTask, claim: Claim): Promise<void> {
    const work = this.#perform(task, claim).catch((error) =>
      report(this.#options, `a ${task} was not released`, error),
    );
    const waiting = new AbortController();
    const held: Promise<void> = pause(NOTICE_CLAIM_MS, waiting.signal, work).then(() => {
      this.#inHand[task].delete(held);
    });
    this.#inHand[task].set(held, waiting);
    return held;
  }

  async #perform(task: SessionTask, { summary, tries }: Claim): Promise<void> {
    const { sessionId, stamp } = summary;
    let dueAt: number | null = null;
    try {
      if (task === 'notice') await this.#options.onChange!(summary);
      else dueAt = await this.#host.enforceDeadline(sessionId);
    } catch (error) {
      const wasRemoved = task === 'deadline' && error instanceof SessionError && error.code === 'unknown_session';
      if (wasRemoved) return;
      report(
        this.#options,
        `${task === 'notice' ? 'onChange' : 'expiry'} failed for session ${describeValue(sessionId)}`,
        error,
      );
      dueAt = this.#host.now() + Math.min(FIRST_RETRY_MS * 2 ** (tries - 1), LAST_RETRY_MS);
    }
    await this.#store.release(task, sessionId, stamp, dueAt);
  }

  #summarizeStored(id: string, { version, text }: StoredSession): SessionSummary | undefined {
    // The pulse is stored under an id that no session can have.
    if (!isHostableId(id)) return undefined;
    try {
      return summarize(parseRecord(id, text), version);
    } catch (error) {
      report(this.#options, 'a session was left out of the list', error);
      return undefined;
    }
  }
}

/** A listener that fails must not end the work. */
export function report({ onError = console.error }: SweepOptions, what: string, cause: unknown): void {
  const error = new Error(`${what}: ${describeError(cause)}`, { cause });
  new Promise((resolve) => resolve(onError(error))).catch(console.error);
}
