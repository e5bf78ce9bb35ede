import { BrandedError } from '../base/brand.js';
import { describeJob } from './describe.js';
import { listTickets, type Ticket } from './ticket.js';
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
  /** One round of a possible loop that led to a waiting job, earliest first. Empty if none was found. */
  declare readonly cycle: Job[];
  /** The step of each job of `cycle`, in the loop's latest round. Each caused the next. */
  declare readonly cycleSteps: number[];
  /** Whether only the kinds of `cycle` came round again, with other keys. */
  declare readonly cycleByKind: boolean;

  constructor(
    maxSteps: number,
    nextJob: Job,
    trace: SettlementTraceEntry<Job>[] = [],
    cycle: Job[] = [],
    diagnosis = '',
    parentStep?: number,
    cycleSteps: number[] = [],
    cycleByKind = false,
  ) {
    super(`settlement exceeded its ${maxSteps}-step limit${diagnosis}`);
    Object.assign(this, { maxSteps, nextJob, parentStep, trace, cycle, cycleSteps, cycleByKind });
  }

  /** What `JSON.stringify` saves. */
  toJSON(): Pick<
    this,
    'name' | 'message' | 'maxSteps' | 'nextJob' | 'parentStep' | 'trace' | 'cycle' | 'cycleSteps' | 'cycleByKind'
  > {
    return { ...this, message: this.message };
  }
}

/** An endless loop always has a job waiting, so it is sought among the causes of those: by identity, then by kind. */
export function limitError<Job extends SettlementJob>(
  maxSteps: number,
  next: Ticket<Job>,
  nextWave: Ticket<Job> | undefined,
  trace: SettlementTraceEntry<Job>[],
): SettlementLimitError<Job> {
  const waiting = [next, nextWave].flatMap(listTickets);
  // The length marks where the kind ends, so that no two identities share a name.
  const exact = findLoop(waiting, (ticket) => ticket.kind.length + ':' + ticket.kind + ticket.key);
  const loop = exact ?? findLoop(waiting, (ticket) => ticket.kind);
  const byKind = exact ? '' : ' by kind (the keys differ)';
  const advice = loop
    ? `possible loop${byKind}: ${describeLoop(loop)}; if the chain does end, raise maxSteps`
    : trace.length > 0
      ? 'no loop was found, so try a higher maxSteps'
      : 'turn trace on to look for a loop';
  const round = loop?.slice(0, -1);
  return new SettlementLimitError(
    maxSteps,
    next.job,
    trace,
    round?.map((ticket) => ticket.job),
    ` before ${describeJob(next)}; ${advice}`,
    next.cause?.step,
    round?.map((ticket) => ticket.step),
    loop !== exact,
  );
}

/** The latest job to bear the name of one of its own causes, and the chain to it from that cause, both included. */
function findLoop<Job>(waiting: Ticket<Job>[], nameOf: (ticket: Ticket) => string): Ticket<Job>[] | undefined {
  // Chains share their beginnings, so they are joined in a tree, and that is walked once.
  const effects = new Map<Ticket | undefined, Ticket<Job>[]>();
  for (let ticket of waiting as (Ticket<Job> | undefined)[]) {
    while (ticket && !effects.get(ticket.cause)?.push(ticket)) {
      effects.set(ticket.cause, [ticket]);
      ticket = ticket.cause;
    }
  }
  // Not a Set: V8 slows down at each deletion of the same name from a large one.
  const isAbove = new Map<string, boolean>();
  /** Jobs to visit. Under a job's effects lies its name, to be forgotten after them. */
  const stack: (Ticket<Job> | string)[] = effects.get(undefined)!;
  let last: Ticket<Job> | undefined;
  for (let top; (top = stack.pop()) !== undefined;) {
    if (typeof top === 'string') isAbove.set(top, false);
    else {
      const name = nameOf(top);
      if (!isAbove.get(name)) stack.push(name);
      else if (!last || top.cause!.step > last.cause!.step) last = top;
      isAbove.set(name, true);
      for (const effect of effects.get(top) ?? []) stack.push(effect);
    }
  }
  if (!last) return undefined;
  const loop = [last];
  do loop.push((last = last.cause!));
  while (nameOf(last) !== nameOf(loop[0]!));
  return loop.reverse();
}

function describeLoop(loop: readonly Ticket[]): string {
  const names = loop.map(describeJob);
  const unnamed = loop.length - 1 - MAX_NAMED;
  if (unnamed > 0) names.splice(MAX_NAMED, unnamed, `(${unnamed} more)`);
  return names.join(' -> ');
}
