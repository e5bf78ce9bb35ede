/** Shared by tasks that were all waiting before the first of them began, so what one learns is fresh for the next. */
export interface Batch<Known> {
  known: Known | undefined;
}

interface Queue<Known> {
  tail: Promise<void>;
  /** The batch that has not begun, if any. */
  forming: Batch<Known> | undefined;
}

/** Runs the tasks for one key one after another, in the order they came. It holds nothing for an idle key. */
export class Queues<Known> {
  readonly #queues = new Map<string, Queue<Known>>();

  run<Result>(key: string, task: (batch: Batch<Known>) => Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(key);
    const result = queue === undefined ? task({ known: undefined }) : join(queue, task);
    const release = (): void => {
      if (this.#queues.get(key)?.tail === tail) this.#queues.delete(key);
    };
    const tail = result.then(release, release);
    if (queue === undefined) this.#queues.set(key, { tail, forming: undefined });
    else queue.tail = tail;
    return result;
  }
}

function join<Known, Result>(queue: Queue<Known>, task: (batch: Batch<Known>) => Promise<Result>): Promise<Result> {
  const batch = (queue.forming ??= { known: undefined });
  return queue.tail.then(() => {
    if (queue.forming === batch) queue.forming = undefined;
    return task(batch);
  });
}
