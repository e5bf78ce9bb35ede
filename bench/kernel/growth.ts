/** Figures that show how the kernel's cost grows. */
import { execFileSync } from 'node:child_process';
import * as quiesce from 'quiesce';
import type { Row } from '../harness/suite.js';
import { formatRatio, formatTime } from '../harness/table.js';
import { cascade, numbered, type Shape, uuid } from './cascades.js';
import { scatter, times } from './workload.js';

const USUAL = 20_000;
const LONG_PREFIX = 'x'.repeat(500);

const shapes: Record<string, (jobs: number) => Shape> = {
  'a chain': (waves) => ({ width: 1, waves, key: numbered }),
  'UUIDs, once': (width) => ({ width, key: uuid, policy: 'once' }),
  'a shared prefix of 500': (width) => ({ width, key: (n) => LONG_PREFIX + n, policy: 'coalesce' }),
  'all kinds on one key': (width) => ({ width, key: () => 'board', kinds: width, policy: 'once' }),
  'priorities of every magnitude': (width) => ({ width, key: numbered, priority: (n) => 1.001 ** (scatter(-n) % 6e5) }),
};

/** The best of a few runs, in milliseconds of processor time. */
function timePerStep(shape: Shape): number {
  const work = cascade('', shape).prepare(quiesce);
  const runs = times(6, () => {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...runs) / (shape.width * (shape.waves ?? 1));
}

export function atTenTimesTheSize(): Row[] {
  return Object.entries(shapes).map(([name, shape]) => {
    const large = timePerStep(shape(USUAL * 10));
    const usual = timePerStep(shape(USUAL));
    return {
      'time per step': name,
      [`${USUAL} jobs`]: formatTime(usual),
      [`${USUAL * 10} jobs`]: formatTime(large),
      growth: formatRatio(large / usual),
    };
  });
}

/** Each chain runs in a process that dies if its heap outgrows 64 MB. */
export function inASmallHeap(): Row[] {
  return ['repeat', 'coalesce'].map((policy) => {
    const program = `
      import { runSettlementCascade } from 'quiesce';
      const job = (n) => ({ kind: 'belt', key: 'cell-' + n, policy: '${policy}' });
      const resolve = (_, { step, enqueue }) => step + 1 < 1e7 && enqueue(job(step + 1));
      const { steps } = runSettlementCascade(null, [job(0)], resolve, { maxSteps: 1e7, trace: false });
      console.log(steps, performance.now(), process.memoryUsage().heapUsed);`;
    const flags = ['--max-old-space-size=64', '--input-type=module', '--eval', program];
    const [steps, took, heap] = execFileSync(process.execPath, flags, { encoding: 'utf8' }).split(' ').map(Number);
    return {
      'trace off, 64 MB heap': `a chain of new keys, ${policy}`,
      steps: steps!,
      time: formatTime(took!),
      'heap at the end': `${(heap! / 1e6).toFixed(1)} MB`,
    };
  });
}
