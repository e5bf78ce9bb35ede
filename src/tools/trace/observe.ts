import { describeValue } from '../../base/describe.js';
import { assertFunction, dismissPromise } from '../../base/guards.js';
import { describeJob } from '../../settlement/describe.js';
import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { checkTrace, NONE } from './structure.js';

/**
 * The part of a trace that one seat may see. `observe` returns the job, a censored copy, or `undefined` to hide it.
 * Steps and waves are numbered again without gaps, and a job's cause is its nearest shown ancestor, so a hidden job
 * that has no shown effect leaves no sign. Rejected and deferred jobs are left out.
 *
 * @example
 * const seen = observeTrace(trace, (job) => (lit.has(job.key) ? job : undefined));
 */
export function observeTrace<Job extends SettlementJob, Shown extends SettlementJob = Job>(
  trace: readonly SettlementTraceEntry<Job>[],
  observe: (job: Job, entry: SettlementTraceEntry<Job>) => Shown | undefined,
): SettlementTraceEntry<Shown>[] {
  const causes = checkTrace(trace);
  assertFunction(observe, 'observe');
  const shown: SettlementTraceEntry<Shown>[] = [];
  /** By position, the new step that stands for an entry: its own, or if it is hidden, that of its cause. */
  const standIns = new Array<number>(causes.length);
  let wave = -1;
  let originalWave = -1;
  for (let position = 0; position < causes.length; position++) {
    const entry = trace[position]!;
    const cause = causes[position]!;
    const parentStep = cause === NONE ? NONE : standIns[cause]!;
    const job = observe(entry.job, entry);
    const step = shown.length;
    standIns[position] = job === undefined ? parentStep : step;
    if (job === undefined) continue;
    checkShown(job, entry);
    if (entry.wave !== originalWave) wave++;
    originalWave = entry.wave;
    shown.push(parentStep === NONE ? { step, wave, job } : { step, wave, job, parentStep });
  }
  return shown;
}

function checkShown(shown: Partial<SettlementJob> | null, { step, job }: SettlementTraceEntry): void {
  if (typeof shown?.kind === 'string' && typeof shown.key === 'string') return;
  dismissPromise(shown);
  throw new TypeError(
    'observe must return undefined, or a job with a string kind and key, ' +
      `but gave ${describeValue(shown)} for #${step} ${describeJob(job)}`,
  );
}
