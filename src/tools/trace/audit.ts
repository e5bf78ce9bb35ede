import { describePath, describeValue, type Path } from '../../base/describe.js';
import { describeJob } from '../../settlement/describe.js';
import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { policyOf, samePriority, sameRank } from './job.js';
import { originOf } from './label.js';
import { PayloadComparer } from './payload.js';
import { checkTrace, type Trace } from './structure.js';

/** Something in a trace that the kernel allows, but that is usually a mistake in the rules. */
export interface TraceFinding {
  /**
   * - `order_tie`: jobs in one wave tie on priority, kind and key but differ in payload, so input order decided.
   * - `lost_duplicate`: a rejected job differed in payload or priority from the one that ran, so input order decided.
   *   Only a full trace shows it.
   * - `mixed_policy`: one identity ran under more than one policy.
   */
  code: 'order_tie' | 'lost_duplicate' | 'mixed_policy';
  /** A sentence that names the job and the fix. Safe to print. */
  message: string;
  /** The steps of the jobs concerned, rising. A rejected job has none. */
  steps: number[];
}

/** Looks for fragile rules in a trace. Findings come in order of their first step; a sound trace has none. */
export function auditTrace<Job extends SettlementJob>(trace: readonly SettlementTraceEntry<Job>[]): TraceFinding[] {
  checkTrace(trace);
  const findings = [...findOrderTies(trace), ...findLostDuplicates(trace), ...findMixedPolicies(trace)];
  return findings.sort((a, b) => a.steps[0]! - b.steps[0]!);
}

/** A wave runs in sorted order, so jobs that tie are neighbours. */
function findOrderTies(trace: Trace): TraceFinding[] {
  const findings: TraceFinding[] = [];
  const payloads = new PayloadComparer();
  for (let start = 0, end = 1; start < trace.length; start = end++) {
    const { job, wave } = trace[start]!;
    let field: Path | undefined;
    for (; trace[end]?.wave === wave && sameRank(job, trace[end]!.job); end++) {
      field ??= payloads.difference(job, trace[end]!.job);
    }
    if (field === undefined) continue;
    findings.push({
      code: 'order_tie',
      message:
        `${end - start} ${describeJob(job)} jobs in wave ${wave} tie on priority but differ in payload, ` +
        `at ${describePath('job', field)}, so the order of enqueueing decided; give them different keys or priorities`,
      steps: trace.slice(start, end).map(({ step }) => step),
    });
  }
  return findings;
}

function findLostDuplicates(trace: Trace): TraceFinding[] {
  const findings: TraceFinding[] = [];
  const payloads = new PayloadComparer();
  for (const { step, job, duplicates } of trace) {
    for (const duplicate of duplicates ?? []) {
      const field = samePriority(job, duplicate.job) ? payloads.difference(job, duplicate.job) : ['priority'];
      if (field === undefined) continue;
      findings.push({
        code: 'lost_duplicate',
        message:
          `${describeJob(job)} ran as #${step}, and a duplicate from ${originOf(duplicate)} was rejected though ` +
          `it differs at ${describePath('job', field)}, so whichever came first decided; ` +
          'put the difference in the key, or read it from the state',
        steps: [step],
      });
      break;
    }
  }
  return findings;
}

function findMixedPolicies(trace: Trace): TraceFinding[] {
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

  const findings: TraceFinding[] = [];
  for (const byKey of suspects.values()) {
    for (const entries of byKey.values()) {
      const first = entries[0]!.job;
      if (entries.every(({ job }) => policyOf(job) === policyOf(first))) continue;
      const policies = [...new Set(entries.map(({ job }) => describeValue(policyOf(job))))];
      findings.push({
        code: 'mixed_policy',
        message:
          `${describeJob(first)} ran under the policies ${policies.join(' and ')}, ` +
          'and a job is compared only with others of its own policy; use one policy, or different keys',
        steps: entries.map(({ step }) => step),
      });
    }
  }
  return findings;
}
