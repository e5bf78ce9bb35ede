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

  constructor(
    /** The limit, which is also how many jobs ran. */
    readonly maxSteps: number,
    /** The job that would have run next. */
    readonly nextJob: Job,
    /** The jobs that ran. Empty with `trace: false`. */
    readonly trace: SettlementTraceEntry<Job>[] = [],
    /** One round of a possible loop among the causes of `nextJob`, earliest first. Empty if none was found. */
    readonly cycle: Job[] = [],
    diagnosis = '',
  ) {
    super(`settlement exceeded its ${maxSteps}-step limit${diagnosis}`);
  }

  /** What `JSON.stringify` saves. */
  toJSON(): Pick<this, 'name' | 'message' | 'maxSteps' | 'nextJob' | 'trace' | 'cycle'> {
    const { name, message, maxSteps, nextJob, trace, cycle } = this;
    return { name, message, maxSteps, nextJob, trace, cycle };
  }
}

/** Looks for a loop among the causes of the job that did not fit: by identity, and failing that by kind. */
export function limitError<Job extends SettlementJob>(
  maxSteps: number,
  next: Ticket<Job>,
  trace: SettlementTraceEntry<Job>[],
): SettlementLimitError<Job> {
  // The length marks where the kind ends, so that no two identities share a name.
  const exact = findLoop(next, ({ kind, key }) => `${kind.length}:${kind}${key}`);
  const loop = exact ?? findLoop(next, ({ kind }) => kind);
  let advice = 'no loop was found, so try a higher maxSteps';
  if (trace.length === 0) advice = 'turn trace on to look for a loop';
  if (loop) {
    const byKind = exact ? '' : ' by kind (the keys differ)';
    advice = `possible loop${byKind}: ${describeLoop(loop)}; if the chain does end, raise maxSteps`;
  }
  const cycle = loop?.slice(0, -1).map(({ job }) => job);
  return new SettlementLimitError(maxSteps, next.job, trace, cycle, ` before ${describeJob(next)}; ${advice}`);
}

/** Walks back until a name repeats, and returns the jobs from the earlier bearer to the later, both included. */
function findLoop<Job>(last: Ticket<Job>, nameOf: (ticket: Ticket) => string): Ticket<Job>[] | undefined {
  const walked: Ticket<Job>[] = [];
  const places = new Map<string, number>();
  for (let ticket: Ticket<Job> | undefined = last; ticket; ticket = ticket.cause) {
    const name = nameOf(ticket);
    const later = places.get(name);
    places.set(name, walked.length);
    walked.push(ticket);
    if (later !== undefined) return walked.slice(later).reverse();
  }
  return undefined;
}

function describeLoop(loop: readonly Ticket[]): string {
  const names = loop.slice(0, Math.min(MAX_NAMED, loop.length - 1)).map(describeJob);
  const unnamed = loop.length - 1 - names.length;
  if (unnamed > 0) names.push(`(${unnamed} more)`);
  return [...names, describeJob(loop.at(-1)!)].join(' -> ');
}
