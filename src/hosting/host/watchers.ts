/**
 * The reads that wait for a session to change. This host's commits wake them at once. For those of other hosts, it
 * asks the store at intervals while any read waits: about all sessions in one call, if the store has `versions`.
 *
 * On Cloudflare Workers a timer dies with the request that set it, and a cancelled read never closes its watcher. So
 * every read that waits replaces a poller that has fallen silent, and a poller closes the watchers whose time is up.
 */
import type { Signal } from '../../base/signal.js';
import type { SessionStore } from '../stores/store.js';
import type { Loaded } from './formats.js';
import type { Repository } from './repository.js';
import { pause } from './pause.js';

const POLL_MS = 100;
const SILENT_MS = 500;
/** How long past its wait a read may still be busy with the store. */
const LINGER_MS = 60_000;

export interface Watcher {
  readonly sessionId: string;
  /** By `performance.now()`. */
  readonly endsAt: number;
  /** The version that it waits to leave; absent while the read is busy. */
  seen?: number | undefined;
  /** The version that the store last said was the newest. */
  confirmed?: number | undefined;
  wake?: (outcome: Outcome) => void;
}

type Outcome = { loaded: Loaded } | { error: unknown };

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
  open(sessionId: string, waitMs: number): Watcher {
    const watcher: Watcher = { sessionId, endsAt: performance.now() + waitMs };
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

  /** The session once it has left the version seen, or `undefined` after `waitMs`. */
  async next(watcher: Watcher, seen: number, waitMs: number, signal: Signal | undefined): Promise<Loaded | undefined> {
    const recent = this.#repository.cache.get(watcher.sessionId);
    if (recent !== undefined && recent.version > seen) return recent;
    if (!this.#isSole) this.#keepPolling();
    let outcome: Outcome | undefined;
    watcher.seen = seen;
    const woken = new Promise<void>((resolve) => (watcher.wake = (given) => resolve(void (outcome ??= given))));
    await pause(waitMs, signal, woken);
    watcher.seen = undefined;
    signal?.throwIfAborted();
    if (outcome !== undefined && 'error' in outcome) throw outcome.error;
    return outcome?.loaded;
  }

  announce(loaded: Loaded): void {
    const group = this.#bySession.get(loaded.record.session.sessionId);
    if (group === undefined) return;
    for (const { seen, wake } of group) if (seen !== undefined && seen < loaded.version) wake!({ loaded });
  }

  /** Ends the waits on a session with this error. */
  fail(sessionId: string, error: unknown): void {
    for (const { wake } of this.#bySession.get(sessionId) ?? []) wake?.({ error });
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
          hasChanged ||= watcher.seen !== undefined && watcher.seen !== watcher.confirmed;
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
