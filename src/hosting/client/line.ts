import { isCount } from '../../base/guards.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import type { SessionResult } from '../../session/view.js';
import { fieldsOf, isBareNotFound, isHostFailure, isRefusal, rolledBack } from './refusal.js';
import { pause, type Signal, sleep, untilAborted } from '../../base/signal.js';
import { MAX_WAIT_MS, onNetworkChange, type Transport, type Wait } from './transport.js';
import { checkReply, differInDeadline, isNews, isOlder, statusOf } from './views.js';

const FIRST_BACK_OFF_MS = 250;
const MAX_BACK_OFF_MS = 5000;
/** The longest pause while a clock runs, since the player is charged from when the host is back. */
const HURRIED_MS = 800;
const MAX_RETRY_AFTER_MS = 300_000;
const HISTORY_PAGE = 100;
/** A player who has clicked is told of trouble by then, whatever the transport's own timeout. */
const SLOW_MS = 8000;
/** The route is missing, or the rules of those turns have changed or are gone. */
const NO_HISTORY: readonly unknown[] = ['not_found', 'resolution_failed', 'unknown_game'];

export type OnConnection = (isUp: boolean, error?: unknown) => void;

export type Attempt = (transport: Transport) => Promise<SessionResult>;

export interface Persistence {
  /** How many times the request goes again after a lost reply. */
  retries: number;
  /** Whether an error is an answer rather than a lost reply. */
  isFinal: (error: unknown, isRetry: boolean) => boolean;
  signal?: Signal | undefined;
}

/** A transport with retries. It keeps the newest view that it has heard, since replies may come in any order. */
export class Line {
  readonly #transport: Transport;
  readonly #pollMs: number;
  readonly #onConnection: OnConnection | undefined;
  readonly #listeners = new Set<() => void>();
  #isUp = true;
  /** Set for good once the host has lost something that it had shown. */
  #rolledBack: Error | undefined;
  newest: SessionResult | undefined;

  constructor(transport: Transport, pollMs: number, onConnection: OnConnection | undefined) {
    this.#onConnection = onConnection;
    this.#transport = transport;
    this.#pollMs = pollMs;
  }

  read(retries: number, signal?: Signal): Promise<SessionResult> {
    return this.#fetch(
      () => this.#read(signal && { signal }),
      retries,
      signal,
      (error) => this.#lacksVersion(error),
    );
  }

  /** Resolves with a view that is newer than `seen`, however long that takes and whatever is lost on the way. */
  async change(seen: SessionResult, signal: Signal | undefined): Promise<SessionResult> {
    signal?.throwIfAborted();
    let wake!: () => void;
    // The reply to a submission may bring the change first. The waiting read then has its answer on the way.
    await new Promise<void>((resolve, reject) => {
      wake = () => isNews(this.newest!, seen) && resolve();
      this.#listeners.add(wake);
      this.#readPast(seen, signal).then(resolve, reject);
    }).finally(() => this.#listeners.delete(wake));
    return this.newest!;
  }

  /**
   * Some consecutive views from revision `from` to just before `end`. They start later for a seat that joined later,
   * and there are none if the host has no history or cannot play it.
   */
  async history(from: number, end: number, signal: Signal | undefined): Promise<SessionResult[]> {
    const range = { from, limit: Math.min(end - from, HISTORY_PAGE) };
    const fetchPage = async (): Promise<SessionResult[]> => (await this.#transport.history?.(range, { signal })) ?? [];
    try {
      const page = await this.#fetch(fetchPage, Infinity, signal);
      if (
        Array.isArray(page) &&
        page.every((view, index) => view?.revision >= from && view.revision === page[0]!.revision + index)
      ) {
        return page.filter(({ revision }) => revision < end);
      }
      throw new ProtocolMismatchError(`history must give an array of the envelopes from revision ${from} on, in order`);
    } catch (error) {
      if (NO_HISTORY.includes(fieldsOf(error).code)) return [];
      throw error;
    }
  }

  /** Sends an intent, an interrupt or a draft. */
  async post(send: Attempt, persistence: Persistence): Promise<void> {
    const attempt = (): Promise<SessionResult> => this.#ask(send, false);
    const isFinal = (error: unknown, isRetry: boolean): boolean => {
      const isOver = !this.#lacksVersion(error) && persistence.isFinal(error, isRetry);
      if (!isHostFailure(error)) this.#report(isOver, error);
      return isOver;
    };
    const slow = setTimeout(() => this.#report(false, new Error(`no answer in ${SLOW_MS} ms`)), SLOW_MS);
    try {
      await this.#persist(attempt, { ...persistence, isFinal });
      this.#report(true);
    } finally {
      clearTimeout(slow);
      // A read that is waiting would not show for half a minute that the line is up.
      if (!this.#isUp && this.#listeners.size > 0 && !persistence.signal?.aborted) this.#refresh();
    }
  }

  async #readPast(seen: SessionResult, signal: Signal | undefined): Promise<void> {
    const after = statusOf(seen)?.stamp;
    const wait = after === undefined ? undefined : { after, waitMs: MAX_WAIT_MS, signal };
    const hasChanged = (): boolean => isNews(this.newest!, seen);
    const read = async (): Promise<void> => {
      if (hasChanged()) return;
      try {
        // While the line is down it asks without waiting, to learn at once that the host is back.
        await this.#read((this.#isUp && wait) || (signal && { signal }));
      } catch (error) {
        if (!hasChanged()) throw error;
      }
    };
    while (!hasChanged()) {
      const start = performance.now();
      await this.#fetch(read, Infinity, signal, (error) => isBareNotFound(error) || this.#lacksVersion(error));
      if (!hasChanged()) await sleep(until(start + this.#pollMs), signal);
    }
  }

  /** `mayPass` picks the refusals that count as lost replies. */
  async #fetch<Reply>(
    send: () => Promise<Reply>,
    retries: number,
    signal: Signal | undefined,
    mayPass?: (error: unknown) => boolean,
  ): Promise<Reply> {
    const isFinal = (error: unknown, isRetry: boolean): boolean => {
      if (isRefusal(error) && !(isRetry && isBareNotFound(error)) && !mayPass?.(error)) return true;
      this.#report(false, error);
      return false;
    };
    const reply = await this.#persist(send, { retries, isFinal, signal });
    this.#report(true);
    return reply;
  }

  /** Some host has shown the game, so this one is only behind, as in a rolling deploy. */
  #lacksVersion(error: unknown): boolean {
    return this.newest !== undefined && fieldsOf(error).code === 'unknown_game';
  }

  #report(isUp: boolean, error?: unknown): void {
    if (isUp === this.#isUp) return;
    this.#isUp = isUp;
    this.#onConnection?.(isUp, isUp ? undefined : error);
  }

  #read(wait?: Wait): Promise<SessionResult> {
    return this.#ask((transport) => transport.read(wait), true);
  }

  /**
   * A reply is newer than the view that was known when it was asked for, so a read that shows less proves a loss. Against
   * a view that came meanwhile only stamps tell, and where they tie but the deadlines differ, it asks again.
   */
  async #ask(send: Attempt, isRead: boolean): Promise<SessionResult> {
    if (this.#rolledBack) throw this.#rolledBack;
    const known = this.newest;
    const view = await send(this.#transport);
    checkReply(view);
    if (isRead && known && statusOf(view)?.stamp !== undefined && isOlder(view, known)) {
      this.#rolledBack ??= rolledBack(known.revision, view.revision);
    }
    if (this.#rolledBack) throw this.#rolledBack;
    const { newest = view } = this;
    if (isOlder(view, newest)) return newest;
    if (newest === known || newest === view || isOlder(newest, view)) this.newest = view;
    else if (differInDeadline(view, newest)) this.#refresh();
    for (const listener of this.#listeners) listener();
    return this.newest!;
  }

  #refresh(): void {
    this.read(0).catch(() => {});
  }

  async #persist<Reply>(send: () => Promise<Reply>, { retries, isFinal, signal }: Persistence): Promise<Reply> {
    /** When the next retry is due. A try that is made sooner is extra, and uses none of `retries`. */
    let dueAt = 0;
    for (let losses = 0, isExtra = false; ;) {
      signal?.throwIfAborted();
      const start = performance.now();
      try {
        return await untilAborted(send(), signal);
      } catch (error) {
        signal?.throwIfAborted();
        if (isFinal(error, losses > 0) || (!isExtra && losses === retries)) throw error;
        // Counted from the start, so that a proxy that cuts quiet connections leaves a watcher no blind spell.
        if (!isExtra) dueAt = start + this.#backOff(losses++);
        const { retryAfterMs } = fieldsOf(error);
        if (isCount(retryAfterMs)) await sleep(Math.min(retryAfterMs, MAX_RETRY_AFTER_MS), signal);
        const isTimed = statusOf(this.newest)?.deadline !== undefined;
        const nextAt = isTimed ? Math.min(dueAt, start + jitter(HURRIED_MS)) : dueAt;
        const isCutShort = await pauseOnThisNetwork(until(nextAt), signal);
        isExtra = (isCutShort || nextAt < dueAt) && until(dueAt) > 0;
      }
    }
  }

  #backOff(losses: number): number {
    const first = Math.max(1, Math.min(this.#pollMs, FIRST_BACK_OFF_MS));
    return jitter(Math.min(first << Math.min(losses, 16), MAX_BACK_OFF_MS));
  }
}

/** Keeps clients that lost one server from all returning at once. */
function jitter(mostMs: number): number {
  return (mostMs * (1 + Math.random())) / 2;
}

function until(time: number): number {
  return Math.max(0, Math.ceil(time - performance.now()));
}

/** Whether it ended early, since the browser's network changed. */
async function pauseOnThisNetwork(milliseconds: number, signal: Signal | undefined): Promise<boolean> {
  let hasChanged = false;
  let unlisten!: () => void;
  const changed = new Promise((resolve) => (unlisten = onNetworkChange(() => resolve((hasChanged = true)))));
  await pause(milliseconds, signal, changed);
  unlisten();
  return hasChanged;
}
