import { describeValue } from '../../base/describe.js';
import { SessionError } from '../../session/error.js';

const MAX_WAITING_PER_SEAT = 100;

/** Shared by tasks that were all waiting before the first of them began, so what one learns is fresh for the next. */
export interface Batch<Known> {
  known: Known | undefined;
}

type Task<Known, Result> = (batch: Batch<Known>) => Promise<Result>;

interface Queue<Known> {
  tail: Promise<void>;
  /** The batch that has not begun, if any. */
  forming: Batch<Known> | undefined;
  /** How many tasks that have not begun each seat has. */
  waiting: Map<string, number> | undefined;
}

/** Runs the tasks for one session one after another, in the order they came. It holds nothing for an idle session. */
export class SessionQueues<Known> {
  readonly #queues = new Map<string, Queue<Known>>();

  /** Throws `busy` if the task is a seat's, and that seat has too many waiting. */
  run<Result>(sessionId: string, seat: string | undefined, task: Task<Known, Result>): Promise<Result> {
    const queue = this.#queues.get(sessionId);
    const result = queue === undefined ? task({ known: undefined }) : join(queue, seat, task);
    const release = (): void => {
      if (this.#queues.get(sessionId)?.tail === tail) this.#queues.delete(sessionId);
    };
    const tail = result.then(release, release);
    if (queue === undefined) this.#queues.set(sessionId, { tail, forming: undefined, waiting: undefined });
    else queue.tail = tail;
    return result;
  }
}

function join<Known, Result>(
  queue: Queue<Known>,
  seat: string | undefined,
  task: Task<Known, Result>,
): Promise<Result> {
  const waiting = (queue.waiting ??= new Map<string, number>());
  if (seat !== undefined) {
    const count = waiting.get(seat) ?? 0;
    if (count >= MAX_WAITING_PER_SEAT) {
      throw new SessionError('busy', `seat ${describeValue(seat)} has too many submissions waiting; try again later`);
    }
    waiting.set(seat, count + 1);
  }
  const batch = (queue.forming ??= { known: undefined });
  return queue.tail.then(() => {
    if (seat !== undefined) waiting.set(seat, waiting.get(seat)! - 1);
    if (queue.forming === batch) queue.forming = undefined;
    return task(batch);
  });
}
