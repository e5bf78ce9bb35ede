/** A request that finds its session overdue expires the turn first, as a commit of its own. */
import { awaitedSeats } from '../../session/progress.js';
import type { Changes } from './changes.js';
import type { Clocks } from './clock.js';
import type { HostRecord, Loaded } from './formats.js';
import type { Change, Repository, Update } from './repository.js';
import { pause } from './pause.js';

/** How long after a deadline a command that reached another host in time may still be on its way to the store. */
export const GRACE_MS = 500;

export class Expiry {
  readonly #repository: Repository;
  readonly #clocks: Clocks;
  readonly #changes: Changes;

  constructor(repository: Repository, clocks: Clocks, changes: Changes) {
    this.#repository = repository;
    this.#clocks = clocks;
    this.#changes = changes;
  }

  /** For a read. Most change nothing, and need not wait behind the session's commits. */
  enforce(loaded: Loaded): Loaded | Promise<Loaded> {
    const arrival = this.#clocks.now();
    if (this.#clocks.overdueMs(loaded.record, arrival) < 0) return loaded;
    const update = { prelude: this.prelude(arrival), decide: (reply: Loaded) => ({ reply }) };
    return this.#repository.update(loaded.record.session.sessionId, update);
  }

  /** `arrival` is when the request came, so that waiting behind other seats makes no command late. */
  prelude(arrival: number, sender?: string): NonNullable<Update<unknown>['prelude']> {
    let hasWaited = false;
    const expire = async (record: HostRecord): Promise<Change> => {
      const graceMs = Math.min(GRACE_MS, GRACE_MS - this.#clocks.overdueMs(record, this.#clocks.now()));
      // A late sender who alone is awaited can beat nobody.
      if (!hasWaited && graceMs > 0 && awaitedSeats(record.session).some((seat) => seat !== sender)) {
        hasWaited = true;
        await pause(graceMs);
      }
      return this.#changes.expire(record);
    };
    return (record) => (this.#clocks.overdueMs(record, arrival) < 0 ? undefined : expire(record));
  }
}
