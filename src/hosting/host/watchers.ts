/**
 * The reads that wait for a session to change. This host's commits wake them at once. For those of other hosts, it
 * asks the store at intervals while any read waits: about all sessions in one call, if the store has `versions`.
 *
 * On Cloudflare Workers a timer dies with the request that set it, and a cancelled read never closes its watcher. So
 * every read that waits replaces a poller that has fallen silent, and a poller closes the watchers whose time is up.
 */
import { onAbort, type Signal } from '../../base/signal.js';
import type { SessionStore } from '../stores/store.js';
import type { Loaded } from './formats.js';
import type { Repository } from './repository.js';

const POLL_MS = 100;
const SILENT_MS = 500;
/** How often a waiting read looks for what no commit announces. */
const LOOK_MS = 1000;
/** How long past its wait a read may still be busy with the store. */
const LINGER_MS = 60_000;

export interface Watcher {
  readonly sessionId: string;
  /** By `performance.now()`. */
  readonly endsAt: number;
  readonly signal: Signal | undefined;
  /** `seen` is the version that it waits to leave. Absent while the read is busy. */
  wait: { seen: number; resolve: (loaded: Loaded | undefined) => void; reject: (error: unknown) => void } | undefined;
  /** The version that the store last said was the newest. */
  confirmed: number | undefined;
}

interface Poller {
  readonly timer: ReturnType<typeof setInterval>;
  tickedAt: number;
  /** These two keep calls from piling up on a slow store. */
  isAsking: boolean;
  readonly reloading: Set<string>;
}

export class Watchers {
  readonly #store: SessionStore;
  readonly #repository: Repository;
  readonly #isSole: boolean;
  readonly #bySession = new Map<string, Set<Watcher>>();
  #poller: Poller | undefined;

  constructor(store: SessionStore, repository: Repository, isSole: boolean) {
    this.#store = store;
    this.#repository = repository;
    this.#isSole = isSole;
  }

  /** From now until it is closed, the session's record stays parsed. */
  open(sessionId: string, waitMs: number, signal: Signal | undefined): Watcher {
    const watcher = { sessionId, endsAt: performance.now() + waitMs, signal, wait: undefined, confirmed: undefined };
    const group = this.#bySession.get(sessionId);
    if (group === undefined) this.#repository.cache.hold(sessionId);
    this.#bySession.set(sessionId, (group ?? new Set<Watcher>()).add(watcher));
    return watcher;
  }

  close(watcher: Watcher): void {
    const { sessionId } = watcher;
    const group = this.#bySession.get(sessionId);
    if (group?.delete(watcher) && group.size === 0) {
      this.#bySession.delete(sessionId);
      this.#repository.cache.release(sessionId);
    }
    if (this.#bySession.size > 0) return;
    clearInterval(this.#poller?.timer);
    this.#poller = undefined;
  }

  /** The session once it has left the version seen; or `undefined` after `waitMs`, or soon after `isOver()` holds. */
  async next(watcher: Watcher, seen: number, waitMs: number, isOver: () => boolean): Promise<Loaded | undefined> {
    const { sessionId, signal } = watcher;
    signal?.throwIfAborted();
    const recent = this.#repository.cache.get(sessionId);
    if (recent !== undefined && recent.version > seen) return recent;
    const woken = new Promise<Loaded | undefined>((resolve, reject) => (watcher.wait = { seen, resolve, reject }));
    const { resolve, reject } = watcher.wait!;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const sleep = (): void => {
      if (!this.#isSole) this.#keepPolling();
      timer = setTimeout(look, Math.min(waitMs, LOOK_MS));
    };
    const look = (): void => ((waitMs -= LOOK_MS) <= 0 || isOver() ? resolve(undefined) : sleep());
    sleep();
    const ignoreSignal = onAbort(signal, reject);
    try {
      return await woken;
    } finally {
      // Here, and not by whoever wakes it: on Workers no request may touch the timer or the signal of another.
      watcher.wait = undefined;
      clearTimeout(timer);
      ignoreSignal();
    }
  }

  announce(loaded: Loaded): void {
    const group = this.#bySession.get(loaded.record.session.sessionId);
    if (group === undefined) return;
    for (const { wait } of group) if (wait !== undefined && wait.seen < loaded.version) wait.resolve(loaded);
  }

  /** Ends the waits on a session with this error. */
  fail(sessionId: string, error: unknown): void {
    for (const { wait } of this.#bySession.get(sessionId) ?? []) wait?.reject(error);
  }

  #keepPolling(): void {
    const time = performance.now();
    if (this.#poller !== undefined && time - this.#poller.tickedAt < SILENT_MS) return;
    clearInterval(this.#poller?.timer);
    const timer = setInterval(
      () => (this.#poller === poller ? void this.#poll(poller) : clearInterval(timer)),
      POLL_MS,
    );
    const poller: Poller = { timer, tickedAt: time, isAsking: false, reloading: new Set() };
    this.#poller = poller;
  }

  async #poll(poller: Poller): Promise<void> {
    poller.tickedAt = performance.now();
    if (poller.isAsking) return;
    poller.isAsking = true;
    const ids = [...this.#bySession.keys()];
    try {
      const versions = await this.#store.versions?.(ids);
      for (const [index, sessionId] of ids.entries()) {
        let hasChanged = false;
        for (const watcher of this.#bySession.get(sessionId) ?? []) {
          watcher.confirmed = versions?.[index];
          hasChanged ||= watcher.wait !== undefined && watcher.wait.seen !== watcher.confirmed;
          if (poller.tickedAt > watcher.endsAt + LINGER_MS) this.close(watcher);
        }
        if (hasChanged) void this.#reload(sessionId, poller);
      }
    } catch (error) {
      for (const sessionId of ids) this.fail(sessionId, error);
    } finally {
      poller.isAsking = false;
    }
  }

  async #reload(sessionId: string, { reloading }: Poller): Promise<void> {
    if (reloading.has(sessionId)) return;
    reloading.add(sessionId);
    try {
      this.announce(await this.#repository.load(sessionId));
    } catch (error) {
      this.fail(sessionId, error);
    } finally {
      reloading.delete(sessionId);
    }
  }
}
