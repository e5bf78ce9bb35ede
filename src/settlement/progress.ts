import { checkJob, missingJob, Phase } from './checks.js';
import { type Claim, type Claims, noClaims, take } from './duplicates.js';
import { recordDuplicate } from './record.js';
import { Ticket } from './ticket.js';
import type { PausedSettlement, SettlementJob, SettlementTraceEntry } from './types.js';

/** How far a cascade has got. Most are tiny, so nothing is made before it is needed. */
export interface Progress<Job extends SettlementJob> extends Pick<
  PausedSettlement<Job>,
  'format' | 'steps' | 'waves' | 'tracing' | 'deferred'
> {
  trace: SettlementTraceEntry<Job>[] | undefined;
  claims: Claims | undefined;
  running: Ticket<Job> | undefined;
  phase: Phase;
  /** What the running step has nested, in the order given. */
  nested: Ticket<Job> | undefined;
  lastNested: Ticket<Job> | undefined;
  /** The rest of the running wave, in the order it will run. */
  thisWave: Ticket<Job> | undefined;
  /** In the order of enqueueing. */
  nextWave: Ticket<Job> | undefined;
  lastOfNextWave: Ticket<Job> | undefined;
}

export function noProgress<Job extends SettlementJob>(tracing: PausedSettlement['tracing']): Progress<Job> {
  return {
    format: 1,
    steps: 0,
    waves: 0,
    tracing,
    deferred: [],
    trace: undefined,
    claims: undefined,
    running: undefined,
    phase: Phase.Fresh,
    nested: undefined,
    lastNested: undefined,
    thisWave: undefined,
    nextWave: undefined,
    lastOfNextWave: undefined,
  };
}

/** Nests or enqueues a job, unless its policy rejects it. */
export function offer<Job extends SettlementJob>(progress: Progress<Job>, job: Job, nested: boolean): boolean {
  const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
  checkJob(kind, key, priority, policy, progress.phase);
  progress.phase = Phase.HandedOver;
  const { tracing, running } = progress;
  let claim: Claim | undefined;
  if (policy !== 'repeat') {
    claim = take((progress.claims ??= noClaims()), kind, key, policy);
    if (claim.takers > 1) {
      if (typeof tracing === 'string') recordDuplicate(progress.trace, claim, job, running);
      return false;
    }
  }
  const ticket = new Ticket(job, kind, key, priority, claim, tracing === false ? undefined : running, nested);
  if (nested) {
    if (progress.nested === undefined) progress.nested = ticket;
    else progress.lastNested!.next = ticket;
    progress.lastNested = ticket;
  } else {
    if (progress.nextWave === undefined) progress.nextWave = ticket;
    else progress.lastOfNextWave!.next = ticket;
    progress.lastOfNextWave = ticket;
  }
  return true;
}
