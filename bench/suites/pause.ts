/** What one more pause costs: resuming a saved cascade whose job pauses again at once. */
import {
  type PausedSettlement,
  resumeSettlementCascade,
  runSettlementCascade,
  type SettlementJob,
  type SettlementOptions,
  type SettlementResolver,
} from 'quiesce';
import type { Case, Suite } from '../harness/suite.js';
import { numbered } from '../kernel/cascades.js';
import { scrambled, times } from '../kernel/workload.js';

interface Shape {
  /** Jobs in a wave. */
  width: number;
  /** How many have run before the pause. */
  steps: number;
  policy?: SettlementJob['policy'];
  trace: SettlementOptions['trace'];
}
type Job = SettlementJob & { id: number; at: { x: number; y: number } };

const maxSteps = 1e7;
const ask: SettlementResolver<null, Job> = (_, { pause }) => pause();

function pausedAt({ width, steps, policy = 'repeat', trace }: Shape): PausedSettlement<Job> {
  const job = (id: number): Job => ({ kind: 'hit', key: numbered(id), policy, id, at: { x: id % 97, y: id % 89 } });
  const resolve: SettlementResolver<null, Job> = ({ id }, { step, enqueue, pause }) =>
    step === steps ? pause() : enqueue(job(id + width));
  return runSettlementCascade(null, scrambled(times(width, job)), resolve, { maxSteps, trace }).paused!;
}

/** Each holds about `size` jobs or identities. */
const holdings: Record<string, (size: number) => Shape> = {
  'waiting jobs': (size) => ({ width: size, steps: size >> 1, trace: false }),
  'traced steps': (size) => ({ width: 1, steps: size, trace: true }),
  'once identities': (size) => ({ width: 1, steps: size, policy: 'once', trace: false }),
};

/** The yardstick is what storing the same value costs anyway. */
const row = (name: string, shape: Shape, operations = 1): Case => ({
  name,
  operations,
  sides: {
    quiesce() {
      const paused = pausedAt(shape);
      return () => resumeSettlementCascade(null, paused, ask, { maxSteps }).paused!.steps;
    },
    'through JSON'() {
      const paused = pausedAt(shape);
      return () => (JSON.parse(JSON.stringify(paused)) as typeof paused).steps;
    },
  },
});

export default {
  title: 'Resuming and pausing again',
  cases: [
    row('a turn: 8 steps, 4 waiting', { width: 4, steps: 8, trace: true }),
    ...[10, 100_000].map((steps) => row(`after ${steps} untraced steps`, { width: 4, steps, trace: false })),
    ...Object.entries(holdings).flatMap(([held, shape]) =>
      [100, 10_000, 100_000].map((size) => row(`each of ${size} ${held}`, shape(size), size)),
    ),
  ],
} satisfies Suite;
