/**
 * What a paused cascade is saved as. Users store it and it enters their digests, so its layout, and the order of each
 * list, are fixed for its format. Nothing in it may depend on how the kernel hashes.
 */
import type { Claims } from './duplicates.js';
import { withOrigin } from './record.js';
import type { Ticket } from './ticket.js';
import type { PausedSettlement, SettlementJob, WaitingJob } from './types.js';

export function saveWave<Job extends SettlementJob>(first: Ticket<Job> | undefined): WaitingJob<Job>[] {
  const saved: WaitingJob<Job>[] = [];
  for (let ticket = first; ticket; ticket = ticket.next) {
    const { job, kind, key, priority, claim } = ticket;
    saved.push(withOrigin({ job, kind, key, priority, policy: claim?.policy ?? 'repeat' }, ticket));
  }
  return saved;
}

/** The `once` jobs that ran before step number `steps`. */
export function saveSpent(claims: Claims | undefined, steps: number): PausedSettlement['once'] {
  const spent: PausedSettlement['once'] = [];
  for (let claim of claims?.buckets ?? []) {
    for (; claim; claim = claim.next) {
      const { kind, key, step } = claim;
      if (step >= 0 && step < steps) spent.push({ kind, key, step });
    }
  }
  return spent.sort((a, b) => a.step - b.step);
}
