import { auditTrace, type SettlementJob } from 'quiesce';
import { Captions } from './captions.js';
import { Causes, chainTo, type Known, type Ran } from './causes.js';
import { Findings } from './findings.js';
import { Folds } from './folds.js';
import type { Report } from './report.js';
import { Search } from './search.js';

/** A report being looked at: what is known about each job, and which one is selected. */
export class Inspector {
  readonly findings: Findings;
  readonly causes: Causes;
  readonly captions: Captions;
  readonly search: Search;
  readonly folds = new Folds();
  /** The jobs of a possible loop: its last round, and the earlier ones that led to that. */
  readonly loop: Set<Ran>;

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
    // First, since it also checks the entries.
    const audit = auditTrace(report.pause?.saved.tracing ? report.pause.saved : report.trace);
    this.causes = new Causes(report);
    this.findings = new Findings(audit, this.causes);
    this.captions = new Captions(this.causes);
    this.search = new Search(this.causes, (found) => this.select(found));
    const { next, ran, byStep } = this.causes;
    const endOfLoop = report.limit?.cycleSteps.map((step) => byStep.get(step)).at(-1);
    this.target = { node: next && (endOfLoop ?? next.cause ?? ran.at(-1)) };
    this.loop = new Set(report.limit && loopAmong(chainTo(this.target.node), report.limit));
  }

  /** The cursor on a scale from 0, before any job, to one past the last job. */
  get moment(): number {
    return this.cursor ?? this.causes.ran.length + 1;
  }

  /** A job that was rejected or deferred is shown at the moment of that; one still to run, as the cascade stopped. */
  select(known: Known | undefined): void {
    const node = known?.fate === 'ran' ? known : known?.cause;
    this.selected = known;
    const isToRun = known && !['ran', 'rejected', 'deferred'].includes(known.fate);
    this.cursor = isToRun ? this.causes.ran.length : node && node.position + 1;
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

  /** Going on from the end starts again at the first job, so one key steps through a turn that was just played. */
  forward(): void {
    this.seek((this.cursor ?? 0) + 1);
  }

  back(): void {
    this.seek(this.moment - 1);
  }
}

function loopAmong(chain: readonly Ran[], { cycle, byKind }: NonNullable<Report['limit']>): Ran[] {
  const nameInLoop = ({ kind, key }: SettlementJob): string => (byKind ? kind : JSON.stringify([kind, key]));
  const names = new Set(cycle.map(nameInLoop));
  return chain.filter(({ job }) => names.has(nameInLoop(job)));
}
