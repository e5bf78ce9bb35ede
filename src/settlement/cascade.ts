import { describeJob, describeValue } from './describe.js';
import { Duplicates } from './duplicates.js';
import { limitError } from './limit.js';
import { sortWave } from './order.js';
import { readJob, type Ticket } from './ticket.js';
import type {
  SettlementJob,
  SettlementOptions,
  SettlementResolver,
  SettlementResult,
  SettlementTraceEntry,
} from './types.js';

/** Runs the seeds, then whatever they enqueue, wave by wave until a wave is empty. */
export function runSettlementCascade<State, Job extends SettlementJob = SettlementJob>(
  state: State,
  seeds: readonly Job[],
  resolve: SettlementResolver<State, Job>,
  options: SettlementOptions,
): SettlementResult<State, Job> {
  const maxSteps = options?.maxSteps;
  if (!Number.isSafeInteger(maxSteps) || maxSteps < 1) {
    throw new RangeError(`settlement maxSteps must be a positive safe integer, but is ${describeValue(maxSteps)}`);
  }
  const tracing = options.trace !== false;
  const trace: SettlementTraceEntry<Job>[] = [];
  const deferred: Job[] = [];
  const duplicates = new Duplicates();
  let waiting: Ticket<Job>[] = [];
  let cause: Ticket<Job> | undefined;
  let ended = false;
  const read = (job: Job): Ticket<Job> => {
    const ticket = readJob(job, cause);
    if (ended) throw new Error(`job ${describeJob(ticket)} came after its settlement had ended`);
    return ticket;
  };
  const enqueue = (job: Job): boolean => {
    const ticket = read(job);
    if (!duplicates.claim(ticket)) return false;
    waiting.push(ticket);
    return true;
  };
  const defer = (job: Job): void => void deferred.push(read(job).job);

  let step = 0;
  let wave = 0;
  try {
    for (const seed of seeds) enqueue(seed);
    for (; waiting.length > 0; wave++) {
      const running = sortWave(waiting);
      waiting = [];
      for (const ticket of running) {
        if (step === maxSteps) throw limitError(maxSteps, ticket, trace);
        const { job } = ticket;
        duplicates.release(ticket);
        ticket.step = step;
        if (tracing) {
          trace.push(ticket.cause ? { step, wave, job, parentStep: ticket.cause.step } : { step, wave, job });
          cause = ticket;
        }
        const returned: unknown = resolve(job, { state, step, wave, enqueue, defer });
        if (returned instanceof Promise)
          throw new TypeError(`the resolver returned a promise for job ${describeJob(ticket)}`);
        step++;
      }
    }
  } finally {
    ended = true;
  }
  return { state, steps: step, waves: wave, trace, deferred };
}
