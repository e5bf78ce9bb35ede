import { checkCall, checkJob, missingJob, outOfPlace, Phase, refusePromise } from './checks.js';
import { release } from './duplicates.js';
import { limitError } from './limit.js';
import { sortJobs } from './order.js';
import { noProgress, offer, type Progress } from './progress.js';
import { traceEntry } from './record.js';
import { save } from './save.js';
import type { Ticket } from './ticket.js';
import type { SettlementJob, SettlementOptions, SettlementResolver, SettlementResult } from './types.js';

/**
 * Runs the seeds as wave 0, then whatever they enqueue as wave 1, and so on until a wave is empty or a job pauses.
 * Within a wave, jobs run by priority, then kind, then key, then the order of enqueueing. What a step nests runs
 * straight after it.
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
  const progress = noProgress<Job>(trace);
  for (let index = 0; index < seeds.length; index++) offer(progress, seeds[index]!, false);
  return settle(state, resolve, maxSteps, progress);
}

/**
 * The loop, from the start or from a pause. Rare work is left to other functions, because V8 inlines the resolver and
 * what it calls only while their bytecode is short.
 */
export function settle<State, Job extends SettlementJob>(
  state: State,
  resolve: SettlementResolver<State, Job>,
  maxSteps: number,
  progress: Progress<Job>,
): SettlementResult<State, Job> {
  const enqueue = (job: Job): boolean => offer(progress, job, false);
  const nest = (job: Job): boolean => offer(progress, job, true);

  const defer = (job: Job): void => {
    const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
    checkJob(kind, key, priority, policy, progress.phase);
    progress.phase = Phase.HandedOver;
    progress.deferred.push(job);
    if (typeof progress.tracing === 'string') (progress.trace![progress.steps]!.deferred ??= []).push(job);
  };

  // The ticket is a token that no other step, and no other cascade, can return by accident.
  const pause = (): unknown => {
    const { phase, running } = progress;
    if (phase === Phase.HandedOver || phase === Phase.Ended) throw outOfPlace(running!, phase);
    progress.phase = Phase.Pausing;
    return running;
  };

  try {
    for (; progress.thisWave !== undefined || progress.nextWave !== undefined; progress.waves++) {
      if (progress.thisWave === undefined) {
        progress.thisWave = sortJobs(progress.nextWave!, undefined);
        progress.nextWave = undefined;
      }
      for (; progress.thisWave !== undefined; progress.steps++) {
        const { steps: step, waves: wave, thisWave: ticket } = progress;
        if (step >= maxSteps) throw limitError(maxSteps, ticket, progress.trace ?? []);
        start(progress, ticket);
        const returned: unknown = resolve(ticket.job, { state, step, wave, enqueue, nest, defer, pause });
        if (returned !== undefined) refusePromise(returned, ticket);
        if (progress.phase === Phase.Pausing) {
          if (returned !== ticket) throw outOfPlace(ticket, progress.phase);
          progress.trace?.pop();
          return { state, steps: step, waves: wave, trace: progress.trace ?? [], deferred: [], paused: save(progress) };
        }
        if (progress.nested !== undefined) {
          progress.thisWave = sortJobs(progress.nested, progress.thisWave);
          progress.nested = undefined;
          progress.format = 2;
        }
      }
    }
  } finally {
    progress.phase = Phase.Ended;
  }
  const { steps, waves, trace = [], deferred } = progress;
  return { state, steps, waves, trace, deferred };
}

/** Takes the first ticket off its wave, and makes it the running step. */
function start<Job extends SettlementJob>(progress: Progress<Job>, ticket: Ticket<Job>): void {
  progress.thisWave = ticket.next;
  // A cause lives as long as its effects, and must not keep the rest of its wave alive.
  ticket.next = undefined;
  ticket.step = progress.steps;
  const { claim } = ticket;
  if (claim !== undefined) {
    if (claim.policy === 'once') claim.step = ticket.step;
    // Released before the job runs, not after: a job that dirties its own cell must be able to enqueue itself.
    else release(progress.claims!, claim);
  }
  if (progress.tracing !== false) {
    const entry = traceEntry(ticket, progress.waves);
    // Many turns have one step, and an array made around its entry costs far less than a push onto an empty one.
    if (progress.trace === undefined) progress.trace = [entry];
    else progress.trace.push(entry);
  }
  progress.running = ticket;
  progress.phase = Phase.Fresh;
}
