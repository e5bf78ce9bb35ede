import { auditTrace, explainStep, type SettlementJob, type SettlementTraceEntry, type TraceFinding } from 'quiesce';
import { layOut, type JobNode, type Layout } from './layout.js';
import type { Report } from './report.js';

/** Distinct hues for kinds of job. Amber and red are left for causes and cycles. */
const HUES = [250, 160, 310, 205, 125, 345, 280, 185];

/** A report being looked at: what is known about each job, and which one is selected. */
export class Inspector {
  readonly findings: TraceFinding[];
  readonly layout: Layout;
  readonly flaggedSteps: Set<number>;
  readonly hues = new Map<string, number>();
  readonly #cycle: Set<string>;

  /** How many jobs have run at the moment shown, the last of them being selected; `undefined` once settled. */
  cursor: number | undefined;
  /** The selected job's causes, from its seed down to itself. */
  chain: SettlementTraceEntry[] = [];
  chainSteps = new Set<number>();

  /** Throws if the trace is malformed. */
  constructor(readonly report: Report) {
    this.findings = auditTrace(report.trace);
    this.layout = layOut(report.trace);
    this.flaggedSteps = new Set(this.findings.flatMap(({ steps }) => steps));
    this.#cycle = new Set(report.limit?.cycle.map(identityOf));
    for (const { job } of report.trace) {
      if (!this.hues.has(job.kind)) this.hues.set(job.kind, HUES[this.hues.size % HUES.length]!);
    }
  }

  get selected(): JobNode | undefined {
    return this.cursor === undefined ? undefined : this.layout.nodes[this.cursor - 1];
  }

  /** The cursor on a scale from 0, before any job, to one past the last job. */
  get moment(): number {
    return this.cursor ?? this.layout.nodes.length + 1;
  }

  isInCycle(job: SettlementJob): boolean {
    return this.#cycle.has(identityOf(job));
  }

  seek(moment: number): void {
    this.cursor = moment > this.layout.nodes.length ? undefined : Math.max(0, moment);
    this.chain = this.selected ? explainStep(this.report.trace, this.selected.entry.step) : [];
    this.chainSteps = new Set(this.chain.map(({ step }) => step));
  }

  /** Going on from the end starts again, so one key steps through a turn that was just played. */
  forward(): void {
    this.seek(this.cursor === undefined ? 0 : this.cursor + 1);
  }

  back(): void {
    this.seek(this.moment - 1);
  }

  select(step: number): void {
    this.seek(this.layout.byStep.get(step)!.position + 1);
  }
}

function identityOf({ kind, key }: SettlementJob): string {
  return JSON.stringify([kind, key]);
}
