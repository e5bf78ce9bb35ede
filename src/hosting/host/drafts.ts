/**
 * Drafts are written on a tick, all that wait in one commit. A seat may draft as fast as it likes, and writing each at
 * once would leave another host no gap in which to load and commit a command.
 *
 * The tick is the wall clock's, so hosts leave their gaps together, and no seat can tell from its wait that another drafts.
 */
import { pause } from '../../base/signal.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import { expiryFor, type ExpiryParts } from './expiry.js';
import type { Versioned } from './formats.js';
import { Queues } from './queues.js';

/** Several round trips to a store, and well within the grace, so that a draft which came in time is stored in time. */
const TICK_MS = 200;

interface Waiting {
  readonly submission: CommandSubmission;
  readonly arrival: number;
  outcome?: { loaded: Versioned } | { error: unknown };
}

export class Drafts {
  readonly #parts: ExpiryParts;
  readonly #isSole: boolean;
  readonly #queues: Queues<never>;
  /** By session: those that wait for the next tick. */
  readonly #gathering = new Map<string, Waiting[]>();

  constructor(parts: ExpiryParts, isSole: boolean, patienceMs: number) {
    this.#parts = parts;
    this.#isSole = isSole;
    this.#queues = new Queues(patienceMs);
  }

  /** The session, once the draft is in it or has been replaced. */
  async store(sessionId: string, submission: CommandSubmission, seat: string, arrival: number): Promise<Versioned> {
    const entry = this.#queues.enter(sessionId, seat);
    const own: Waiting = { submission, arrival };
    const group = this.#gathering.get(sessionId) ?? [];
    this.#gathering.set(sessionId, group);
    group.push(own);
    const place = await entry;
    try {
      if (this.#gathering.get(sessionId) === group) {
        if (!this.#isSole) await pause(TICK_MS - (Date.now() % TICK_MS));
        this.#gathering.delete(sessionId);
      }
      if (own.outcome === undefined) await this.#write(sessionId, group.slice(group.indexOf(own)));
    } finally {
      this.#queues.leave(place);
    }
    if ('error' in own.outcome!) throw own.outcome.error;
    return own.outcome!.loaded;
  }

  /** Gives an outcome to the first, and to the others unless they came too late: those must expire the turn first. */
  async #write(sessionId: string, waiting: readonly Waiting[]): Promise<void> {
    const { repository, clocks, changes } = this.#parts;
    try {
      const { taken, refusals, loaded } = await repository.update(sessionId, {
        prelude: expiryFor(this.#parts, waiting[0]!.arrival),
        decide({ record, version }) {
          const taken = waiting.filter(({ arrival }, index) => index === 0 || clocks.overdueMs(record, arrival) < 0);
          const change = changes.drafts(
            record,
            taken.map(({ submission }) => submission),
          );
          const loaded = change.record ? { record: change.record, version: version + 1 } : { record, version };
          return { reply: { taken, refusals: change.reply, loaded }, record: change.record };
        },
      });
      for (const each of taken) {
        each.outcome = refusals.has(each.submission) ? { error: refusals.get(each.submission) } : { loaded };
      }
    } catch (error) {
      for (const each of waiting) each.outcome = { error };
    }
  }
}
