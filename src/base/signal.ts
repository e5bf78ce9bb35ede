import { mustBe } from './guards.js';

/** The platform's `AbortSignal`, named so that the library's types compile without the DOM's or Node's. */
export type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Platform } } ? Platform : never;

/** For an option that may be left out. Throws unless it is a signal, and throws its reason if it has aborted. */
export function checkSignal(signal: Signal | undefined, name: string): void {
  if (signal !== undefined && typeof signal?.aborted !== 'boolean') {
    throw new TypeError(mustBe(name, 'an AbortSignal', signal, 'pass controller.signal'));
  }
  signal?.throwIfAborted();
}

/** Hands the reason of a later abort to `stop`. Returns the function that ends the listening. */
export function onAbort(signal: Signal | undefined, stop: (reason: unknown) => void): () => void {
  const abort = (): void => stop(signal!.reason);
  signal?.addEventListener('abort', abort);
  return () => signal?.removeEventListener('abort', abort);
}

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export function untilAborted<Value>(work: Promise<Value>, signal: Signal | undefined): Promise<Value> {
  if (signal === undefined) return work;
  return new Promise((resolve, reject) => {
    const fail = (error: Error): void => {
      ignoreSignal();
      reject(error);
    };
    const ignoreSignal = onAbort(signal, (reason) => fail(reason as Error));
    if (signal.aborted) fail(signal.reason as Error);
    work.then((value) => {
      ignoreSignal();
      resolve(value);
    }, fail);
  });
}

/** Resolves after `milliseconds`, or sooner if `signal` aborts or `work` is done. It leaves no timer behind. */
export function pause(milliseconds: number, signal?: Signal, work?: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      ignoreSignal();
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    const ignoreSignal = onAbort(signal, end);
    if (signal?.aborted) end();
    void work?.then(end, end);
  });
}

/** Rejects with the signal's reason as soon as it aborts. */
export async function sleep(milliseconds: number, signal: Signal | undefined): Promise<void> {
  await pause(milliseconds, signal);
  signal?.throwIfAborted();
}
