/** A request that finds its session overdue expires the turn first, as a commit of its own. */
import { pause } from '../../base/signal.js';
import type { Changes } from './changes.js';
import type { Clocks } from './clock.js';
import type { HostRecord, Loaded } from './formats.js';
import type { Pulse } from './pulse.js';
import type { Change, Prelude, Repository } from './repository.js';

/** How long after a deadline a command that reached another host in time may still be on its way to the store. */
export const GRACE_MS = 500;

export interface ExpiryParts {
  readonly repository: Repository;
  readonly pulse: Pulse;
  readonly clocks: Clocks;
  readonly changes: Changes;
}

/** The session, once its turn has been expired if it is overdue now. */
export function loadAndExpire(parts: ExpiryParts, sessionId: string): Promise<Loaded> {
  const prelude = expiryFor(parts, parts.clocks.now());
  return parts.repository.update(sessionId, { prelude, decide: (reply) => ({ reply }) });
}

/** `arrival` is when the request came, so that waiting behind other seats makes no command late. */
export function expiryFor({ pulse, clocks, changes }: ExpiryParts, arrival: number): Prelude {
  let hasWaited = false;
  const expire = async (record: HostRecord): Promise<Change | undefined> => {
    const graceMs = Math.min(GRACE_MS, GRACE_MS - clocks.overdueMs(record, clocks.now()));
    if (!hasWaited && graceMs > 0) {
      hasWaited = true;
      await pause(graceMs);
    }
    // If a beat is stuck, an outage may have begun before the deadline, and be too young to show.
    await pulse.beatInHand();
    return clocks.mayExpire(record, arrival) ? changes.expire(record) : undefined;
  };
  return (record) => (clocks.overdueMs(record, arrival) < 0 ? undefined : expire(record));
}
