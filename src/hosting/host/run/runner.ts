/** `sweep` does each kind of task until none is due. `run` gives each its own loop, so that none holds up another. */
import { assertFunction, assertKnownOptions, mustBe } from '../../../base/guards.js';
import { pause } from '../../../base/signal.js';
import { assertKeepsSummaries, keepsSummaries } from '../../stores/store.js';
import { readListOptions } from '../summaries.js';
import { report, Tasks, type Work } from './tasks.js';
import type { Runner, RunnerHost, RunOptions, SweepOptions } from './types.js';

const POLL_MS = 1000;
/** After a commit, so that those that follow it share one claim. */
const GATHER_MS = 20;
/** How long a run that is ending waits for calls of `onChange`. */
const CLOSING_MS = 2000;

/** The host calls `wake` after each of its commits, whose notice then need not wait for the next poll. */
export function createRunner(host: RunnerHost): Runner & { wake(this: void): void } {
  const { store, pulse } = host;
  const sleepers = new Set<() => void>();

  async function sweep(options: SweepOptions = {}): Promise<void> {
    checkOptions(options, 'host.sweep', []);
    assertKeepsSummaries(store, 'host.sweep');
    const tasks = new Tasks(host, store, options);
    for (let after = await tasks.indexSome(''); after !== undefined;) after = await tasks.indexSome(after);
    const dueBy = host.now();
    const stages: Work[][] = options.onChange ? [['deadline'], ['notice', 'retry']] : [['deadline']];
    for (const works of stages) {
      // A task may make another due, as when `onChange` moves a bot. So the pass ends once no new session comes up.
      const seen = new Set<string>();
      try {
        for (const work of works) while (await tasks.startSome(work, dueBy, seen)) await pause(0);
      } finally {
        await tasks.finish(...works);
      }
    }
  }

  async function run(options: RunOptions): Promise<void> {
    checkOptions(options, 'host.run', ['signal', 'serves']);
    const { signal: given, serves = true, onChange } = options;
    if (typeof given?.aborted !== 'boolean') throw new TypeError(mustBe('signal', 'an AbortSignal', given));
    // Each loop listens, and Node warns of a signal with over ten listeners, as one that two runs share would have.
    const signal = AbortSignal.any([given]);
    if (typeof serves !== 'boolean') throw new TypeError(mustBe('serves', 'a boolean', serves));
    if (onChange) assertKeepsSummaries(store, 'host.run with onChange');
    if (signal.aborted) return;
    const beating = pulse.keep(signal, serves, (error) => report(options, 'host.run cannot keep the pulse', error));
    if (!keepsSummaries(store)) return beating;

    const tasks = new Tasks(host, store, options);
    const failing = new Set<string>();

    /** Whether there is more to do at once. A spell of failures is reported once. */
    async function attempt(loop: string, step: () => Promise<boolean>): Promise<boolean> {
      try {
        const hasMore = await step();
        failing.delete(loop);
        return hasMore;
      } catch (error) {
        if (failing.size === 0) report(options, 'host.run cannot use the store, and will keep trying', error);
        failing.add(loop);
        return false;
      }
    }

    async function walk(loop: string, step: (after: string) => Promise<string | undefined>): Promise<void> {
      for (let after: string | undefined = ''; after !== undefined && !signal.aborted;) {
        const hasAnswered = await attempt(loop, async () => {
          after = await step(after!);
          return true;
        });
        await pause(hasAnswered ? 0 : POLL_MS, signal);
      }
    }

    /** Deadlines were put off to a wrong clock's time. Each run undoes that, since the one that cut it may have died. */
    async function undoWrongClock(): Promise<void> {
      for (let undone: number | undefined; !signal.aborted; await pause(POLL_MS, signal)) {
        const { wrongEnd } = pulse;
        if (wrongEnd === undefined || wrongEnd === undone || wrongEnd < host.now()) continue;
        undone = wrongEnd;
        await walk('reschedule', (after) => tasks.rescheduleSome(after));
      }
    }

    async function poll(work: Work): Promise<void> {
      while (!signal.aborted) {
        let wake!: () => void;
        const woken = new Promise<void>((resolve) => (wake = resolve));
        if (work === 'notice') sleepers.add(wake);
        const isBarred = work === 'deadline' && !serves && pulse.isFailing;
        const hasMore = !isBarred && (await attempt(work, () => tasks.startSome(work, host.now())));
        if (!hasMore) await pause(POLL_MS, signal, woken);
        sleepers.delete(wake);
        await pause(hasMore ? 0 : GATHER_MS, signal);
      }
    }

    const works: Work[] = onChange ? ['deadline', 'notice', 'retry'] : ['deadline'];
    await Promise.all([
      beating,
      walk('index', (after) => tasks.indexSome(after)),
      undoWrongClock(),
      ...works.map(poll),
    ]);
    await Promise.all([tasks.finish('deadline'), pause(CLOSING_MS, undefined, tasks.finish('notice', 'retry'))]);
    tasks.abandon();
  }

  return {
    async list(options = {}) {
      const query = readListOptions(options);
      assertKeepsSummaries(store, 'host.list');
      return host.withOutages(await store.list(query));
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
