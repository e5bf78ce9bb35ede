import { checkCall, checkJob, missingJob, refusePromise } from './checks.js';
import { type Claim, type Claims, noClaims, release, take } from './duplicates.js';
import { limitError } from './limit.js';
import { sortWave } from './order.js';
import type { Ticket } from './ticket.js';
import type {
  SettlementJob,
  SettlementOptions,
  SettlementResolver,
  SettlementResult,
  SettlementTraceEntry,
} from './types.js';

/**
 * Runs the seeds as wave 0, then whatever they enqueue as wave 1, and so on until a wave is empty. Within a wave, jobs
 * run by priority, then kind, then key, then the order of enqueueing.
 *
 * @throws `SettlementLimitError` if more than `maxSteps` jobs would run. Nothing is rolled back after any error.
 * @example
 * const { trace } = runSettlementCascade(board, [{ kind: 'blast', key: 'a1', policy: 'once' }], (job, context) => {
 *   for (const key of explode(context.state, job.key)) context.enqueue({ kind: 'blast', key, policy: 'once' });
 * }, { maxSteps: 1000 });
 */
export function runSettlementCascade<State, Job extends SettlementJob = SettlementJob>(
  state: State,
  seeds: readonly (Job & Pick<SettlementJob, 'priority' | 'policy'>)[],
  resolve: SettlementResolver<State, Job>,
  options: SettlementOptions,
): SettlementResult<State, Job> {
  const { maxSteps, trace: tracing = true } = options ?? {};
  checkCall(seeds, resolve, maxSteps, tracing);

  // Many turns have one step, and an array made around its entry costs far less than a push onto an empty one.
  let trace: SettlementTraceEntry<Job>[] | undefined;
  const deferred: Job[] = [];
  let firstWaiting: Ticket<Job> | undefined;
  let lastWaiting: Ticket<Job> | undefined;
  let cause: Ticket<Job> | undefined;
  let coalesced: Claims | undefined;
  let once: Claims | undefined;
  let ended = false;

  const enqueue = (job: Job): boolean => {
    const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
    checkJob(kind, key, priority, policy, ended);
    let claim: Claim | undefined;
    if (policy !== 'repeat') {
      claim = take(policy === 'once' ? (once ??= noClaims()) : (coalesced ??= noClaims()), kind, key);
      if (claim === undefined) return false;
      if (policy === 'once') claim = undefined;
    }
    const ticket: Ticket<Job> = { job, kind, key, priority, claim, cause, step: -1, next: undefined };
    if (firstWaiting === undefined) firstWaiting = ticket;
    else lastWaiting!.next = ticket;
    lastWaiting = ticket;
    return true;
  };

  const defer = (job: Job): void => {
    const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
    checkJob(kind, key, priority, policy, ended);
    deferred.push(job);
  };

  let step = 0;
  let wave = 0;
  try {
    for (let index = 0; index < seeds.length; index++) enqueue(seeds[index]!);
    for (; firstWaiting !== undefined; wave++) {
      let next: Ticket<Job> | undefined = sortWave(firstWaiting);
      firstWaiting = undefined;
      for (; next !== undefined; step++) {
        const ticket: Ticket<Job> = next;
        if (step === maxSteps) throw limitError(maxSteps, ticket, trace ?? []);
        next = ticket.next;
        // A cause lives as long as its effects, and must not keep the rest of its wave alive.
        ticket.next = undefined;
        ticket.step = step;
        // Released before the job runs, not after: a job that dirties its own cell must be able to enqueue itself.
        if (ticket.claim !== undefined) release(coalesced!, ticket.claim);
        if (tracing) {
          const entry = traceEntry(ticket, wave);
          if (trace === undefined) trace = [entry];
          else trace.push(entry);
          cause = ticket;
        }
        const returned: unknown = resolve(ticket.job, { state, step, wave, enqueue, defer });
        if (returned !== undefined) refusePromise(returned, ticket);
      }
    }
  } finally {
    ended = true;
  }
  return { state, steps: step, waves: wave, trace: trace ?? [], deferred };
}

function traceEntry<Job extends SettlementJob>(
  { step, job, cause }: Ticket<Job>,
  wave: number,
): SettlementTraceEntry<Job> {
  // Not a filled literal: after one long cascade V8 would make every later entry in the old heap, which is far slower.
  const entry = {} as SettlementTraceEntry<Job>;
  entry.step = step;
  entry.wave = wave;
  entry.job = job;
  if (cause !== undefined) entry.parentStep = cause.step;
  return entry;
}
