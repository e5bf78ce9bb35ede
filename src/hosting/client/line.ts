import { isCount } from '../../base/guards.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import type { SessionResult } from '../../session/view.js';
import { fieldsOf, isBareNotFound, isHostFailure, isRefusal } from './refusal.js';
import { type Signal, sleep, untilAborted } from '../../base/signal.js';
import { MAX_WAIT_MS, type Transport, type Wait } from './transport.js';
import { checkReply, isOlder, statusOf } from './views.js';

const FIRST_BACK_OFF_MS = 250;
const MAX_BACK_OFF_MS = 5000;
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
  isFinal: (error: unknown, losses: number) => boolean;
  signal?: Signal | undefined;
}

/** A transport with retries. It keeps the newest view that it has heard, since replies may come in any order. */
export class Line {
  readonly #transport: Transport;
  readonly #pollMs: number;
  readonly #onConnection: OnConnection | undefined;
  readonly #listeners = new Set<() => void>();
  #isUp = true;
  newest: SessionResult | undefined;

  constructor(transport: Transport, pollMs: number, onConnection: OnConnection | undefined) {
    this.#onConnection = onConnection;
    this.#transport = transport;
    this.#pollMs = pollMs;
  }

  read(retries: number, signal?: Signal): Promise<SessionResult> {
    return this.#fetch(() => this.#read(signal && { signal }), retries, signal);
  }

  /** Resolves with a view that is newer than `seen`, however long that takes and whatever is lost on the way. */
  async change(seen: SessionResult, signal: Signal | undefined): Promise<SessionResult> {
    signal?.throwIfAborted();
    let wake!: () => void;
    // The reply to a submission may bring the change first. The waiting read then has its answer on the way.
    await new Promise<void>((resolve, reject) => {
      wake = () => isOlder(seen, this.newest!) && resolve();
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
    const attempt = async (): Promise<SessionResult> => this.#hear(await send(this.#transport));
    const isFinal = (error: unknown, losses: number): boolean => {
      const isOver = persistence.isFinal(error, losses);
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
      if (!this.#isUp && this.#listeners.size > 0 && !persistence.signal?.aborted) this.read(0).catch(() => {});
    }
  }

  async #readPast(seen: SessionResult, signal: Signal | undefined): Promise<void> {
    const after = statusOf(seen)?.stamp;
    const wait = after === undefined ? undefined : { after, waitMs: MAX_WAIT_MS, signal };
    const hasChanged = (): boolean => isOlder(seen, this.newest!);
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
      await this.#fetch(read, Infinity, signal, true);
      if (!hasChanged()) await sleep(remaining(this.#pollMs, start), signal);
    }
  }

  async #fetch<Reply>(
    send: () => Promise<Reply>,
    retries: number,
    signal: Signal | undefined,
    routeExists: boolean = false,
  ): Promise<Reply> {
    const isFinal = (error: unknown, losses: number): boolean => {
      if (isRefusal(error) && !(isBareNotFound(error) && (routeExists || losses > 0))) return true;
      this.#report(false, error);
      return false;
    };
    const reply = await this.#persist(send, { retries, isFinal, signal });
    this.#report(true);
    return reply;
  }

  #report(isUp: boolean, error?: unknown): void {
    if (isUp === this.#isUp) return;
    this.#isUp = isUp;
    this.#onConnection?.(isUp, isUp ? undefined : error);
  }

  async #read(wait?: Wait): Promise<SessionResult> {
    return this.#hear(await this.#transport.read(wait));
  }

  #hear(view: SessionResult): SessionResult {
    checkReply(view);
    if (this.newest === undefined || !isOlder(view, this.newest)) this.newest = view;
    for (const listener of this.#listeners) listener();
    return this.newest;
  }

  async #persist<Reply>(send: () => Promise<Reply>, { retries, isFinal, signal }: Persistence): Promise<Reply> {
    for (let losses = 0; ; losses++) {
      signal?.throwIfAborted();
      const start = performance.now();
      try {
        return await untilAborted(send(), signal);
      } catch (error) {
        signal?.throwIfAborted();
        if (isFinal(error, losses) || losses === retries) throw error;
        // Counted from the start, so that a proxy that cuts quiet connections leaves a watcher no blind spell.
        await sleep(Math.max(remaining(this.#backOff(losses), start), retryAfter(error)), signal);
      }
    }
  }

  /** Doubles with each loss. The random part keeps clients that lost one server from all returning at once. */
  #backOff(losses: number): number {
    const first = Math.max(1, Math.min(this.#pollMs, FIRST_BACK_OFF_MS));
    return (Math.min(first * 2 ** losses, MAX_BACK_OFF_MS) * (1 + Math.random())) / 2;
  }
}

function remaining(milliseconds: number, since: number): number {
  return Math.max(0, Math.ceil(milliseconds - (performance.now() - since)));
}

function retryAfter(error: unknown): number {
  const { retryAfterMs } = fieldsOf(error);
  return isCount(retryAfterMs) ? Math.min(retryAfterMs, MAX_RETRY_AFTER_MS) : 0;
}
