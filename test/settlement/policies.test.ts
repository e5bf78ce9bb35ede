import { describe, expect, it } from 'vitest';
import { job, order, scrambled, settle, times } from './helpers.js';

describe.each([
  { policy: undefined, whileWaiting: true, afterStart: true },
  { policy: 'repeat', whileWaiting: true, afterStart: true },
  { policy: 'coalesce', whileWaiting: false, afterStart: true },
  { policy: 'once', whileWaiting: false, afterStart: false },
])('policy $policy', ({ policy, whileWaiting, afterStart }) => {
  /** What `enqueue` says to gate:b when the seeds a:a, gate:b and z:z have got as far as this step. */
  function acceptedAt(at) {
    let accepted;
    settle([job('a:a'), job('gate:b', { policy }), job('z:z')], (_, { step, enqueue }) => {
      if (step === at) accepted = enqueue(job('gate:b', { policy }));
    });
    return accepted;
  }

  it('judges a twin of a job that is later in the wave, running, or done', () => {
    expect([0, 1, 2].map(acceptedAt)).toEqual([whileWaiting, afterStart, afterStart]);
  });

  it('judges seeds too, and keeps the first, whatever its priority', () => {
    const first = job('gate:b', { policy, priority: 5 });
    const second = job('gate:b', { policy });
    expect(settle([first, second]).trace.map(({ job }) => job)).toEqual(whileWaiting ? [second, first] : [first]);
  });

  it('ignores deferred jobs, and defers every one', () => {
    const gate = job('gate:b', { policy });
    const result = settle([job('a:a')], (_, { step, enqueue, defer }) => {
      defer(gate);
      if (step === 0) enqueue(gate);
    });
    expect([order(result), result.deferred]).toEqual([
      ['0 a:a', '1 gate:b'],
      [gate, gate],
    ]);
  });
});

it('compares a job only with jobs of its own policy', () => {
  const policies = ['repeat', 'coalesce', 'once'];
  const { trace } = settle([...policies, ...policies].map((policy) => job('gate:b', { policy })));
  expect(trace.map(({ job }) => job.policy)).toEqual([...policies, 'repeat']);
});

describe.each(['coalesce', 'once'])('%s identities', (policy) => {
  it('never collide, whatever they hold', () => {
    const parts = ['', 'a', 'b', 'ab', 'a:', ':b', 'a\n', '\nb', 'a\0', '\0b', '__proto__', 'constructor'];
    const seeds = parts.flatMap((kind) => parts.map((key) => ({ kind, key, policy })));
    expect(settle([...seeds, ...seeds]).steps).toBe(seeds.length);
  });

  const styles = {
    'numbered keys': (n) => ({ kind: 'k', key: `cell-${n}` }),
    'keys that end in one letter': (n) => ({ kind: 'k', key: `${1000 + n}x` }),
    'keys that end alike': (n) => ({ kind: 'k', key: `${1000 + n}/health` }),
    'many kinds on one key': (n) => ({ kind: `${1000 + n}`, key: 'board' }),
    'keys that come to end alike': (n) => ({ kind: `${n % 2}`, key: n < 100 ? `${n}` : `${n >> 1}/health` }),
  };

  // The table changes as it passes 16, 64 and 4096 identities, and when 13 of them share a hash.
  it.each(Object.entries(styles))('are tracked through every change of table, for %s', (_, make) => {
    for (const [width, steps] of [
      [3, 100],
      [14, 200],
      [70, 12_000],
      [5000, 12_000],
    ]) {
      const held = new Set(times(width, (n) => n));
      const wrong = [];
      const identity = (n) => Object.assign(make(n), { n, policy });
      settle(scrambled([...held]).map(identity), ({ n }, { step, enqueue }) => {
        if (policy === 'coalesce') held.delete(n);
        if (step >= steps) return;
        // One that is new, one from the last few, and now and then one from long ago.
        for (const next of [width + step, width + step - 2, ...(step % 50 === 0 ? [n, step >> 1] : [])]) {
          if (enqueue(identity(next)) === held.has(next)) wrong.push({ width, step, next });
          held.add(next);
        }
      });
      expect(wrong.slice(0, 3)).toEqual([]);
    }
  });
});

// Searched or sorted one by one, these would take many minutes.
it('copes with a wave of 200,000 scattered keys that end alike', () => {
  const seeds = times(200_000, (n) => ({
    kind: 'k',
    key: `${1e6 + ((n * 104_729) % 200_000)}/hp/max`,
    policy: 'once',
  }));
  expect(settle(seeds, undefined, { trace: false }).steps).toBe(seeds.length);
});
