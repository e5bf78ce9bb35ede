/**
 * The obvious implementation of the kernel and of arrival: a sort per wave, a string per identity, closures per step,
 * no input checks. It is the speed to beat, and stands in for the GAOS SDK, which is not on npm.
 */
import type { SettlementJob, SettlementResult } from 'quiesce';
import type { Library } from './workload.js';

interface Rule {
  id: string;
  priority?: number | undefined;
}

const lexical = (a: string, b: string): number => (a === b ? 0 : a < b ? -1 : 1);
const byJob = ({ job: a }: { job: SettlementJob }, { job: b }: { job: SettlementJob }): number =>
  (a.priority ?? 0) - (b.priority ?? 0) || lexical(a.kind, b.kind) || lexical(a.key, b.key);
const byRule = (a: Rule, b: Rule): number => (a.priority ?? 0) - (b.priority ?? 0) || lexical(a.id, b.id);

export const baseline: Library = {
  runSettlementCascade(state, seeds, resolve, { maxSteps }) {
    type Job = (typeof seeds)[number];
    const held = { coalesce: new Set<string>(), once: new Set<string>() };
    const result: SettlementResult<typeof state, Job> = { state, steps: 0, waves: 0, trace: [], deferred: [] };
    let waiting: { job: Job; parentStep: number | undefined }[] = [];

    function offer(job: Job, parentStep: number | undefined): boolean {
      const name = `${job.kind}\n${job.key}`;
      const names = job.policy === 'coalesce' ? held.coalesce : job.policy === 'once' ? held.once : undefined;
      if (names?.has(name)) return false;
      names?.add(name);
      waiting.push({ job, parentStep });
      return true;
    }

    for (const job of seeds) offer(job, undefined);
    for (; waiting.length > 0; result.waves++) {
      const running = waiting.sort(byJob);
      const wave = result.waves;
      waiting = [];
      for (const { job, parentStep } of running) {
        if (result.steps === maxSteps) throw new Error('step limit');
        const step = result.steps++;
        if (job.policy === 'coalesce') held.coalesce.delete(`${job.kind}\n${job.key}`);
        result.trace.push({ step, wave, job, ...(parentStep === undefined ? {} : { parentStep }) });
        resolve(job, {
          state,
          step,
          wave,
          enqueue: (next) => offer(next, step),
          defer: (later) => result.deferred.push(later),
        });
      }
    }
    return result;
  },

  resolveArrival(state, arrival, rules, events) {
    const ran = [];
    for (const rule of rules.slice().sort(byRule)) {
      if (rule.applies === undefined || rule.applies(state, arrival)) {
        rule.apply(state, arrival, events);
        ran.push(rule.id);
      }
    }
    return ran;
  },
};
