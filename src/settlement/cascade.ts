import { checkCall, checkJob, missingJob, outOfPlace, Phase, refusePromise } from './checks.js';
import { Holder, type Lock, lockOf, type Locks, noLocks } from './duplicates.js';
import { limitError } from './limit.js';
import { sortJobs } from './order.js';
import { checkSavable, recordDuplicate, saveSpent, saveWave, traceEntry } from './record.js';
import { Ticket, Waiting } from './ticket.js';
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
  return settle(state, seeds, resolve, maxSteps, { tracing: trace });
}

/** How far a cascade has got. A new one has only `tracing`: most are tiny, so nothing is made before it is needed. */
export interface Progress<Job extends SettlementJob> {
  tracing: PausedSettlement['tracing'];
  format?: PausedSettlement['format'];
  step?: number;
  wave?: number;
  trace?: SettlementTraceEntry<Job>[];
  deferred?: Job[];
  locks?: Locks;
  /** The rest of the running wave, in the order it will run. */
  thisWave?: Ticket<Job>;
  /** In the order of enqueueing. */
  nextWave?: Ticket<Job> | undefined;
  lastOfNextWave?: Ticket<Job> | undefined;
}

/** The loop, from the start or from a pause. */
export function settle<State, Job extends SettlementJob>(
  state: State,
  seeds: readonly Job[],
  resolve: SettlementResolver<State, Job>,
  maxSteps: number,
  progress: Progress<Job>,
): SettlementResult<State, Job> {
  let { format = 1, step = 0, wave = 0, thisWave } = progress;
  /* eslint-disable no-var -- A closure checks a `let` at each use, and V8 inlines `enqueue` only while it is short. */
  var { tracing, trace, deferred = [], locks, nextWave, lastOfNextWave } = progress;
  var running: Ticket<Job> | undefined;
  var phase = Phase.Fresh;
  /** What the running step has nested, in the order given. */
  var nested: Ticket<Job> | undefined;
  var lastNested: Ticket<Job> | undefined;
  /* eslint-enable no-var */

  // `nesting` is compared with `true`, because `jobs.forEach(enqueue)` passes an index there.
  const enqueue = (job: Job, nesting?: unknown): boolean => {
    const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
    checkJob(kind, key, priority, policy, phase);
    phase = Phase.HandedOver;
    let lock: Lock | undefined;
    if (policy !== 'repeat') {
      lock = lockOf((locks ??= noLocks()), kind, key, policy);
      if (lock.step >= Holder.Waiting) {
        if (typeof tracing === 'string') recordDuplicate(trace, lock, job, running);
        return false;
      }
      lock.step = Holder.Waiting;
    }
    const ticket = new Ticket(job, kind, key, priority, lock, tracing === false ? undefined : running);
    if (nesting === true) {
      ticket.step = Waiting.Nested;
      if (nested === undefined) nested = ticket;
      else lastNested!.next = ticket;
      lastNested = ticket;
    } else {
      if (nextWave === undefined) nextWave = ticket;
      else lastOfNextWave!.next = ticket;
      lastOfNextWave = ticket;
    }
    return true;
  };

  const nest = (job: Job): boolean => enqueue(job, true);

  const defer = (job: Job): void => {
    const { kind, key, priority = 0, policy = 'repeat' } = job ?? missingJob(job);
    checkJob(kind, key, priority, policy, phase);
    phase = Phase.HandedOver;
    deferred.push(job);
    if (typeof tracing === 'string') (trace![running!.step]!.deferred ??= []).push(job);
  };

  // The ticket is a token that no other step, and no other cascade, can return by accident.
  const pause = (): unknown => {
    if (phase === Phase.HandedOver || phase === Phase.Ended) throw outOfPlace(running!, phase);
    phase = Phase.Pausing;
    return running;
  };

  try {
    for (let index = 0; index < seeds.length; index++) enqueue(seeds[index]!);
    for (; thisWave !== undefined || nextWave !== undefined; wave++) {
      if (thisWave === undefined) {
        thisWave = sortJobs(nextWave!, undefined);
        nextWave = undefined;
      }
      for (; thisWave !== undefined; step++) {
        const ticket: Ticket<Job> = thisWave;
        if (step >= maxSteps) throw limitError(maxSteps, ticket, nextWave, trace ?? []);
        thisWave = ticket.next;
        // A cause lives as long as its effects, and must not keep the rest of its wave alive.
        ticket.next = undefined;
        ticket.step = step;
        const { lock } = ticket;
        // Released before the job runs, not after: a job that dirties its own cell must be able to enqueue itself.
        if (lock !== undefined) lock.step = lock.policy === 'once' ? step : Holder.Gone;
        if (tracing !== false) {
          const entry = traceEntry(ticket, wave);
          // Many turns have one step, and an array made around its entry costs far less than a push onto an empty one.
          if (trace === undefined) trace = [entry];
          else trace.push(entry);
        }
        running = ticket;
        phase = Phase.Fresh;
        const returned: unknown = resolve(ticket.job, { state, step, wave, enqueue, nest, defer, pause });
        if (returned !== undefined) refusePromise(returned, ticket);
        if (nested !== undefined) {
          thisWave = sortJobs(nested, thisWave);
          nested = undefined;
          format = 2;
        }
        if ((phase as Phase) !== Phase.Pausing) continue;

        if (returned !== ticket) throw outOfPlace(ticket, phase);
        trace?.pop();
        const paused: PausedSettlement<Job> = {
          format,
          ...saveWave(ticket)[0]!,
          steps: step,
          waves: wave,
          tracing,
          trace: trace?.slice() ?? [],
          deferred,
          thisWave: saveWave(thisWave),
          nextWave: saveWave(nextWave),
          once: saveSpent(locks, step),
        };
        checkSavable(paused);
        return { state, steps: step, waves: wave, trace: trace ?? [], deferred: [], paused };
      }
    }
  } finally {
    phase = Phase.Ended;
  }
  return { state, steps: step, waves: wave, trace: trace ?? [], deferred };
}
