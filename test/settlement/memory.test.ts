import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { settle } from './helpers.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function heapUsed() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

it.each([
  ['repeat', ''],
  ['coalesce', ''],
  ['coalesce', '/health'],
])('keeps nothing of finished %s jobs with keys like "1%s" when the trace is off', (policy, suffix) => {
  const steps = 300_000;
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
