import { randomFloat } from 'quiesce';

const GIVE_UP_MS = 600_000;

/**
 * Runs on a clock that jumps from timer to timer, and on seeded dice. It also waits for the stragglers: a copy of a
 * request may arrive long after the game has ended. Vitest's fake timers search every timer to fire one, which took
 * over a third of the simulation's time.
 */
export async function inSimulatedTime(random, run) {
  /** By the millisecond at which they fire. */
  const timers = new Map();
  let [time, pending] = [0, 0];

  function schedule(timer, milliseconds) {
    const at = time + Math.max(1, Math.ceil(milliseconds));
    if (!timers.has(at)) timers.set(at, []);
    timers.get(at).push(timer);
    return timer;
  }
  const start = (repeats) => (act, milliseconds) => {
    pending++;
    return schedule({ act, everyMs: repeats ? milliseconds : undefined }, milliseconds || 0);
  };
  function clear(timer) {
    if (timer?.act) [timer.act, pending] = [undefined, pending - 1];
  }
  function fire(timer) {
    const { act, everyMs } = timer;
    if (act && everyMs !== undefined) schedule(timer, everyMs);
    else clear(timer);
    act?.();
  }

  const restore = replaceAll([
    [globalThis, { setTimeout: start(false), setInterval: start(true), clearTimeout: clear, clearInterval: clear }],
    [Date, { now: () => time }],
    [performance, { now: () => time }],
    [Math, { random: () => randomFloat(random) }],
  ]);
  try {
    let outcome;
    void Promise.allSettled([run()]).then(([settled]) => (outcome = settled));
    for (await new Promise(setImmediate); outcome === undefined || pending > 0;) {
      if (outcome?.status === 'rejected') break;
      if (++time > GIVE_UP_MS) throw new Error('the games never end');
      const due = timers.get(time);
      if (!timers.delete(time) || !due.some(({ act }) => act)) continue;
      due.forEach(fire);
      await new Promise(setImmediate);
    }
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  } finally {
    restore();
  }
}

function replaceAll(replacements) {
  const originals = replacements.map(([owner, fakes]) => Object.keys(fakes).map((name) => [name, owner[name]]));
  for (const [owner, fakes] of replacements) Object.assign(owner, fakes);
  return () => replacements.forEach(([owner], index) => Object.assign(owner, Object.fromEntries(originals[index])));
}
