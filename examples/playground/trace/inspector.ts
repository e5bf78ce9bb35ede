import { auditTrace, type SettlementJob, type TraceFinding } from 'quiesce';
import { Captions } from './captions.js';
import { Causes, chainTo, type Known, type Ran } from './causes.js';
import { Folds } from './folds.js';
import type { Report } from './report.js';
import { Search } from './search.js';

/** A report being looked at: what is known about each job, and which one is selected. */
export class Inspector {
  readonly findings: TraceFinding[];
  readonly flaggedSteps: Set<number>;
  readonly causes: Causes;
  readonly captions: Captions;
  readonly search: Search;
  readonly folds = new Folds();
  readonly #loop: Set<string>;

  selected: Known | undefined;
  /** How many jobs have run at the moment shown; `undefined` at the end of the turn. */
  cursor: number | undefined;
  /** The jobs that ran on the way to the selected one, from its seed. It is the last of them, if it ran. */
  chain: Ran[] = [];
  lit = new Set<Ran>();
  /** What the graph should scroll to. It is a new object each time, so that asking again scrolls again. */
  target: { node: Ran | undefined };

  /** Throws if the trace is malformed. */
  constructor(readonly report: Report) {
    this.findings = auditTrace(report.trace);
    this.flaggedSteps = new Set(this.findings.flatMap(({ steps }) => steps));
    this.causes = new Causes(report);
    this.captions = new Captions(this.causes);
    this.search = new Search(this.causes, (found) => this.select(found));
    this.#loop = new Set(report.limit?.cycle.map((job) => this.#nameInLoop(job)));
    const { next, ran } = this.causes;
    this.target = { node: next && (next.cause ?? ran.at(-1)) };
  }

  /** The cursor on a scale from 0, before any job, to one past the last job. */
  get moment(): number {
    return this.cursor ?? this.causes.ran.length + 1;
  }

  isInLoop(job: SettlementJob): boolean {
    return this.#loop.has(this.#nameInLoop(job));
  }

  /** A job that did not run is shown at the moment when it was handed over. */
  select(known: Known | undefined): void {
    const node = known?.fate === 'ran' ? known : known?.cause;
    this.selected = known;
    this.cursor = node && node.position + 1;
    this.chain = chainTo(node);
    this.lit = new Set(this.chain);
    if (node) this.target = { node };
  }

  selectStep(step: number): void {
    this.select(this.causes.byStep.get(step));
  }

  seek(moment: number): void {
    const { ran } = this.causes;
    this.select(ran[moment - 1]);
    if (moment <= 0) this.cursor = 0;
    this.target = { node: ran[Math.max(0, moment - 1)] ?? ran.at(-1) };
  }

  /** Going on from the end starts again, so one key steps through a turn that was just played. */
  forward(): void {
    this.seek(this.cursor === undefined ? 0 : this.cursor + 1);
  }

  back(): void {
    this.seek(this.moment - 1);
  }

  #nameInLoop({ kind, key }: SettlementJob): string {
    return this.report.limit?.byKind ? kind : JSON.stringify([kind, key]);
  }
}
