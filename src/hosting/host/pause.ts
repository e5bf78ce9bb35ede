import type { Signal } from '../../base/signal.js';

/** Resolves after `milliseconds`, or sooner if `signal` aborts or `work` is done. It leaves no timer behind. */
export function pause(milliseconds: number, signal?: Signal, work?: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener('abort', end);
    if (signal?.aborted) end();
    void work?.then(end, end);
  });
}
