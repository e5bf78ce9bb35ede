import { describeValue } from '../../base/describe.js';
import { SessionError } from '../../session/error.js';

const MAX_WAITING_PER_SEAT = 100;

/** Shared by tasks that were all waiting before the first of them began, so what one learns is fresh for the next. */
export interface Batch<Known> {
  known: Known | undefined;
}

interface Queue<Known> {
  /** Each begins a task that waits, oldest first. */
  readonly starts: (() => void)[];
  readonly waitingBySeat: Map<string | undefined, number>;
  /** The batch that has not begun, if any. */
  forming: Batch<Known> | undefined;
}

/** Lets the tasks for one session run one after another, in the order they came. It holds nothing for an idle session. */
export class SessionQueues<Known> {
  /** `null` while a task runs and none has had to wait. */
  readonly #queues = new Map<string, Queue<Known> | null>();

  /** The task's batch, once it may begin; it must then `leave`. Throws `busy` if its seat has too many waiting. */
  enter(sessionId: string, seat: string | undefined): Batch<Known> | Promise<Batch<Known>> {
    let queue = this.#queues.get(sessionId);
    if (queue === undefined) {
      this.#queues.set(sessionId, null);
      return { known: undefined };
    }
    if (queue === null) {
      queue = { starts: [], waitingBySeat: new Map(), forming: undefined };
      this.#queues.set(sessionId, queue);
    }
    return waitIn(queue, seat);
  }

  leave(sessionId: string): void {
    const startNext = this.#queues.get(sessionId)?.starts.shift();
    if (startNext === undefined) this.#queues.delete(sessionId);
    else startNext();
  }
}

function waitIn<Known>(queue: Queue<Known>, seat: string | undefined): Promise<Batch<Known>> {
  const { starts, waitingBySeat } = queue;
  const waiting = waitingBySeat.get(seat) ?? 0;
  if (seat !== undefined && waiting >= MAX_WAITING_PER_SEAT) {
    throw new SessionError('busy', `seat ${describeValue(seat)} has too many submissions waiting; try again later`);
  }
  waitingBySeat.set(seat, waiting + 1);
  const batch = (queue.forming ??= { known: undefined });
  return new Promise((resolve) =>
    starts.push(() => {
      waitingBySeat.set(seat, waitingBySeat.get(seat)! - 1);
      if (queue.forming === batch) queue.forming = undefined;
      resolve(batch);
    }),
  );
}
