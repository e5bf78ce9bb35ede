/** The audit of a report, with each finding tied to the jobs that it is about. */
import { auditTrace, type TraceFinding } from 'quiesce';
import type { Causes, Known, Unrun } from './causes.js';

export interface Finding extends Pick<TraceFinding, 'code' | 'message'> {
  /** Those that ran, and then those that wait. */
  jobs: Known[];
}

export class Findings {
  readonly all: Finding[];
  readonly #byJob = new Map<Known, Finding[]>();

  constructor(audit: readonly TraceFinding[], { byStep, byFutureStep }: Causes) {
    this.all = audit.map(({ code, message, steps, waiting = [] }) => ({
      code,
      message,
      jobs: [...steps.map((step) => byStep.get(step)!), ...waiting.map(({ step }) => byFutureStep.get(step)!)],
    }));
    for (const finding of this.all) {
      for (const job of finding.jobs) this.#byJob.set(job, [...(this.#byJob.get(job) ?? []), finding]);
    }
  }

  about(known: Known): Finding[] {
    return known.fate === 'rejected' ? auditRejected(known) : (this.#byJob.get(known) ?? []);
  }
}

/** The audit names one lost duplicate of many. So each is audited again, alone with the job that it lost to. */
function auditRejected({ job, parentStep, original }: Unrun): Finding[] {
  const duplicates = [parentStep === undefined ? { job } : { job, parentStep }];
  const audit = auditTrace([{ step: 0, wave: original!.wave!, job: original!.job, duplicates }]);
  return audit.map(({ code, message }) => ({ code, message, jobs: [original!] }));
}
