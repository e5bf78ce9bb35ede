import { isCount } from '../../base/guards.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import type { SessionResult } from '../../session/view.js';
import { fieldsOf, isBareNotFound, isRefusal } from './refusal.js';
import { type Signal, sleep, untilAborted } from '../../base/signal.js';
import { MAX_WAIT_MS, type Transport, type Wait } from './transport.js';
import { checkReply, isOlder, statusOf } from './views.js';

const FIRST_BACK_OFF_MS = 250;
const MAX_BACK_OFF_MS = 5000;
const MAX_RETRY_AFTER_MS = 300_000;
const HISTORY_PAGE = 100;

export type OnConnection = (isUp: boolean, error?: unknown) => void;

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
  #isUp = true;
  newest: SessionResult | undefined;

  constructor(transport: Transport, pollMs: number, onConnection: OnConnection | undefined) {
    this.#onConnection = onConnection;
    this.#transport = transport;
    this.#pollMs = pollMs;
  }

  /** `beside` is called with each attempt. */
  read(retries: number, beside: () => void, signal?: Signal): Promise<SessionResult> {
    return this.#fetch(() => this.#read(beside), retries, signal);
  }

  /** Resolves with a view that is newer than `seen`, however long that takes and whatever is lost on the way. */
  async change(seen: SessionResult, beside: () => void, signal: Signal | undefined): Promise<SessionResult> {
    const after = statusOf(seen)?.stamp;
    const wait = after === undefined ? undefined : { after, waitMs: MAX_WAIT_MS, signal };
    // After a loss it asks without waiting, to learn at once that the host is back.
    const read = (losses: number): Promise<SessionResult> => this.#read(beside, losses === 0 ? wait : undefined);
    signal?.throwIfAborted();
    while (!isOlder(seen, this.newest!)) {
      const start = performance.now();
      const view = await this.#fetch(read, Infinity, signal, true);
      if (!isOlder(seen, view)) await sleep(remaining(this.#pollMs, start), signal);
    }
    return this.newest!;
  }

  /** Some of the views from revision `from` to just before `end`, in order; none if the host has no history. */
  async history(from: number, end: number, signal: Signal | undefined): Promise<SessionResult[]> {
    const range = { from, limit: Math.min(end - from, HISTORY_PAGE) };
    const fetchPage = async (): Promise<SessionResult[]> => (await this.#transport.history?.(range)) ?? [];
    try {
      const page = await this.#fetch(fetchPage, Infinity, signal);
      if (Array.isArray(page) && page.every((view, index) => view?.revision === from + index)) {
        return page.slice(0, range.limit);
      }
      throw new ProtocolMismatchError(`history must give an array of the envelopes from revision ${from} on, in order`);
    } catch (error) {
      if (fieldsOf(error).code === 'not_found') return [];
      throw error;
    }
  }

  submit(submission: CommandSubmission, persistence: Persistence): Promise<SessionResult> {
    return this.#persist(async () => this.#hear(await this.#transport.submit(submission)), persistence);
  }

  /** Only reads tell whether the line is up: a submission may fail for a reason of its own. */
  async #fetch<Reply>(
    send: (losses: number) => Promise<Reply>,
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
    this.#onConnection?.(isUp, error);
  }

  async #read(beside: () => void, wait?: Wait): Promise<SessionResult> {
    beside();
    return this.#hear(await this.#transport.read(wait));
  }

  #hear(view: SessionResult): SessionResult {
    checkReply(view);
    if (this.newest === undefined || !isOlder(view, this.newest)) this.newest = view;
    return this.newest;
  }

  async #persist<Reply>(
    send: (losses: number) => Promise<Reply>,
    { retries, isFinal, signal }: Persistence,
  ): Promise<Reply> {
    for (let losses = 0; ; losses++) {
      signal?.throwIfAborted();
      const start = performance.now();
      try {
        return await untilAborted(send(losses), signal);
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
