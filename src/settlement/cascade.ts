import { checkCall, checkJob, missingJob, outOfPlace, Phase, refusePromise } from './checks.js';
import { type Claim, type Claims, noClaims, release, take } from './duplicates.js';
import { limitError } from './limit.js';
import { sortWave } from './order.js';
import { recordDuplicate, traceEntry } from './record.js';
import { saveSpent, saveWave } from './save.js';
import type { Ticket } from './ticket.js';
import type {
  PausedSettlement,
  SettlementJob,
  SettlementOptions,
  SettlementResolver,
  SettlementResult,
  SettlementTraceEntry,
} from './types.js';

/**
 * Runs the seeds as wave 0, then whatever they enqueue as wave 1, and so on until a wave is empty or a job pauses.
 * Within a wave, jobs run by priority, then kind, then key, then the order of enqueueing.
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
  const { maxSteps, trace = true } = options ?? {};
  checkCall(seeds, resolve, maxSteps, trace);
  return settle(state, seeds, resolve, maxSteps, trace, 0, 0, []);
}

/**
 * The loop, from the start or from a pause. The parameters from `step` on are its variables: how far it has got.
 *
 * They are not fields of an object or `let`s, and rare work is left to other functions, because V8 inlines `enqueue`
 * and the resolver only while their bytecode is short. A small cascade loses a fifth of its speed otherwise.
 */
export function settle<State, Job extends SettlementJob>(
  state: State,
  seeds: readonly Job[],
  resolve: SettlementResolver<State, Job>,
  maxSteps: number,
  tracing: PausedSettlement['tracing'],
  step: number,
  wave: number,
  deferred: Job[],
  trace?: SettlementTraceEntry<Job>[],
  claims?: Claims,
  thisWave?: Ticket<Job>,
  nextWave?: Ticket<Job>,
  lastOfNextWave?: Ticket<Job>,
): SettlementResult<State, Job> {
  let running: Ticket<Job> | undefined;
  let phase = Phase.Fresh;

  const enqueue = (job: Job): boolean => {
    const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
    checkJob(kind, key, priority, policy, phase);
    phase = Phase.HandedOver;
    let claim: Claim | undefined;
    if (policy !== 'repeat') {
      claim = take((claims ??= noClaims()), kind, key, policy);
      if (claim.takers > 1) {
        if (typeof tracing === 'string') recordDuplicate(trace, claim, job, running);
        return false;
      }
    }
    const cause = tracing === false ? undefined : running;
    const ticket: Ticket<Job> = { job, kind, key, priority, claim, cause, step: -1, next: undefined };
    if (nextWave === undefined) nextWave = ticket;
    else lastOfNextWave!.next = ticket;
    lastOfNextWave = ticket;
    return true;
  };

  const defer = (job: Job): void => {
    const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
    checkJob(kind, key, priority, policy, phase);
    phase = Phase.HandedOver;
    deferred.push(job);
    if (typeof tracing === 'string') (trace![running!.step]!.deferred ??= []).push(job);
  };

  // The ticket is a token that no other step, and no nested cascade, can return by accident.
  const pause = (): unknown => {
    if (phase === Phase.HandedOver || phase === Phase.Ended) throw outOfPlace(running!, phase);
    phase = Phase.Pausing;
    return running;
  };

  try {
    for (let index = 0; index < seeds.length; index++) enqueue(seeds[index]!);
    for (; thisWave !== undefined || nextWave !== undefined; wave++) {
      if (thisWave === undefined) {
        thisWave = sortWave(nextWave!);
        nextWave = undefined;
      }
      for (; thisWave !== undefined; step++) {
        const ticket: Ticket<Job> = thisWave;
        if (step >= maxSteps) throw limitError(maxSteps, ticket, trace ?? []);
        thisWave = ticket.next;
        // A cause lives as long as its effects, and must not keep the rest of its wave alive.
        ticket.next = undefined;
        ticket.step = step;
        const { claim } = ticket;
        if (claim !== undefined) {
          if (claim.policy === 'once') claim.step = step;
          // Released before the job runs, not after: a job that dirties its own cell must be able to enqueue itself.
          else release(claims!, claim);
        }
        if (tracing !== false) {
          const entry = traceEntry(ticket, wave);
          // Many turns have one step, and an array made around its entry costs far less than a push onto an empty one.
          if (trace === undefined) trace = [entry];
          else trace.push(entry);
        }
        running = ticket;
        phase = Phase.Fresh;
        const returned: unknown = resolve(ticket.job, { state, step, wave, enqueue, defer, pause });
        if (returned !== undefined) refusePromise(returned, ticket);
        if ((phase as Phase) !== Phase.Pausing) continue;

        if (returned !== ticket) throw outOfPlace(ticket, phase);
        trace?.pop();
        const paused: PausedSettlement<Job> = {
          format: 1,
          ...saveWave(ticket)[0]!,
          steps: step,
          waves: wave,
          tracing,
          trace: trace?.slice() ?? [],
          deferred,
          thisWave: saveWave(thisWave),
          nextWave: saveWave(nextWave),
          once: saveSpent(claims, step),
        };
        return { state, steps: step, waves: wave, trace: trace ?? [], deferred: [], paused };
      }
    }
  } finally {
    phase = Phase.Ended;
  }
  return { state, steps: step, waves: wave, trace: trace ?? [], deferred };
}
