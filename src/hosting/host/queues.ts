/**
 * Lets the tasks with one key run one after another, in the order they came. It holds nothing for an idle key.
 *
 * Cloudflare Workers cancel a request without a word: its promises and timers never run again, so its task never
 * leaves. Each waiting task therefore has a timer of its own, and goes ahead if the front shows no sign of life.
 */
import { describeValue } from '../../base/describe.js';
import { MAX_DELAY_MS } from '../../base/guards.js';
import { pause } from '../../base/signal.js';
import { SessionError } from '../../session/error.js';

const MAX_WAITING_PER_SEAT = 100;

/** Shared by tasks that were all waiting before the first of them began, so what one learns is fresh for the next. */
interface Cohort<Known> {
  hasBegun: boolean;
  known: Known | undefined;
}

/** A task's place in its queue. */
export interface Place<Known> {
  readonly key: string;
  readonly seat: string | undefined;
  readonly cohort: Cohort<Known>;
  /** By `performance.now()`, and absent while it waits. A task renews it before each slow step. */
  activeAt: number | undefined;
  wake?: () => void;
}

interface Queue<Known> {
  /** The first is running. */
  readonly places: Place<Known>[];
  waitingBySeat?: Map<string | undefined, number>;
}

export class Queues<Known> {
  readonly #queues = new Map<string, Queue<Known>>();
  readonly #patienceMs: number;

  /** `patienceMs` is longer than any one step of a task can take. */
  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** The task's place, once it may begin; it must then `leave`. Throws `busy` if its seat has too many waiting. */
  enter(key: string, seat: string | undefined): Place<Known> | Promise<Place<Known>> {
    const queue = this.#queues.get(key);
    if (queue === undefined) {
      const place = { key, seat, cohort: { hasBegun: true, known: undefined }, activeAt: performance.now() };
      this.#queues.set(key, { places: [place] });
      return place;
    }
    const waiting = (queue.waitingBySeat ??= new Map<string | undefined, number>()).get(seat) ?? 0;
    if (seat !== undefined && waiting >= MAX_WAITING_PER_SEAT && this.#patienceLeft(queue) > 0) {
      throw new SessionError('busy', `seat ${describeValue(seat)} has too many requests waiting; try again later`);
    }
    queue.waitingBySeat.set(seat, waiting + 1);
    const last = queue.places.at(-1)!.cohort;
    const cohort = last.hasBegun ? { hasBegun: false, known: undefined } : last;
    return this.#wait(queue, { key, seat, cohort, activeAt: undefined });
  }

  leave(place: Place<Known>): void {
    const queue = this.#queues.get(place.key);
    if (queue?.places[0] !== place) return;
    if (queue.places.length === 1) this.#queues.delete(place.key);
    else startNext(queue);
  }

  async #wait(queue: Queue<Known>, place: Place<Known>): Promise<Place<Known>> {
    queue.places.push(place);
    const woken = new Promise<void>((resolve) => (place.wake = resolve));
    for (let leftMs; place.activeAt === undefined && (leftMs = this.#patienceLeft(queue)) > 0;) {
      await pause(Math.min(leftMs, MAX_DELAY_MS), undefined, woken);
    }
    while (place.activeAt === undefined) startNext(queue);
    return place;
  }

  #patienceLeft({ places }: Queue<Known>): number {
    return places[0]!.activeAt! + this.#patienceMs - performance.now();
  }
}

function startNext<Known>({ places, waitingBySeat }: Queue<Known>): void {
  places.shift();
  const next = places[0]!;
  waitingBySeat!.set(next.seat, waitingBySeat!.get(next.seat)! - 1);
  next.activeAt = performance.now();
  next.cohort.hasBegun = true;
  next.wake!();
}
