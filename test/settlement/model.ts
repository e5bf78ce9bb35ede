/** The kernel as its documentation states it, with no thought for speed. */

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const sameIdentity = (a, b) => a.kind === b.kind && a.key === b.key;

export const byPriority = (a, b) => compare(a.priority ?? 0, b.priority ?? 0);
export const byOrder = (a, b) => byPriority(a, b) || compare(a.kind, b.kind) || compare(a.key, b.key);

export function modelCascade(state, seeds, resolve, { maxSteps, trace: tracing }) {
  const trace = [];
  const deferred = [];
  const waiting = [];
  /** For each step that has not returned, the jobs that it nested and that have not started. */
  const nested = [];

  function note(entry, list, item) {
    if (tracing === 'full') entry[list] = [...(entry[list] ?? []), item];
  }

  function offer(job, wave, cause, list = waiting) {
    const policy = job.policy ?? 'repeat';
    const unrun = [...waiting, ...nested.flat()];
    const rivals = { repeat: [], coalesce: unrun, once: [...unrun, ...trace] }[policy];
    const holder = rivals.find((rival) => rival.job.policy === policy && sameIdentity(rival.job, job));
    if (holder) note(holder, 'duplicates', { job, ...cause });
    else list.push({ wave, job, ...cause });
    return !holder;
  }

  function run(next) {
    const step = trace.length;
    if (step === maxSteps) throw { maxSteps, nextJob: next.job, parentStep: next.parentStep, trace };
    trace.push({ step, ...next });
    const own = [];
    nested.push(own);
    resolve(next.job, {
      state,
      step,
      wave: next.wave,
      enqueue: (job) => offer(job, next.wave + 1, { parentStep: step }),
      nest: (job) => offer(job, next.wave, { parentStep: step }, own),
      defer(job) {
        deferred.push(job);
        note(trace[step], 'deferred', job);
      },
    });
    own.sort((a, b) => byPriority(a.job, b.job));
    while (own.length > 0) run(own.shift());
    nested.pop();
  }

  for (const seed of seeds) offer(seed, 0, {});
  while (waiting.length > 0) run(waiting.sort((a, b) => a.wave - b.wave || byOrder(a.job, b.job)).shift());
  return { state, steps: trace.length, waves: new Set(trace.map(({ wave }) => wave)).size, trace, deferred };
}
