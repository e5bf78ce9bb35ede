/** Up to this many actors, a scan is quicker than making a set. */
const SCAN_LIMIT = 16;

/** A plan, linked to the one queued after it. */
export interface Entry<Verb> {
  verb: Verb;
  plan: unknown;
  actor: unknown;
  next: Entry<Verb> | undefined;
}

/** One world's waiting plans. */
export class Queue<Verb> {
  first: Entry<Verb> | undefined = undefined;
  /** The call that is in the user's code for this world, if any. */
  busy: 'queue' | 'run' | undefined = undefined;
  #last: Entry<Verb> | undefined = undefined;
  #size = 0;
  #laterActors: Set<unknown> | undefined = undefined;

  constructor(readonly state: object) {}

  add(verb: Verb, plan: unknown, actor: unknown): void {
    const entry = { verb, plan, actor, next: undefined };
    if (this.#last) this.#last.next = entry;
    else this.first = entry;
    this.#last = entry;
    if (++this.#size > SCAN_LIMIT) (this.#laterActors ??= new Set()).add(actor);
  }

  has(actor: unknown): boolean {
    for (let entry = this.first, scanned = 0; entry && scanned < SCAN_LIMIT; entry = entry.next, scanned++) {
      if (entry.actor === actor) return true;
    }
    return this.#laterActors?.has(actor) ?? false;
  }
}

/**
 * The open queues of one schedule, by world. A turn nearly always ends before another world's begins, and adding to a
 * WeakMap costs more than the rest of a turn, so a queue goes there only when a newer one opens. At most one abandoned
 * world is kept alive.
 */
export class QueuesByWorld<Verb> {
  #newest: Queue<Verb> | undefined = undefined;
  #older: WeakMap<object, Queue<Verb>> | undefined = undefined;

  find(state: object): Queue<Verb> | undefined {
    return this.#newest?.state === state ? this.#newest : this.#older?.get(state);
  }

  open(state: object): Queue<Verb> {
    if (this.#newest) (this.#older ??= new WeakMap()).set(this.#newest.state, this.#newest);
    return (this.#newest = new Queue(state));
  }

  close(queue: Queue<Verb>): void {
    if (this.#newest === queue) this.#newest = undefined;
    else this.#older?.delete(queue.state);
  }
}
