/**
 * The least that any kernel must do: call the same resolvers with the same contexts and write the same trace.
 * It is told the order in advance, so it sorts nothing, tracks no duplicates and checks no input.
 */
import * as quiesce from 'quiesce';
import type { SettlementJob, SettlementTraceEntry } from 'quiesce';
import type { Work } from '../harness/suite.js';
import type { Library, Workload } from './workload.js';

type Run = Library['runSettlementCascade'];

/** How one call went. */
interface Script {
  /** For each job in the order offered, the step at which it ran, or -1 if it was rejected. */
  stepOfOffer: number[];
  trace: SettlementTraceEntry[];
  waves: number;
}

function recorder(scripts: Script[]): Run {
  return (state, seeds, resolve, options) => {
    type Job = (typeof seeds)[number];
    const stepOfOffer: number[] = [];
    const numbered = (job: Job): SettlementJob & { job: Job; offer: number } => ({
      ...job,
      job,
      offer: stepOfOffer.push(-1) - 1,
    });
    const { trace, deferred, steps, waves } = quiesce.runSettlementCascade(
      state,
      seeds.map(numbered),
      ({ job, offer }, { step, wave, enqueue, defer }) => {
        stepOfOffer[offer] = step;
        resolve(job, {
          state,
          step,
          wave,
          enqueue: (next) => enqueue(numbered(next)),
          defer: (later) => defer({ ...later, job: later, offer: -1 }),
        });
      },
      options,
    );
    scripts.push({ stepOfOffer, trace, waves });
    return {
      state,
      steps,
      waves,
      trace: trace.map(({ step, wave, job }) => ({ step, wave, job: job.job })),
      deferred: deferred.map(({ job }) => job),
    };
  };
}

function player(scripts: readonly Script[]): Run {
  let calls = 0;
  return (state, seeds, resolve) => {
    type Job = (typeof seeds)[number];
    const { stepOfOffer, trace: told, waves } = scripts[calls++ % scripts.length]!;
    const jobs = new Array<Job>(told.length);
    const trace = new Array<SettlementTraceEntry<Job>>(told.length);
    const deferred: Job[] = [];
    let offers = 0;
    const enqueue = (job: Job): boolean => {
      const step = stepOfOffer[offers++]!;
      if (step >= 0) jobs[step] = job;
      return step >= 0;
    };
    const defer = (job: Job): void => void deferred.push(job);
    for (const seed of seeds) enqueue(seed);
    for (let step = 0; step < told.length; step++) {
      const { wave, parentStep } = told[step]!;
      const job = jobs[step]!;
      trace[step] = parentStep === undefined ? { step, wave, job } : { step, wave, job, parentStep };
      resolve(job, { state, step, wave, enqueue, defer });
    }
    return { state, steps: told.length, waves, trace, deferred };
  };
}

export function floor({ prepare }: Workload): Work {
  const scripts: Script[] = [];
  prepare({ ...quiesce, runSettlementCascade: recorder(scripts) })();
  return prepare({ ...quiesce, runSettlementCascade: player(scripts) });
}
