/** The audit of a report, with each finding tied to the jobs that it is about. */
import { auditTrace, type TraceFinding } from 'quiesce';
import type { Known, Unrun } from './causes.js';
import type { Report } from './report.js';

export class Findings {
  readonly all: TraceFinding[];
  readonly #byStep = new Map<number, TraceFinding[]>();

  /** Throws if the trace or the pause is malformed. */
  constructor({ trace, pause }: Report) {
    this.all = auditTrace(pause?.saved.tracing ? pause.saved : trace);
    for (const finding of this.all) {
      for (const step of finding.steps) this.#byStep.set(step, [...(this.#byStep.get(step) ?? []), finding]);
    }
  }

  about(known: Known): TraceFinding[] {
    if (known.fate === 'ran') return this.#byStep.get(known.step) ?? [];
    return known.original ? auditAlone(known.original, [known]) : auditAlone(known, known.duplicates);
  }
}

/** A finding points at steps, and names one lost duplicate of many. So a job that has no step is audited by itself. */
function auditAlone(original: Known, rejected: readonly Unrun[]): TraceFinding[] {
  const duplicates = rejected.map(({ job, cause }) => (cause ? { job, parentStep: cause.step } : { job }));
  const audit = (step: number): TraceFinding[] => auditTrace([{ step, wave: 0, job: original.job, duplicates }]);
  if (original.fate === 'ran') return audit(original.step);
  return audit(0).map(({ code, message }) => ({
    code,
    message: message.replace('ran as #0', 'is waiting'),
    steps: [],
  }));
}
