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

  constructor(
    readonly state: object,
    public older: Queue<Verb> | undefined,
  ) {}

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
  #newest: Queue<Verb> | undefined = undefined;
  #overflow: WeakMap<object, Queue<Verb>> | undefined = undefined;

  find(state: object): Queue<Verb> | undefined {
    for (let queue = this.#newest; queue; queue = queue.older) if (queue.state === state) return queue;
    return this.#overflow?.get(state);
  }

  open(state: object): Queue<Verb> {
    for (let queue = this.#newest, place = 1; queue; queue = queue.older, place++) {
      if (place < WATCHED) continue;
      this.close(queue);
      (this.#overflow ??= new WeakMap()).set(queue.state, queue);
    }
    return (this.#newest = new Queue(state, this.#newest));
  }

  close(queue: Queue<Verb>): void {
    if (this.#newest === queue) {
      this.#newest = queue.older;
      return;
    }
    let newer = this.#newest;
    while (newer && newer.older !== queue) newer = newer.older;
    if (newer) newer.older = queue.older;
    else this.#overflow?.delete(queue.state);
  }

  /** Forgets the queues of drafts that have been revoked, and returns a plan that was lost with them. */
  dropRevoked(): Entry<Verb> | undefined {
    let lost;
    for (let queue = this.#newest; queue; queue = queue.older) {
      if (!isRevoked(queue.state)) continue;
      this.close(queue);
      lost = queue.first ?? lost;
    }
    return lost;
  }
}

/** `Array.isArray` throws on a revoked proxy, and runs no trap of a live one. */
function isRevoked(state: object): boolean {
  try {
    Array.isArray(state);
    return false;
  } catch {
    return true;
  }
}
