/** Every job that a report mentions, joined to its cause and its effects. */
import type { SettlementJob, SettlementTraceEntry } from 'quiesce';
import type { Queued, Report } from './report.js';

interface Mentioned {
  job: SettlementJob;
  cause: Ran | undefined;
  /** How many of its causes are in its own wave: 0 unless it is known to be nested. */
  depth: number;
  /** The jobs that were rejected because of this one. */
  duplicates: Unrun[];
}

/** A job that ran. The graph has a column for each wave, and within it a row for each job in the order they ran. */
export interface Ran extends Mentioned {
  fate: 'ran';
  step: number;
  wave: number;
  /** Its index in the trace. */
  position: number;
  column: number;
  row: number;
  /** The jobs that it enqueued or nested, and that ran. */
  effects: Ran[];
  /** The jobs that it handed over, and that did not. */
  unrun: Unrun[];
}

export interface Unrun extends Mentioned {
  fate: 'rejected' | 'deferred' | 'over the limit' | 'paused' | 'waiting';
  /** The step that handed it over, as the file records it. The file may still leave that step out. */
  parentStep: number | undefined;
  /** Without a `parentStep` it is a seed, unless the file does not record where such a job came from. */
  isSeed: boolean;
  /** The wave that it waits in, at a pause. */
  wave: number | undefined;
  /** The job that it was rejected because of. */
  original?: Known;
}

export type Known = Ran | Unrun;

export class Causes {
  readonly ran: Ran[] = [];
  readonly unrun: Unrun[] = [];
  readonly columns: Ran[][] = [];
  readonly byStep = new Map<number, Ran>();
  /** The jobs of a pause, by the step that each will have. */
  readonly byFutureStep = new Map<number, Unrun>();
  /** The height of the highest column. */
  rows = 0;
  /** The depth of the most deeply nested job that ran. */
  depth = 0;
  /** The job at which the cascade stopped, if it did not settle. */
  readonly next: Unrun | undefined;
  readonly waiting: Unrun[];
  readonly deferred: Unrun[];
  readonly #isTraced: boolean;

  constructor({ trace, steps, deferred, limit, pause }: Report) {
    this.#isTraced = trace.length > 0 || steps === 0;
    for (const entry of trace) this.#addRan(entry);
    // Only now, since a job may be enqueued again by a later step.
    for (const entry of trace) this.#addDuplicates(this.byStep.get(entry.step)!, entry);
    // A full trace also tells which step deferred each job.
    const traced = trace.flatMap(({ step, deferred = [] }) => deferred.map((job) => ({ job, parentStep: step })));
    const putOff = traced.length > 0 ? traced : deferred.map((job) => ({ job }));
    this.deferred = putOff.map((each) => this.#addUnrun('deferred', each));
    this.next = limit ? this.#addUnrun('over the limit', limit.next) : pause && this.#addUnrun('paused', pause.next);
    this.waiting = pause?.waiting.map((each) => this.#addUnrun('waiting', each)) ?? [];
  }

  #addRan({ step, wave, job, parentStep }: SettlementTraceEntry): void {
    if (wave !== this.ran.at(-1)?.wave) this.columns.push([]);
    const column = this.columns.at(-1)!;
    const cause = this.#stepOf(parentStep);
    const node: Ran = {
      fate: 'ran',
      job,
      cause,
      depth: depthOf(cause, wave),
      step,
      wave,
      position: this.ran.length,
      column: this.columns.length - 1,
      row: column.length,
      effects: [],
      unrun: [],
      duplicates: [],
    };
    cause?.effects.push(node);
    this.ran.push(node);
    this.byStep.set(step, node);
    this.rows = Math.max(this.rows, column.push(node));
    this.depth = Math.max(this.depth, node.depth);
  }

  #addUnrun(fate: Unrun['fate'], queued: Queued): Unrun {
    const { job, parentStep, step, wave } = queued;
    const cause = this.#stepOf(parentStep);
    const isSeed = parentStep === undefined && fate !== 'deferred' && this.#isTraced;
    const unrun = { fate, job, cause, parentStep, isSeed, wave, depth: depthOf(cause, wave), duplicates: [] };
    if (step !== undefined) this.byFutureStep.set(step, unrun);
    cause?.unrun.push(unrun);
    this.unrun.push(unrun);
    this.#addDuplicates(unrun, queued);
    return unrun;
  }

  #addDuplicates(original: Known, { duplicates = [] }: Queued): void {
    for (const { job, parentStep } of duplicates) {
      original.duplicates.push(Object.assign(this.#addUnrun('rejected', { job, parentStep }), { original }));
    }
  }

  #stepOf(step: number | undefined): Ran | undefined {
    return step === undefined ? undefined : this.byStep.get(step);
  }
}

/** A nested job has the wave of its cause. */
function depthOf(cause: Ran | undefined, wave: number | undefined): number {
  return cause && cause.wave === wave ? cause.depth + 1 : 0;
}

/** From a seed down to this job. */
export function chainTo(last: Ran | undefined): Ran[] {
  const chain: Ran[] = [];
  for (let node = last; node; node = node.cause) chain.push(node);
  return chain.reverse();
}
