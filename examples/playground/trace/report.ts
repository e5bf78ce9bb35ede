import { resumeSettlementCascade, type PausedSettlement, type SettlementJob, type SettlementTraceEntry } from 'quiesce';

/** A job that has not run, and the step that enqueued it, if there was one and it is known. */
export interface Queued {
  job: SettlementJob;
  parentStep?: number | undefined;
  /** At a pause: the step and the wave that it will run in, if nothing more is handed over. */
  step?: number | undefined;
  wave?: number | undefined;
  /** The jobs that were rejected because of this one. */
  duplicates?: readonly Queued[] | undefined;
}

/** What one cascade did: the part that results and limit errors have in common, and what each adds. */
export interface Report {
  trace: readonly SettlementTraceEntry[];
  /** How many jobs ran, which the trace does not tell if it was turned off. */
  steps: number;
  deferred: readonly SettlementJob[];
  /** A trace alone does not tell how its cascade ended. */
  isBare: boolean;
  /** Only a full trace lists rejected jobs, and one in which nothing was rejected or deferred looks like any other. */
  mayLackDuplicates: boolean;
  /** Present if the cascade hit its limit. In a loop by kind, the keys differ from round to round. */
  limit?: { next: Queued; cycle: readonly SettlementJob[]; cycleSteps: readonly number[]; byKind: boolean };
  /** Present if the cascade stopped to ask for something. `waiting` is in the order of running. */
  pause?: { next: Queued; waiting: readonly Queued[]; saved: PausedSettlement };
}

type Fields = Record<string, unknown>;

/** Takes a bare trace, a whole result, its `paused` alone or a limit error, live or from JSON. The trace tools check the entries. */
export function toReport(value: unknown): Report {
  const fields = Array.isArray(value) ? { trace: value } : fieldsOf(value);
  const { trace, nextJob, maxSteps, steps = maxSteps, turns, thisWave, paused = thisWave && fields } = fields;
  // A paused result holds its deferred jobs back, until the end.
  const { deferred = [], tracing } = paused ? fieldsOf(paused) : fields;
  if (!Array.isArray(trace)) {
    if (Array.isArray(turns)) throw new Error('it is a replay; use "Load replay" on the Play tab');
    throw new Error('it is neither a list of trace entries nor an object with such a list as "trace"');
  }
  return {
    trace: trace as SettlementTraceEntry[],
    steps: typeof steps === 'number' ? steps : trace.length,
    deferred: listOf(deferred, 'deferred', toJob),
    isBare: steps === undefined,
    mayLackDuplicates: tracing !== 'full' && !trace.map(fieldsOf).some((entry) => entry.duplicates ?? entry.deferred),
    ...(nextJob !== undefined && { limit: toLimit(fields) }),
    ...(paused ? { pause: toPause(paused as PausedSettlement) } : {}),
  };
}

function fieldsOf(value: unknown): Fields {
  return Object(value) as Fields;
}

function toLimit({
  nextJob,
  parentStep,
  cycle = [],
  cycleSteps = [],
  cycleByKind,
}: Fields): NonNullable<Report['limit']> {
  return {
    next: { job: toJob(nextJob, 'nextJob'), parentStep: parentStep as number | undefined },
    cycle: listOf(cycle, 'cycle', toJob),
    cycleSteps: listOf(cycleSteps, 'cycleSteps', Number),
    byKind: cycleByKind === true,
  };
}

/** Resumed under rules that do nothing, the kernel itself checks the pause, and puts its jobs in order. */
function toPause(saved: PausedSettlement): NonNullable<Report['pause']> {
  const queue: Queued[] = [];
  const { trace } = resumeSettlementCascade(null, saved, (job, { step, wave }) => queue.push({ job, step, wave }), {
    maxSteps: Number.MAX_SAFE_INTEGER,
  });
  const [next, ...waiting] = saved.tracing ? trace.slice(saved.steps) : queue;
  return { next: next!, waiting, saved };
}

function listOf<Item>(value: unknown, name: string, toItem: (value: unknown, name: string) => Item): Item[] {
  if (!Array.isArray(value)) throw new Error(`${name} must be a list`);
  return value.map((item, index) => toItem(item, `${name}[${index}]`));
}

function toJob(value: unknown, name: string): SettlementJob {
  const { kind, key } = fieldsOf(value);
  if (typeof kind === 'string' && typeof key === 'string') return value as SettlementJob;
  throw new Error(`${name} must be a job, with a string kind and key`);
}
