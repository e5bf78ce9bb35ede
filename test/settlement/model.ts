/** The kernel as its documentation states it, with no thought for speed. */

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const sameIdentity = (a, b) => a.kind === b.kind && a.key === b.key;

export const byOrder = (a, b) =>
  compare(a.priority ?? 0, b.priority ?? 0) || compare(a.kind, b.kind) || compare(a.key, b.key);

export function modelCascade(state, seeds, resolve, { maxSteps, trace: tracing }) {
  const trace = [];
  const deferred = [];
  const waiting = [];

  function note(entry, list, item) {
    if (tracing === 'full') entry[list] = [...(entry[list] ?? []), item];
  }

  function offer(job, wave, cause) {
    const policy = job.policy ?? 'repeat';
    const rivals = { repeat: [], coalesce: waiting, once: [...waiting, ...trace] }[policy];
    const holder = rivals.find((rival) => rival.job.policy === policy && sameIdentity(rival.job, job));
    if (holder) note(holder, 'duplicates', { job, ...cause });
    else waiting.push({ wave, job, ...cause });
    return !holder;
  }

  for (const seed of seeds) offer(seed, 0, {});
  while (waiting.length > 0) {
    const next = waiting.sort((a, b) => a.wave - b.wave || byOrder(a.job, b.job)).shift();
    const step = trace.length;
    if (step === maxSteps)
      throw { maxSteps, nextJob: next.job, parentStep: next.parentStep, trace, cycle: cycleBehind(next, trace) };
    trace.push({ step, ...next });
    resolve(next.job, {
      state,
      step,
      wave: next.wave,
      enqueue: (job) => offer(job, next.wave + 1, { parentStep: step }),
      defer(job) {
        deferred.push(job);
        note(trace[step], 'deferred', job);
      },
    });
  }
  return { state, steps: trace.length, waves: new Set(trace.map(({ wave }) => wave)).size, trace, deferred };
}

function cycleBehind(next, trace) {
  const chain = [];
  for (let entry = next; entry; entry = trace[entry.parentStep]) chain.unshift(entry.job);
  for (const same of [sameIdentity, (a, b) => a.kind === b.kind]) {
    for (let earlier = chain.length - 1; earlier >= 0; earlier--) {
      const later = chain.findIndex((job, place) => place > earlier && same(job, chain[earlier]));
      if (later >= 0) return chain.slice(earlier, later);
    }
  }
  return [];
}
