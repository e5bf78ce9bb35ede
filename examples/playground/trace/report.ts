import type { SettlementJob, SettlementTraceEntry } from 'quiesce';

/** What one cascade did: the part that a result and a limit error have in common, and what each adds. */
export interface Report {
  trace: readonly SettlementTraceEntry[];
  deferred: readonly SettlementJob[];
  /** Present if the cascade hit its limit. */
  limit?: { nextJob: SettlementJob; cycle: readonly SettlementJob[] };
}

/** The graph scrolls over one element, and browsers stop sizing those a little past this many waves. */
const MAX_STEPS = 100_000;

/** Takes a bare trace, a whole result or a limit error, live or from JSON. The trace tools check the entries. */
export function toReport(value: unknown): Report {
  const fields: Record<string, unknown> = Array.isArray(value) ? { trace: value } : { ...(value as object) };
  const { trace, deferred = [], cycle = [], nextJob, steps, maxSteps, turns } = fields;
  if (!Array.isArray(trace)) {
    if (Array.isArray(turns)) throw new Error('it is a replay; use "Load replay" on the Play tab');
    throw new Error('it is neither a list of trace entries nor an object with such a list as "trace"');
  }
  if (trace.length === 0 && (steps || maxSteps)) throw new Error('its trace is empty; run without "trace: false"');
  if (trace.length > MAX_STEPS) {
    throw new Error(`it has ${trace.length} steps, and this page draws up to ${MAX_STEPS}; use formatTrace on it`);
  }
  return {
    trace: trace as SettlementTraceEntry[],
    deferred: toJobs(deferred, 'deferred'),
    ...(nextJob !== undefined && { limit: { nextJob: toJob(nextJob, 'nextJob'), cycle: toJobs(cycle, 'cycle') } }),
  };
}

function toJobs(value: unknown, name: string): SettlementJob[] {
  if (!Array.isArray(value)) throw new Error(`${name} must be a list of jobs`);
  return value.map((job, index) => toJob(job, `${name}[${index}]`));
}

function toJob(value: unknown, name: string): SettlementJob {
  const job = value as Partial<SettlementJob> | null;
  if (typeof job?.kind === 'string' && typeof job.key === 'string') return job as SettlementJob;
  throw new Error(`${name} must be a job, with a string kind and key`);
}
