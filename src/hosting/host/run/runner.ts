/** `sweep` does each kind of task until none is due. `run` gives each its own loop, so that none holds up another. */
import { assertFunction, assertKnownOptions, mustBe } from '../../../base/guards.js';
import { pause } from '../../../base/signal.js';
import { assertKeepsSummaries, isUnprepared, keepsSummaries, type SessionTask } from '../../stores/store.js';
import { readListOptions } from '../summaries.js';
import { report, Tasks } from './tasks.js';
import type { Runner, RunnerHost, RunOptions, SweepOptions } from './types.js';

const POLL_MS = 1000;
/** After a commit, so that those that follow it share one claim. */
const GATHER_MS = 20;
/** How long a run that is ending waits for calls of `onChange`. */
const CLOSING_MS = 2000;

/** The host calls `wake` after each of its commits, whose notice then need not wait for the next poll. */
export function createRunner(host: RunnerHost): Runner & { wake(this: void): void } {
  const { store } = host;
  const sleepers = new Set<() => void>();

  async function sweep(options: SweepOptions = {}): Promise<void> {
    checkOptions(options, 'host.sweep', []);
    assertKeepsSummaries(store, 'host.sweep');
    const tasks = new Tasks(host, store, options);
    for (let after = await tasks.indexSome(''); after !== undefined;) after = await tasks.indexSome(after);
    const dueBy = host.now();
    for (const task of options.onChange ? (['deadline', 'notice'] as const) : (['deadline'] as const)) {
      // A task may make another due, as when `onChange` moves a bot. So the pass ends once no new session comes up.
      const seen = new Set<string>();
      try {
        while (await tasks.startSome(task, dueBy, seen)) await pause(0);
      } finally {
        await tasks.finish(task);
      }
    }
  }

  async function run(options: RunOptions): Promise<void> {
    checkOptions(options, 'host.run', ['signal']);
    if (typeof options.signal?.aborted !== 'boolean') {
      throw new TypeError(mustBe('signal', 'an AbortSignal', options.signal));
    }
    if (options.onChange) assertKeepsSummaries(store, 'host.run with onChange');
    if (options.signal.aborted) return;
    const onPulseFailure = (error: unknown): void => report(options, 'host.run cannot keep the pulse', error);
    if (!keepsSummaries(store)) return host.keepPulse(options.signal, onPulseFailure);

    const tasks = new Tasks(host, store, options);
    const fatal = new AbortController();
    const signal = AbortSignal.any([options.signal, fatal.signal]);
    let hasWorked = false;
    const failing = new Set<string>();

    /** Whether there is more to do at once. A spell of failures is reported once. */
    async function attempt(loop: string, step: () => Promise<boolean>): Promise<boolean> {
      try {
        const hasMore = await step();
        hasWorked = true;
        failing.delete(loop);
        return hasMore;
      } catch (error) {
        // Waiting will not bring a missing table, so a run that is asked for notices does not start without it.
        if (options.onChange && !hasWorked && isUnprepared(error)) fatal.abort(error);
        else if (failing.size === 0) report(options, 'host.run cannot use the store, and will keep trying', error);
        failing.add(loop);
        return false;
      }
    }

    async function index(): Promise<void> {
      for (let after: string | undefined = ''; after !== undefined && !signal.aborted;) {
        const hasAnswered = await attempt('index', async () => {
          after = await tasks.indexSome(after!);
          return true;
        });
        await pause(hasAnswered ? 0 : POLL_MS, signal);
      }
    }

    async function poll(task: SessionTask): Promise<void> {
      while (!signal.aborted) {
        let wake!: () => void;
        const woken = new Promise<void>((resolve) => (wake = resolve));
        if (task === 'notice') sleepers.add(wake);
        const hasMore = await attempt(task, () => tasks.startSome(task, host.now()));
        if (!hasMore) await pause(POLL_MS, signal, woken);
        sleepers.delete(wake);
        await pause(hasMore ? 0 : GATHER_MS, signal);
      }
    }

    const pulse = host.keepPulse(signal, onPulseFailure);
    await Promise.all([pulse, index(), poll('deadline'), options.onChange && poll('notice')]);
    await Promise.all([tasks.finish('deadline'), pause(CLOSING_MS, undefined, tasks.finish('notice'))]);
    tasks.abandon();
    fatal.signal.throwIfAborted();
  }

  return {
    async list(options = {}) {
      const query = readListOptions(options);
      assertKeepsSummaries(store, 'host.list');
      return store.list(query);
    },
    sweep,
    run,
    wake() {
      for (const wake of sleepers) wake();
    },
  };
}

function checkOptions(options: SweepOptions, caller: string, more: readonly string[]): void {
  assertKnownOptions(options, caller, [...more, 'onChange', 'onError']);
  if (options.onChange !== undefined) assertFunction(options.onChange, 'onChange');
  if (options.onError !== undefined) assertFunction(options.onError, 'onError');
}
