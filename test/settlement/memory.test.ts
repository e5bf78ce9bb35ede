import { resumeSettlementCascade } from 'quiesce';
import { expect, it } from 'vitest';
import { heapUsed } from './heap.js';
import { settle, times } from './helpers.js';

it.each([
  ['repeat', ''],
  ['coalesce', ''],
  ['coalesce', '/health'],
])('keeps nothing of finished %s jobs with keys like "1%s" when the trace is off', (policy, suffix) => {
  const steps = 100_000;
  const belt = (n) => ({ kind: 'belt', key: `${n}${suffix}`, policy });
  const before = heapUsed();
  let bytesPerStep;
  const resolve = (_, { step, enqueue }) => {
    if (step < steps) enqueue(belt(step + 1));
    else bytesPerStep = (heapUsed() - before) / steps;
  };
  settle([belt(0)], resolve, { trace: false });
  // Any object kept for each step would take at least 24.
  expect(bytesPerStep).toBeLessThan(12);
});

it('resumes jobs whose keys are whole numbers in no more memory than others', () => {
  const seeds = times(2000, (n) => ({ kind: 'stock', key: `${n}`, goods: JSON.parse('{"999":1}') }));
  const { paused } = settle(seeds, (_, { pause }) => pause());
  const before = heapUsed();
  const { trace } = resumeSettlementCascade(null, paused, () => {}, { maxSteps: 2000 });
  // With a slot for each number up to the key, it would be 8,000.
  expect((heapUsed() - before) / trace.length).toBeLessThan(1500);
});
