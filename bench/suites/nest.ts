/** Nested jobs run in another order than enqueued ones, so only the number of steps is compared. */
import { runSettlementCascade, type SettlementJob, type SettlementResolver } from 'quiesce';
import type { Suite, Work } from '../harness/suite.js';
import { numbered } from '../kernel/cascades.js';
import { scatter, times } from '../kernel/workload.js';

interface Tree {
  /** How many jobs each one sets off. */
  width: number;
  depth: number;
  priority?: (n: number) => number;
  policy?: SettlementJob['policy'];
}
type Job = SettlementJob & { id: number; depth: number };

function play({ width, depth, priority = () => 0, policy = 'repeat' }: Tree, way: 'nest' | 'enqueue'): Work {
  const size = width === 1 ? depth + 1 : (width ** (depth + 1) - 1) / (width - 1);
  const keys = times(size, numbered);
  const priorities = times(size, priority);
  const job = (id: number, depth: number): Job => {
    return { kind: 'trigger', key: keys[id]!, priority: priorities[id], policy, id, depth };
  };
  const resolve: SettlementResolver<null, Job> = (parent, { nest, enqueue }) => {
    if (parent.depth === depth) return;
    const handOver = way === 'nest' ? nest : enqueue;
    for (let n = 1; n <= width; n++) handOver(job(parent.id * width + n, parent.depth + 1));
  };
  return () => runSettlementCascade(null, [job(0, 0)], resolve, { maxSteps: size }).steps;
}

const trees: Record<string, Tree> = {
  'a chain of 5': { width: 1, depth: 4 },
  'a chain of 10000': { width: 1, depth: 9999 },
  '3 triggers with 3 effects each': { width: 3, depth: 2 },
  'a tree of 1365, once': { width: 4, depth: 5, policy: 'once' },
  'a tree of 1365, added to the top': { width: 4, depth: 5, priority: (n) => -n },
  '50000 from one step, any priorities': { width: 50_000, depth: 1, priority: (n) => scatter(n) / 7 },
};

export default {
  title: 'The same jobs, nested and enqueued',
  cases: Object.entries(trees).map(([name, tree]) => ({
    name,
    sides: { nest: () => play(tree, 'nest'), enqueue: () => play(tree, 'enqueue') },
  })),
} satisfies Suite;
