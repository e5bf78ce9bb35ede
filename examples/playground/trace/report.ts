import type { PausedSettlement, SettlementJob, SettlementTraceEntry } from 'quiesce';

/** A job that has not run, and the step that enqueued it, if there was one and it is known. */
export interface Queued {
  job: SettlementJob;
  parentStep?: number | undefined;
  /** The wave that it waits in, if it waits at a pause. */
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
  limit?: { next: Queued; cycle: readonly SettlementJob[]; byKind: boolean };
  /** Present if the cascade stopped to ask for something. */
  pause?: { next: Queued; waiting: readonly Queued[]; saved: PausedSettlement };
}

type Fields = Record<string, unknown>;

/** The graph scrolls over one element, and browsers stop sizing those a little past this many waves. */
const MAX_STEPS = 100_000;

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
  if (trace.length > MAX_STEPS) {
    throw new Error(`it has ${trace.length} steps, and this page draws up to ${MAX_STEPS}; use formatTrace on it`);
  }
  return {
    trace: trace as SettlementTraceEntry[],
    steps: typeof steps === 'number' ? steps : trace.length,
    deferred: listOf(deferred, 'deferred', toJob),
    isBare: steps === undefined,
    mayLackDuplicates: tracing !== 'full' && !trace.map(fieldsOf).some((entry) => entry.duplicates ?? entry.deferred),
    ...(nextJob !== undefined && { limit: toLimit(fields) }),
    ...(paused ? { pause: toPause(fieldsOf(paused)) } : {}),
  };
}

function fieldsOf(value: unknown): Fields {
  return Object(value) as Fields;
}

function toLimit({ nextJob, parentStep, cycle = [], message }: Fields): NonNullable<Report['limit']> {
  return {
    next: { job: toJob(nextJob, 'nextJob'), parentStep: parentStep as number | undefined },
    cycle: listOf(cycle, 'cycle', toJob),
    byKind: typeof message === 'string' && message.includes('; possible loop by kind'),
  };
}

function toPause(paused: Fields): NonNullable<Report['pause']> {
  const wave = Number(paused.waves);
  const waitingIn = (name: string, ahead: number): Queued[] =>
    listOf(paused[name], `paused.${name}`, toQueued).map((queued) => ({ ...queued, wave: wave + ahead }));
  return {
    next: { ...toQueued(paused, 'paused'), wave },
    waiting: [...waitingIn('thisWave', 0), ...waitingIn('nextWave', 1)],
    saved: paused as unknown as PausedSettlement,
  };
}

function toQueued(value: unknown, name: string): Queued {
  const { job, parentStep, duplicates = [] } = fieldsOf(value);
  return {
    job: toJob(job, `${name}.job`),
    parentStep: parentStep as number | undefined,
    duplicates: listOf(duplicates, `${name}.duplicates`, toQueued),
  };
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
