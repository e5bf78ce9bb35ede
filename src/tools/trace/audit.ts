import { describePath, describeValue, type Path } from '../../base/describe.js';
import { isRecord } from '../../base/json/value.js';
import { describeJob } from '../../settlement/describe.js';
import { resumeSettlementCascade } from '../../settlement/resume.js';
import type { PausedSettlement, SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { PayloadComparer, policyOf, samePriority, sameRank } from './compare.js';
import { originOf } from './label.js';
import { checkTrace, isNested, type Trace } from './structure.js';

/** Something in a trace that the kernel allows, but that is usually a mistake in the rules. */
export interface TraceFinding<Job extends SettlementJob = SettlementJob> {
  /**
   * - `order_tie`: enqueued jobs of one wave tie on priority, kind and key but differ in payload, so input order decided.
   * - `lost_duplicate`: a rejected job differed in payload or priority from the one that ran, so input order decided.
   *   Only a full trace shows it.
   * - `mixed_policy`: one identity ran under more than one policy.
   */
  code: 'order_tie' | 'lost_duplicate' | 'mixed_policy';
  /** A sentence that names the job and the fix. Safe to print. */
  message: string;
  /** The steps of the jobs concerned, rising. A rejected or waiting job has none. */
  steps: number[];
  /** In the audit of a pause, any waiting jobs concerned, numbered as they will run if nothing more is handed over. */
  waiting?: SettlementTraceEntry<Job>[];
}

type Finding = Omit<TraceFinding, 'waiting'>;

/**
 * Looks for fragile rules in a trace. Findings come in order of their first step; a sound trace has none. Given a
 * result's `paused` instead, it also looks at the jobs that are waiting.
 */
export function auditTrace<Job extends SettlementJob>(
  source: readonly SettlementTraceEntry<Job>[] | PausedSettlement<Job>,
): TraceFinding<Job>[] {
  return isPause(source) ? auditPause(source) : auditEntries(source);
}

function isPause(source: Trace | PausedSettlement): source is PausedSettlement {
  return isRecord(source) && 'format' in source;
}

/** Resumed under rules that do nothing, a cascade lists its waiting jobs in their order, with their duplicates. */
function auditPause<Job extends SettlementJob>(paused: PausedSettlement<Job>): TraceFinding<Job>[] {
  if (paused.tracing === false) throw new TypeError('a pause cannot be audited when its cascade has trace: false');
  const { trace } = resumeSettlementCascade(null, paused, () => {}, { maxSteps: Number.MAX_SAFE_INTEGER });
  return auditEntries(trace).map((finding) => {
    const steps = finding.steps.filter((step) => step < paused.steps);
    const waiting = finding.steps.slice(steps.length).map((step) => trace[step]!);
    return waiting.length > 0 ? { ...finding, steps, waiting } : finding;
  });
}

function auditEntries(trace: Trace): Finding[] {
  const ties = findOrderTies(trace, checkTrace(trace));
  return [...ties, ...findLostDuplicates(trace), ...findMixedPolicies(trace)].sort((a, b) => a.steps[0]! - b.steps[0]!);
}

/** The enqueued jobs of a wave run in sorted order, so those that tie have only nested jobs between them. */
function findOrderTies(trace: Trace, causes: readonly number[]): Finding[] {
  const findings: Finding[] = [];
  const payloads = new PayloadComparer();
  for (let start = 0, end = 1; start < trace.length; start = end++) {
    const { job, wave } = trace[start]!;
    let field: Path | undefined;
    for (; trace[end]?.wave === wave; end++) {
      if (isNested(trace, causes, end)) continue;
      if (!sameRank(job, trace[end]!.job)) break;
      field ??= payloads.difference(job, trace[end]!.job);
    }
    if (field === undefined) continue;
    const tied = trace.slice(start, end).filter((_, offset) => !isNested(trace, causes, start + offset));
    findings.push({
      code: 'order_tie',
      message:
        `${tied.length} ${describeJob(job)} jobs in wave ${wave} tie on priority but differ in payload, ` +
        `at ${describePath('job', field)}, so the order of enqueueing decided; give them different keys or priorities`,
      steps: tied.map(({ step }) => step),
    });
  }
  return findings;
}

function findLostDuplicates(trace: Trace): Finding[] {
  const findings: Finding[] = [];
  const payloads = new PayloadComparer();
  for (const { step, wave, job, duplicates } of trace) {
    for (const duplicate of duplicates ?? []) {
      const field = samePriority(job, duplicate.job) ? payloads.difference(job, duplicate.job) : ['priority'];
      if (field === undefined) continue;
      findings.push({
        code: 'lost_duplicate',
        message:
          `${describeJob(job)} was accepted for wave ${wave}, and a duplicate from ${originOf(duplicate)} was rejected though ` +
          `it differs at ${describePath('job', field)}, so whichever came first decided; ` +
          'put the difference in the key, or read it from the state',
        steps: [step],
      });
      break;
    }
  }
  return findings;
}

function findMixedPolicies(trace: Trace): Finding[] {
  // Most kinds keep to one policy, and then their many keys need no table.
  const policyByKind = new Map<string, string>();
  const suspects = new Map<string, Map<string, Trace[number][]>>();
  for (const { job } of trace) {
    const policy = policyByKind.get(job.kind);
    if (policy === undefined) policyByKind.set(job.kind, policyOf(job));
    else if (policy !== policyOf(job) && !suspects.has(job.kind)) suspects.set(job.kind, new Map());
  }
  if (suspects.size === 0) return [];

  for (const entry of trace) {
    const byKey = suspects.get(entry.job.kind);
    const entries = byKey?.get(entry.job.key);
    if (entries) entries.push(entry);
    else byKey?.set(entry.job.key, [entry]);
  }

  const findings: Finding[] = [];
  for (const byKey of suspects.values()) {
    for (const entries of byKey.values()) {
      const first = entries[0]!.job;
      if (entries.every(({ job }) => policyOf(job) === policyOf(first))) continue;
      const policies = [...new Set(entries.map(({ job }) => describeValue(policyOf(job))))];
      findings.push({
        code: 'mixed_policy',
        message:
          `${describeJob(first)} was accepted under the policies ${policies.join(' and ')}, ` +
          'and a job is compared only with others of its own policy; use one policy, or different keys',
        steps: entries.map(({ step }) => step),
      });
    }
  }
  return findings;
}
