import { isCount } from '../../base/guards.js';
import { pause, type Signal, sleep } from '../../base/signal.js';
import { fieldsOf } from './refusal.js';
import { onNetworkChange } from './transport.js';

const FIRST_MS = 250;
const MAX_MS = 5000;
/** The longest pause while a clock runs, since the player is charged from when the host is back. */
const HURRIED_MS = 800;
const MAX_RETRY_AFTER_MS = 300_000;

/** The pauses between the tries of one request. Each is twice the last. */
export class BackOff {
  readonly #firstMs: number;
  readonly #retries: number;
  readonly #isTimed: () => boolean;
  #losses = 0;
  /** When the next retry is due. A try that is made sooner is extra, and uses none of the retries. */
  #dueAt = 0;
  #isExtra = false;

  constructor(pollMs: number, retries: number, isTimed: () => boolean) {
    this.#firstMs = Math.max(1, Math.min(pollMs, FIRST_MS));
    this.#retries = retries;
    this.#isTimed = isTimed;
  }

  /** Waits for the try after the one that began at `start`, or throws that one's error if it was the last. */
  async after(error: unknown, start: number, signal: Signal | undefined): Promise<void> {
    if (!this.#isExtra) {
      if (this.#losses === this.#retries) throw error;
      // Counted from the start, so that a proxy that cuts quiet connections leaves a watcher no blind spell.
      this.#dueAt = start + jitter(Math.min(this.#firstMs << Math.min(this.#losses++, 16), MAX_MS));
    }
    const { retryAfterMs } = fieldsOf(error);
    if (isCount(retryAfterMs)) await sleep(Math.min(retryAfterMs, MAX_RETRY_AFTER_MS), signal);
    const nextAt = this.#isTimed() ? Math.min(this.#dueAt, start + jitter(HURRIED_MS)) : this.#dueAt;
    const isCutShort = await pauseOnThisNetwork(until(nextAt), signal);
    this.#isExtra = (isCutShort || nextAt < this.#dueAt) && until(this.#dueAt) > 0;
  }
}

/** The milliseconds from now to a time of `performance.now()`. */
export function until(time: number): number {
  return Math.max(0, Math.ceil(time - performance.now()));
}

/** Keeps clients that lost one server from all returning at once. */
function jitter(mostMs: number): number {
  return (mostMs * (1 + Math.random())) / 2;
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
