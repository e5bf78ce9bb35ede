import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';
import { config } from '../../../session/tally.js';
import { table } from '../table.js';

export function useFakeTime() {
  beforeEach(() => void vi.useFakeTimers({ now: 1000 }));
  afterEach(() => void vi.useRealTimers());
}

export const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds);

/** Awaits what may wait on a timer. */
export async function inTime(promise) {
  let isDone = false;
  promise.then(
    () => (isDone = true),
    () => (isDone = true),
  );
  for (await pass(0); !isDone;) await pass(10);
  return promise;
}

/** A table on the fake clock, with more sessions on request. `run` gives a function that ends the run. */
export async function site(options) {
  const kit = await table({ now: () => Date.now(), ...options });
  const failures = [];
  const onError = (error) => failures.push(error);
  return {
    ...kit,
    failures,
    create: (sessionId, more) => kit.host.create({ game: 'tally', version: '1', config, sessionId, ...more }),
    sweep: (more) => inTime(kit.host.sweep({ onError, ...more })),
    run({ host = kit.host, ...more } = {}) {
      const controller = new AbortController();
      const running = host.run({ signal: controller.signal, onError, ...more });
      onTestFinished(() => controller.abort());
      return () => (controller.abort(), inTime(running));
    },
  };
}
