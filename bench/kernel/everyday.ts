/** Work that games really do. */
import type { ArrivalRule, SettlementJob } from 'quiesce';
import { mix, type Resolver, scrambled, type Tally, times, type Workload } from './workload.js';

type Numbered = SettlementJob & { id: number };
type OnCell = SettlementJob & { cell: number };

const names = (prefix: string, count: number): string[] => times(count, (n) => `${prefix}${n}`);

function neighbours(size: number): number[][] {
  return times(size * size, (cell) => {
    const x = cell % size;
    return [
      x > 0 && cell - 1,
      x < size - 1 && cell + 1,
      cell >= size && cell - size,
      cell < size * (size - 1) && cell + size,
    ].filter((next) => next !== false);
  });
}

/** Actors land on plates, plates work switches, switches work gates. */
export const plates = (actors: number): Workload => ({
  name: `plates, ${actors} actors`,
  group: 'settlement',
  prepare({ runSettlementCascade }) {
    const switches = names('switch-', Math.max(1, actors >> 1));
    const gates = names('gate-', Math.max(2, actors >> 2));
    const seeds = scrambled<Numbered>(
      names('actor-', actors).map((key, id) => ({ kind: 'arrival', key, id, priority: 10 })),
    );
    const resolve: Resolver<Tally, Numbered> = (job, context) => {
      context.state.sum = mix(context.state.sum, job.id);
      if (job.kind === 'arrival') {
        const id = job.id % switches.length;
        context.enqueue({ kind: 'switch', key: switches[id]!, id, priority: 20, policy: 'coalesce' });
      } else if (job.kind === 'switch') {
        for (let link = 0; link < 2; link++) {
          const id = (job.id + link) % gates.length;
          context.enqueue({ kind: 'gate', key: gates[id]!, id, priority: 30, policy: 'coalesce' });
        }
      }
    };
    return () => runSettlementCascade({ sum: 0 }, seeds, resolve, { maxSteps: 1e6 }).state.sum;
  },
});

/** A blast spreads over a board; each cell explodes once. Keys are either kept or built at each enqueue. */
const blast = (size: number, freshKeys: boolean): Workload => ({
  name: `blast, ${size}x${size}${freshKeys ? ', keys built per job' : ''}`,
  group: 'settlement',
  prepare({ runSettlementCascade }) {
    const next = neighbours(size);
    const keyOf = (cell: number): string => `${cell % size},${(cell / size) | 0}`;
    const keys = times(size * size, keyOf);
    const job = (cell: number): OnCell => ({
      kind: 'blast',
      key: freshKeys ? keyOf(cell) : keys[cell]!,
      cell,
      policy: 'once',
    });
    const resolve: Resolver<Tally, OnCell> = ({ cell }, context) => {
      context.state.sum = mix(context.state.sum, cell);
      for (const other of next[cell]!) context.enqueue(job(other));
    };
    const centre = (size >> 1) * (size + 1);
    return () => runSettlementCascade({ sum: 0 }, [job(centre)], resolve, { maxSteps: 1e6 }).state.sum;
  },
});

/** Dirty cells settle to a fixed point. */
const sandpile = (size: number, grains: number): Workload => ({
  name: `sandpile, ${grains} grains`,
  group: 'settlement',
  prepare({ runSettlementCascade }) {
    const next = neighbours(size);
    const keys = names('cell-', size * size);
    const job = (cell: number): OnCell => ({ kind: 'topple', key: keys[cell]!, cell, policy: 'coalesce' });
    const resolve: Resolver<Tally & { height: Int32Array }, OnCell> = ({ cell }, { state, enqueue }) => {
      const share = state.height[cell]! >> 2;
      state.height[cell]! &= 3;
      state.sum = mix(state.sum, cell);
      for (const other of next[cell]!) if ((state.height[other]! += share) > 3) enqueue(job(other));
    };
    const centre = (size >> 1) * (size + 1);
    return () => {
      const height = new Int32Array(size * size);
      height[centre] = grains;
      return runSettlementCascade({ height, sum: 0 }, [job(centre)], resolve, { maxSteps: 1e7 }).state.sum;
    };
  },
});

/** One job a wave. */
const belt = (length: number): Workload => ({
  name: `belt, ${length} waves`,
  group: 'settlement',
  prepare({ runSettlementCascade }) {
    const resolve: Resolver<null, SettlementJob & { left: number }> = ({ left }, context) => {
      if (left > 1) context.enqueue({ kind: 'belt', key: 'crate', left: left - 1 });
      else context.defer({ kind: 'landing', key: 'crate', left: 0 });
    };
    return () =>
      runSettlementCascade(null, [{ kind: 'belt', key: 'crate', left: length }], resolve, { maxSteps: 1e6 }).waves;
  },
});

/** One very wide wave of mixed kinds and priorities. */
const army = (units: number): Workload => ({
  name: `army, ${units} orders`,
  group: 'settlement',
  prepare({ runSettlementCascade }) {
    const kinds = ['move', 'attack', 'heal', 'build', 'scout'];
    const seeds = scrambled<Numbered>(
      names('unit-', units).map((key, id) => ({ kind: kinds[id % 5]!, key, id, priority: id % 3 })),
    );
    const resolve: Resolver<Tally, Numbered> = (job, { state }) => void (state.sum = mix(state.sum, job.id));
    return () => runSettlementCascade({ sum: 0 }, seeds, resolve, { maxSteps: 1e6 }).state.sum;
  },
});

/** Sixteen arrivals against one rule book; each rule applies to a quarter of the cells. */
const ruleBook = (count: number): Workload => ({
  name: `arrival, ${count} rules`,
  group: 'arrival',
  prepare({ resolveArrival }) {
    const rules = scrambled(
      names('rule-', count).map((id, n): ArrivalRule<Tally, number, never> => ({
        id,
        priority: n % 4,
        applies: (_, cell) => ((cell + n) & 3) === 0,
        apply: (state) => void (state.sum = mix(state.sum, n)),
      })),
    );
    return () => {
      const state = { sum: 0 };
      for (let cell = 0; cell < 16; cell++) resolveArrival(state, cell, rules, []);
      return state.sum;
    };
  },
});

export const everyday: Workload[] = [
  plates(2),
  plates(16),
  plates(1000),
  blast(16, false),
  blast(128, false),
  blast(64, true),
  sandpile(33, 1500),
  belt(5),
  belt(10_000),
  army(100_000),
  ruleBook(4),
  ruleBook(32),
];
