/** Settlement workloads that vary what the kernel is sensitive to: wave size, key style, kinds, priorities, policy. */
import type { SettlementJob, SettlementPolicy } from 'quiesce';
import { plates } from './everyday.js';
import { mix, type Resolver, scatter, scrambled, type Tally, times, type Workload } from './workload.js';

const LIMIT = { maxSteps: 1e8 };

const hex = (n: number): string => scatter(n).toString(16).padStart(8, '0').split('').reverse().join('');
export const uuid = (n: number): string =>
  [
    hex(n),
    hex(n + 1e6).slice(4),
    hex(n + 2e6).slice(4),
    hex(n + 3e6).slice(4),
    hex(n + 4e6) + hex(n + 5e6).slice(4),
  ].join('-');
export const path = (n: number): string => `world/overland/region-${n % 3}/room-${n % 17}/things/${n}`;
export const numbered = (n: number): string => `unit-${n}`;

export interface Shape {
  /** Jobs in a wave. */
  width: number;
  /** Default 1. Each job enqueues one for the next wave, and a duplicate too if the policy rejects those. */
  waves?: number;
  /** Different starting points, played one after another so that the processor cannot learn one by heart. */
  turns?: number;
  key: (n: number) => string;
  /** Builds each key when its job is made, rather than once. */
  freshKeys?: true;
  kinds?: number;
  priority?: (n: number) => number;
  policy?: SettlementPolicy;
  sorted?: true;
}

export function cascade(name: string, shape: Shape): Workload {
  const { width, waves = 1, turns = 1, key, freshKeys, priority = () => 0, policy = 'repeat' } = shape;
  type Job = SettlementJob & { id: number };
  return {
    name,
    group: 'settlement',
    prepare({ runSettlementCascade }) {
      const things = width * (waves + turns);
      const keys = times(things, key);
      const kinds = times(shape.kinds ?? 1, (n) => `on-${hex(n)}`);
      const priorities = times(things, priority);
      const job = (id: number): Job => ({
        kind: kinds[id % kinds.length]!,
        key: freshKeys ? key(id) : keys[id]!,
        priority: priorities[id],
        policy,
        id,
      });
      const resolve: Resolver<Tally, Job> = ({ id }, { state, wave, enqueue }) => {
        state.sum = mix(state.sum, id);
        if (wave + 1 === waves) return;
        enqueue(job(id + width));
        if (policy !== 'repeat') enqueue(job(id + width + (id % width === 0 ? width - 1 : -1)));
      };
      const starts = times(turns, (turn) => times(width, (n) => job(turn * width + n)));
      const seedLists = shape.sorted ? starts : starts.map(scrambled);
      return () => {
        const state = { sum: 0 };
        for (const seeds of seedLists) runSettlementCascade(state, seeds, resolve, LIMIT);
        return state.sum;
      };
    },
  };
}

/** Small turns of a card game, whose jobs have several shapes and policies. */
const triggers: Workload = {
  name: 'card triggers, 64 turns',
  group: 'settlement',
  prepare({ runSettlementCascade }) {
    type Job = SettlementJob &
      (
        | { kind: 'play'; card: number }
        | { kind: 'damage'; target: number; amount: number }
        | { kind: 'death'; target: number }
        | { kind: 'aura' | 'draw' }
      );
    const minions = times(14, (n) => `minion-${n}`);
    const resolve: Resolver<Tally, Job> = (job, context) => {
      context.state.sum = mix(context.state.sum, job.key.length + context.step);
      if (job.kind === 'play') {
        for (let hit = 0; hit <= job.card % 4; hit++) {
          const target = scatter(job.card + hit) % minions.length;
          context.enqueue({ kind: 'damage', key: minions[target]!, target, amount: job.card + hit });
        }
        context.enqueue({ kind: 'aura', key: 'board', policy: 'coalesce', priority: 9 });
      } else if (job.kind === 'damage' && job.amount % 3 === 0) {
        context.enqueue({ kind: 'death', key: job.key, policy: 'once', priority: -1, target: job.target });
      } else if (job.kind === 'death') {
        context.enqueue({ kind: 'aura', key: 'board', policy: 'coalesce', priority: 9 });
        if (job.target % 2 === 0) context.defer({ kind: 'draw', key: 'north' });
      }
    };
    return () => {
      const state = { sum: 0 };
      for (let card = 0; card < 64; card++) {
        runSettlementCascade(state, [{ kind: 'play', key: 'north', card }], resolve, LIMIT);
      }
      return state.sum;
    };
  },
};

/** An engine compiles for the whole priorities that it has seen, and may never recover from the first fraction. */
function afterAFraction(workload: Workload): Workload {
  return {
    ...workload,
    name: `${workload.name}, after a fractional priority`,
    prepare(library) {
      const work = workload.prepare(library);
      for (let round = 0; round < 20_000; round++) work();
      library.runSettlementCascade(null, [{ kind: 'aura', key: 'board', priority: 0.5 }], () => {}, LIMIT);
      return work;
    },
  };
}

export const cascades: Workload[] = [
  cascade('one step', { width: 1, key: numbered }),
  cascade('one step, once', { width: 1, key: numbered, policy: 'once' }),
  triggers,
  cascade('UUIDs, 3 waves of 5, many kinds, 32 turns', {
    width: 5,
    waves: 3,
    turns: 32,
    key: uuid,
    kinds: 23,
    policy: 'coalesce',
  }),
  cascade('UUIDs, 4 waves of 24, 32 turns', { width: 24, waves: 4, turns: 32, key: uuid, kinds: 3, policy: 'once' }),
  cascade('UUIDs, a wave of 5000', { width: 5000, key: uuid }),
  cascade('paths, 3 waves of 12, 32 turns', { width: 12, waves: 3, turns: 32, key: path }),
  cascade('paths, 4 waves of 500', { width: 500, waves: 4, key: path, policy: 'coalesce' }),
  cascade('paths built per job, 8 waves of 40', { width: 40, waves: 8, key: path, freshKeys: true, policy: 'once' }),
  cascade('keys that end alike, 6 waves of 100', {
    width: 100,
    waves: 6,
    key: (n) => `player-${n}/health`,
    policy: 'coalesce',
  }),
  cascade('Japanese keys, 4 waves of 200', { width: 200, waves: 4, key: (n) => `${'剣盾弓杖'[n % 4]}の兵${n}` }),
  cascade('1000 kinds on one key', { width: 1000, waves: 2, key: () => 'board', kinds: 2000, policy: 'once' }),
  cascade('distinct priorities, a wave of 5000', { width: 5000, key: numbered, priority: (n) => scatter(-n) / 7 }),
  cascade('sorted, a wave of 5000', { width: 5000, key: (n) => `unit-${1e4 + n}`, sorted: true }),
  afterAFraction(plates(16)),
];
