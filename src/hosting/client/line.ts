import { type Signal, sleep, untilAborted } from '../../base/signal.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import type { SessionResult } from '../../session/view.js';
import { BackOff, until } from './back-off.js';
import { fieldsOf, isBareNotFound, isHostFailure, isRefusal, rolledBack } from './refusal.js';
import { MAX_WAIT_MS, type Transport, type Wait } from './transport.js';
import { checkReply, differInDeadline, isNews, isOlder, statusOf } from './views.js';

const HISTORY_PAGE = 100;
/** A player who has clicked is told of trouble by then, whatever the transport's own timeout. */
const SLOW_MS = 8000;
/** The route is missing, or the rules of those turns have changed or are gone. */
const NO_HISTORY: readonly unknown[] = ['not_found', 'resolution_failed', 'unknown_game'];

export type OnConnection = (isUp: boolean, error?: unknown) => void;

export type Attempt = (transport: Transport) => Promise<SessionResult>;

/** Whether an error is an answer rather than a lost reply. */
type IsFinal = (error: unknown, isRetry: boolean) => boolean;

/** A call of `change`. It stays listed until its own read has ended. */
interface Waiter {
  readonly seen: SessionResult;
  hasNews: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * A transport with retries. It keeps the newest view that it has heard, since replies may come in any order. A call
 * passes through few async functions, since each is held in memory for as long as the call waits.
 */
export class Line {
  readonly #transport: Transport;
  readonly #pollMs: number;
  readonly #onConnection: OnConnection | undefined;
  readonly #waiters: Waiter[] = [];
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
    const isFinal: IsFinal = (error, isRetry) =>
      this.#endsRead(error, (isRetry && isBareNotFound(error)) || this.#lacksVersion(error));
    return this.#persist(() => this.#read(signal && { signal }), retries, isFinal, signal);
  }

  /** Resolves once `newest` is news after `seen`, however long that takes and whatever is lost on the way. */
  change(seen: SessionResult, signal: Signal | undefined): Promise<void> {
    // Not simply the read, since the reply to a submission may bring the change first.
    return new Promise((resolve, reject) => void this.#readPast({ seen, resolve, reject, hasNews: false }, signal));
  }

  /**
   * Some consecutive views from revision `from` to just before `end`. They start later for a seat that joined later,
   * and there are none if the host has no history or cannot play it.
   */
  async history(from: number, end: number, signal: Signal | undefined): Promise<SessionResult[]> {
    const range = { from, limit: Math.min(end - from, HISTORY_PAGE) };
    const fetchPage = async (): Promise<SessionResult[]> => (await this.#transport.history?.(range, { signal })) ?? [];
    const isFinal: IsFinal = (error, isRetry) => this.#endsRead(error, isRetry && isBareNotFound(error));
    try {
      const page = await this.#persist(fetchPage, Infinity, isFinal, signal);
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
  async post(send: Attempt, retries: number, isAnswer: IsFinal, signal: Signal | undefined): Promise<void> {
    const attempt = (): Promise<SessionResult> => this.#ask(send, false);
    const isFinal: IsFinal = (error, isRetry) => {
      const isOver = !this.#lacksVersion(error) && isAnswer(error, isRetry);
      if (!isHostFailure(error)) this.#report(isOver, error);
      return isOver;
    };
    const slow = setTimeout(() => this.#report(false, new Error(`no answer in ${SLOW_MS} ms`)), SLOW_MS);
    try {
      await this.#persist(attempt, retries, isFinal, signal);
    } finally {
      clearTimeout(slow);
      // A read that is waiting would not show for half a minute that the line is up.
      if (!this.#isUp && this.#waiters.some(({ hasNews }) => !hasNews) && !signal?.aborted) this.#refresh();
    }
  }

  async #readPast(waiter: Waiter, signal: Signal | undefined): Promise<void> {
    const after = statusOf(waiter.seen)?.stamp;
    const read = (): Promise<unknown> => {
      if (waiter.hasNews) return Promise.resolve();
      // While the line is down it asks without waiting, to learn at once that the host is back.
      return this.#read(
        this.#isUp && after !== undefined ? { after, waitMs: MAX_WAIT_MS, signal } : signal && { signal },
      );
    };
    const isFinal = (error: unknown): boolean =>
      waiter.hasNews || this.#endsRead(error, isBareNotFound(error) || this.#lacksVersion(error));
    this.#waiters.push(waiter);
    try {
      signal?.throwIfAborted();
      this.#tell(waiter);
      while (!waiter.hasNews) {
        const start = performance.now();
        await this.#persist(read, Infinity, isFinal, signal);
        if (!waiter.hasNews) await sleep(until(start + this.#pollMs), signal);
      }
    } catch (error) {
      waiter.reject(error);
    } finally {
      this.#waiters.splice(this.#waiters.indexOf(waiter), 1);
    }
  }

  #tell(waiter: Waiter): void {
    if ((waiter.hasNews ||= isNews(this.newest!, waiter.seen))) waiter.resolve();
  }

  /** `mayPass` says that it counts as a lost reply even if it is a refusal. */
  #endsRead(error: unknown, mayPass: boolean): boolean {
    if (isRefusal(error) && !mayPass) return true;
    this.#report(false, error);
    return false;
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
  #ask(send: Attempt, isRead: boolean): Promise<SessionResult> {
    if (this.#rolledBack) throw this.#rolledBack;
    const known = this.newest;
    return Promise.resolve(send(this.#transport)).then((view) => this.#hear(view, known, isRead));
  }

  #hear(view: SessionResult, known: SessionResult | undefined, isRead: boolean): SessionResult {
    checkReply(view);
    if (isRead && known && statusOf(view)?.stamp !== undefined && isOlder(view, known)) {
      this.#rolledBack ??= rolledBack(known.revision, view.revision);
    }
    if (this.#rolledBack) throw this.#rolledBack;
    const { newest = view } = this;
    if (isOlder(view, newest)) return newest;
    if (newest === known || newest === view || isOlder(newest, view)) this.newest = view;
    else if (differInDeadline(view, newest)) this.#refresh();
    for (const waiter of this.#waiters) this.#tell(waiter);
    return this.newest!;
  }

  #refresh(): void {
    this.read(0).catch(() => {});
  }

  async #persist<Reply>(
    send: () => Promise<Reply>,
    retries: number,
    isFinal: IsFinal,
    signal: Signal | undefined,
  ): Promise<Reply> {
    for (let backOff: BackOff | undefined; ;) {
      signal?.throwIfAborted();
      const start = performance.now();
      let reply: Reply;
      try {
        reply = await untilAborted(send(), signal);
      } catch (error) {
        signal?.throwIfAborted();
        if (isFinal(error, backOff !== undefined)) throw error;
        backOff ??= new BackOff(this.#pollMs, retries, () => statusOf(this.newest)?.deadline !== undefined);
        await backOff.after(error, start, signal);
        continue;
      }
      this.#report(true);
      return reply;
    }
  }
}
