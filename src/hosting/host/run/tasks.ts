/**
 * A task is claimed for a while, done, and only then released. So hosts share the work, and what one of them leaves
 * undone, however it ends, falls due again for another.
 */
import { describeError, describeValue } from '../../../base/describe.js';
import { pause } from '../../../base/signal.js';
import { SessionError } from '../../../session/error.js';
import type { Claim, ListingStore, SessionSummary, SessionTask, StoredSession } from '../../stores/store.js';
import { callListener } from '../failures.js';
import { parseRecord } from '../formats.js';
import { isHostableId } from '../session-id.js';
import { summarize } from '../summaries.js';
import type { RunnerHost, SweepOptions } from './types.js';

const CLAIMED_AT_ONCE = 50;
const HUNG_MS = 30_000;
/** A deadline's claim can be short, since a turn that two hosts expire is still played once. */
const CLAIM_MS = { deadline: 2000, notice: HUNG_MS };
/** How long slow work holds back the next claim, so that a backlog does not crowd players out of the store. */
const PATIENCE_MS = { deadline: 1000, notice: 250 };
/** First calls have no such limit, or calls that hang would hold them up. Their pace bounds them. */
const MAX_IN_HAND = 1000;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 300_000;

/** A `'notice'` is the first call for a change. It is claimed apart from retries, so that it never waits for those. */
export type Work = SessionTask | 'retry';

/** The work of one call of `run` or `sweep`. */
export class Tasks {
  readonly #host: RunnerHost;
  readonly #store: ListingStore;
  readonly #options: SweepOptions;
  readonly #inHand: Record<Work, Map<Promise<void>, AbortController>> = {
    deadline: new Map(),
    notice: new Map(),
    retry: new Map(),
  };
  readonly #lastClaim: Partial<Record<SessionTask, Promise<Claim[]>>> = {};

  constructor(host: RunnerHost, store: ListingStore, options: SweepOptions) {
    this.#host = host;
    this.#store = store;
    this.#options = options;
  }

  /** Starts some of the tasks that are due, and returns whether there may be more for sessions not yet `seen`. */
  async startSome(work: Work, time: number, seen: Set<string> = new Set()): Promise<boolean> {
    const task = work === 'retry' ? 'notice' : work;
    if (work !== 'notice' && this.#inHand[work].size >= MAX_IN_HAND) return pause(PATIENCE_MS[task]).then(() => true);
    const claims = await this.#claim(task, work === 'notice' ? 0 : time);
    const started = claims.map((claim) => this.#hold(work, this.#perform(task, claim)));
    const seenBefore = seen.size;
    for (const { summary } of claims) seen.add(summary.sessionId);
    if (claims.length < CLAIMED_AT_ONCE || seen.size === seenBefore) return false;
    await pause(PATIENCE_MS[task], undefined, Promise.all(started));
    return true;
  }

  /** Resolves when the work in hand is done, or has taken so long that it counts as hung. */
  async finish(...works: Work[]): Promise<void> {
    await Promise.all(works.flatMap((work) => [...this.#inHand[work].keys()]));
  }

  /** Stops waiting for the work in hand. */
  abandon(): void {
    for (const inHand of Object.values(this.#inHand)) for (const waiting of inHand.values()) waiting.abort();
  }

  /** Summarises some sessions after this id that have no summary, and returns where to go on, if anywhere. */
  async indexSome(after: string): Promise<string | undefined> {
    return this.#store.index?.(after, (id, stored) => this.#summarizeStored(id, stored));
  }

  /** Makes a page of running games due at their stored deadlines again, and returns where to go on, if anywhere. */
  async rescheduleSome(after: string): Promise<string | undefined> {
    const page = await this.#store.list({ over: false, after, limit: CLAIMED_AT_ONCE });
    const timed = page.filter(({ deadline }) => deadline !== null);
    await Promise.all(
      timed.map(({ sessionId, stamp, deadline }) => this.#store.release('deadline', sessionId, stamp, deadline)),
    );
    return page.at(-1)?.sessionId;
  }

  /** One at a time: a claim of retries takes first calls too when it has room, and those must stay in order. */
  #claim(task: SessionTask, dueBy: number): Promise<Claim[]> {
    const { registry } = this.#host;
    // A turn is left to the hosts that have its rules.
    const games = task === 'deadline' ? registry.list().map(({ id, version }) => ({ game: id, version })) : undefined;
    const claim = (): Promise<Claim[]> =>
      this.#store.claim(task, { dueBy, until: this.#host.now() + CLAIM_MS[task], limit: CLAIMED_AT_ONCE, games });
    return (this.#lastClaim[task] = this.#lastClaim[task]?.then(claim, claim) ?? claim());
  }

  #hold(work: Work, performing: Promise<void>): Promise<void> {
    const done = performing.catch((error) => report(this.#options, `a ${work} was not released`, error));
    const waiting = new AbortController();
    const held: Promise<void> = pause(HUNG_MS, waiting.signal, done).then(() => {
      this.#inHand[work].delete(held);
    });
    this.#inHand[work].set(held, waiting);
    return held;
  }

  async #perform(task: SessionTask, { summary, tries }: Claim): Promise<void> {
    const { sessionId, stamp } = summary;
    let dueAt: number | null = null;
    try {
      if (task === 'notice') await this.#options.onChange!((await this.#host.withOutages([summary]))[0]!);
      else dueAt = await this.#host.enforceDeadline(sessionId);
      // A turn that is still overdue would otherwise be claimed again at once, and again.
      if (dueAt !== null && dueAt <= this.#host.now()) dueAt = this.#host.now() + FIRST_RETRY_MS;
    } catch (error) {
      const wasRemoved = task === 'deadline' && error instanceof SessionError && error.code === 'unknown_session';
      if (wasRemoved) return;
      const work = task === 'notice' ? 'onChange' : 'expiry';
      report(this.#options, `${work} failed for session ${describeValue(sessionId)}`, error);
      dueAt = this.#host.now() + Math.min(FIRST_RETRY_MS * (1 << Math.min(tries - 1, 30)), LAST_RETRY_MS);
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

export function report({ onError = console.error }: SweepOptions, what: string, cause: unknown): void {
  callListener(() => onError(new Error(`${what}: ${describeError(cause)}`, { cause })));
}
