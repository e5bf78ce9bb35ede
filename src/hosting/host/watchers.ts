/**
 * The reads that wait for a session to change. This host's commits wake them at once. For those of other hosts, it
 * asks the store at intervals while any read waits: about all sessions in one call, if the store has `versions`.
 */
import type { Signal } from '../../base/signal.js';
import type { SessionStore } from '../stores/store.js';
import type { Loaded, Repository } from './repository.js';

const POLL_MS = 100;

interface Watcher {
  readonly seen: Loaded;
  /** Whether the store has said, since the wait began, that `seen` is its newest version. */
  isConfirmed: boolean;
  /** Each ends the wait, unless it has ended. */
  answer(loaded: Loaded | Promise<Loaded>): void;
  fail(error: unknown): void;
}

export class Watchers {
  readonly #store: SessionStore;
  readonly #repository: Repository;
  readonly #bySession = new Map<string, Set<Watcher>>();
  /** So that calls do not pile up on a slow store. */
  readonly #reloading = new Set<string>();
  #isPolling = false;
  #poller: ReturnType<typeof setInterval> | undefined;

  constructor(store: SessionStore, repository: Repository) {
    this.#store = store;
    this.#repository = repository;
  }

  /** The session once it has left the version seen, or as it is after `waitMs`. */
  wait(seen: Loaded, waitMs: number, signal: Signal | undefined): Promise<Loaded> {
    const { sessionId } = seen.record.session;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const recent = this.#repository.recent(sessionId);
      if (recent !== undefined && recent.version > seen.version) return resolve(recent);

      const end =
        <Outcome>(pass: (outcome: Outcome) => void) =>
        (outcome: Outcome) => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', abort);
          this.#leave(sessionId, watcher);
          pass(outcome);
        };
      const watcher: Watcher = { seen, isConfirmed: false, answer: end(resolve), fail: end(reject) };
      const abort = (): void => watcher.fail(signal?.reason);
      const timer = setTimeout(() => watcher.answer(this.#unchanged(sessionId, watcher)), waitMs);
      signal?.addEventListener('abort', abort);
      this.#join(sessionId, watcher);
    });
  }

  announce(loaded: Loaded): void {
    const watchers = this.#bySession.get(loaded.record.session.sessionId);
    if (watchers === undefined) return;
    for (const watcher of watchers) if (watcher.seen.version < loaded.version) watcher.answer(loaded);
  }

  #unchanged(sessionId: string, { seen, isConfirmed }: Watcher): Loaded | Promise<Loaded> {
    if (!isConfirmed) return this.#repository.load(sessionId);
    // An idle seat asks again at once, and that wait then needs no load either.
    if (this.#repository.recent(sessionId) === undefined) this.#repository.remember(seen);
    return seen;
  }

  #join(sessionId: string, watcher: Watcher): void {
    if (this.#bySession.size === 0) this.#poller = setInterval(() => void this.#poll(), POLL_MS);
    this.#bySession.set(sessionId, (this.#bySession.get(sessionId) ?? new Set<Watcher>()).add(watcher));
  }

  #leave(sessionId: string, watcher: Watcher): void {
    const watchers = this.#bySession.get(sessionId);
    if (!watchers?.delete(watcher) || watchers.size > 0) return;
    this.#bySession.delete(sessionId);
    if (this.#bySession.size === 0) clearInterval(this.#poller);
  }

  async #poll(): Promise<void> {
    if (this.#isPolling) return;
    this.#isPolling = true;
    const ids = [...this.#bySession.keys()];
    // Copied, because the answer may be older than what a watcher that joins meanwhile has seen.
    const groups = [...this.#bySession.values()].map((watchers) => [...watchers]);
    try {
      const versions = await this.#store.versions?.(ids);
      for (const [index, group] of groups.entries()) {
        for (const watcher of group) watcher.isConfirmed = watcher.seen.version === versions?.[index];
        if (!group.every((watcher) => watcher.isConfirmed)) void this.#reload(ids[index]!, group);
      }
    } catch (error) {
      for (const watcher of groups.flat()) watcher.fail(error);
    } finally {
      this.#isPolling = false;
    }
  }

  async #reload(sessionId: string, group: readonly Watcher[]): Promise<void> {
    if (this.#reloading.has(sessionId)) return;
    this.#reloading.add(sessionId);
    try {
      const loaded = await this.#repository.load(sessionId);
      for (const watcher of group) if (watcher.seen.version !== loaded.version) watcher.answer(loaded);
    } catch (error) {
      for (const watcher of group) watcher.fail(error);
    } finally {
      this.#reloading.delete(sessionId);
    }
  }
}
