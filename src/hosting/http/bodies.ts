/** Bounds the bodies that each seat has waiting, since one that is parsed may take a hundred times its size. */
import { RequestError } from './replies.js';
import { MAX_BODY_BYTES } from './request.js';

/** For ordinary bodies, beside one of the largest size. */
const SPARE_BYTES = 65_536;
/** An upload may stall, and on Cloudflare Workers a cancelled request never ends. Neither locks a seat out for longer. */
const FORGET_MS = 30_000;

/** Counts more of a body, or throws `busy`. */
export type Hold = (bytes: number) => void;

export class WaitingBodies {
  readonly #bySeat = new Map<string, { bytes: number; grewAt: number }>();

  /** What `work` holds is counted until it ends. */
  async during<Result>(sessionId: string, seat: string, work: (hold: Hold) => Promise<Result>): Promise<Result> {
    const key = `${seat}\n${sessionId}`;
    let waiting = this.#bySeat.get(key);
    if (waiting === undefined || performance.now() - waiting.grewAt > FORGET_MS) {
      this.#bySeat.set(key, (waiting = { bytes: 0, grewAt: performance.now() }));
    }
    // From 1, so that the count is 0 only when no call has it.
    let held = 1;
    waiting.bytes += held;
    try {
      return await work((bytes) => {
        if (waiting.bytes + bytes > MAX_BODY_BYTES + SPARE_BYTES) {
          throw new RequestError('busy', 'this seat has too many bytes waiting; try again later');
        }
        held += bytes;
        waiting.bytes += bytes;
        waiting.grewAt = performance.now();
      });
    } finally {
      waiting.bytes -= held;
      if (waiting.bytes === 0 && this.#bySeat.get(key) === waiting) this.#bySeat.delete(key);
    }
  }
}
