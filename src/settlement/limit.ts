import { BrandedError } from '../base/brand.js';
import { describeJob } from './describe.js';
import type { Ticket } from './ticket.js';
import type { SettlementJob, SettlementTraceEntry } from './types.js';

/** The most jobs of a loop that a message names. */
const MAX_NAMED = 6;

/** A cascade needed more than `maxSteps` steps. Nothing is rolled back. `JSON.stringify` keeps all but the stack. */
export class SettlementLimitError<Job extends SettlementJob = SettlementJob> extends BrandedError {
  static override readonly brand = 'quiesce.SettlementLimitError';
  override readonly name = 'SettlementLimitError';

  /** The limit. */
  declare readonly maxSteps: number;
  /** The job that would have run next. */
  declare readonly nextJob: Job;
  /** The step that handed over `nextJob`, for `explainStep`. Undefined for a seed, and with `trace: false`. */
  declare readonly parentStep: number | undefined;
  /** The jobs that ran. Empty with `trace: false`. */
  declare readonly trace: SettlementTraceEntry<Job>[];
  /** One round of a possible loop among the causes of `nextJob`, earliest first. Empty if none was found. */
  declare readonly cycle: Job[];

  constructor(
    maxSteps: number,
    nextJob: Job,
    trace: SettlementTraceEntry<Job>[] = [],
    cycle: Job[] = [],
    diagnosis = '',
    parentStep?: number,
  ) {
    super(`settlement exceeded its ${maxSteps}-step limit${diagnosis}`);
    Object.assign(this, { maxSteps, nextJob, parentStep, trace, cycle });
  }

  /** What `JSON.stringify` saves. */
  toJSON(): Pick<this, 'name' | 'message' | 'maxSteps' | 'nextJob' | 'parentStep' | 'trace' | 'cycle'> {
    return { ...this, message: this.message };
  }
}

/** Looks for a loop among the causes of the job that did not fit: by identity, and failing that by kind. */
export function limitError<Job extends SettlementJob>(
  maxSteps: number,
  next: Ticket<Job>,
  trace: SettlementTraceEntry<Job>[],
): SettlementLimitError<Job> {
  // The length marks where the kind ends, so that no two identities share a name.
  const exact = findLoop(next, (ticket) => ticket.kind.length + ':' + ticket.kind + ticket.key);
  const loop = exact ?? findLoop(next, (ticket) => ticket.kind);
  const byKind = exact ? '' : ' by kind (the keys differ)';
  const advice = loop
    ? `possible loop${byKind}: ${describeLoop(loop)}; if the chain does end, raise maxSteps`
    : trace.length > 0
      ? 'no loop was found, so try a higher maxSteps'
      : 'turn trace on to look for a loop';
  const cycle = loop?.slice(0, -1).map((ticket) => ticket.job);
  return new SettlementLimitError(
    maxSteps,
    next.job,
    trace,
    cycle,
    ` before ${describeJob(next)}; ${advice}`,
    next.cause?.step,
  );
}

/** Walks back until a name repeats, and returns the jobs from the earlier bearer to the later, both included. */
function findLoop<Job>(last: Ticket<Job>, nameOf: (ticket: Ticket) => string): Ticket<Job>[] | undefined {
  const walked: Ticket<Job>[] = [];
  const places = new Map<string, number>();
  for (let ticket: Ticket<Job> | undefined = last; ticket; ticket = ticket.cause) {
    const name = nameOf(ticket);
    const later = places.get(name);
    places.set(name, walked.push(ticket) - 1);
    if (later !== undefined) return walked.slice(later).reverse();
  }
  return undefined;
}

function describeLoop(loop: readonly Ticket[]): string {
  const names = loop.map(describeJob);
  const unnamed = loop.length - 1 - MAX_NAMED;
  if (unnamed > 0) names.splice(MAX_NAMED, unnamed, `(${unnamed} more)`);
  return names.join(' -> ');
}
