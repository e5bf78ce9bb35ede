/** Up to this many actors, a scan is quicker than making a set. */
const SCAN_LIMIT = 16;
/** How many worlds with plans waiting are watched for revocation, and so kept alive if they are abandoned. */
const WATCHED = 8;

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
  busy: 'queue' | 'run' | 'play' | undefined = undefined;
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
 * The open queues of one schedule, by world. A turn nearly always ends before another world's begins. Adding to a
 * WeakMap costs more than the rest of a turn, and one cannot be searched for revoked drafts, so only the overflow goes
 * there.
 */
export class QueuesByWorld<Verb> {
  /** Oldest first. */
  #recent: Queue<Verb>[] = [];
  #older: WeakMap<object, Queue<Verb>> | undefined = undefined;

  find(state: object): Queue<Verb> | undefined {
    for (const queue of this.#recent) if (queue.state === state) return queue;
    return this.#older?.get(state);
  }

  open(state: object): Queue<Verb> {
    if (this.#recent.length === WATCHED) {
      const oldest = this.#recent.shift()!;
      (this.#older ??= new WeakMap()).set(oldest.state, oldest);
    }
    const queue = new Queue<Verb>(state);
    this.#recent.push(queue);
    return queue;
  }

  close(queue: Queue<Verb>): void {
    if (this.#recent.at(-1) === queue) this.#recent.pop();
    else if (!this.#older?.delete(queue.state)) this.#recent = this.#recent.filter((other) => other !== queue);
  }

  /** Forgets the queues of drafts that have been revoked, and returns the first plan that was lost with them. */
  dropRevoked(): Entry<Verb> | undefined {
    const lost = this.#recent.find(isRevoked);
    if (lost) this.#recent = this.#recent.filter((queue) => !isRevoked(queue));
    return lost?.first;
  }
}

/** `Array.isArray` throws on a revoked proxy, and runs no trap of a live one. */
function isRevoked({ state }: { state: object }): boolean {
  try {
    Array.isArray(state);
    return false;
  } catch {
    return true;
  }
}
