import type { resolveArrival, SettlementContext, SettlementJob, SettlementOptions, SettlementResult } from 'quiesce';

/** A resolver that never pauses, which every side can run. */
export type Resolver<State, Job extends SettlementJob> = (
  job: Job,
  context: Omit<SettlementContext<State, Job>, 'pause' | 'nest'>,
) => void;

/** What a side provides: quiesce itself, the baseline or a peer. */
export interface Library {
  runSettlementCascade: <State, Job extends SettlementJob>(
    state: State,
    seeds: readonly Job[],
    resolve: Resolver<State, Job>,
    options: SettlementOptions,
  ) => SettlementResult<State, Job>;
  resolveArrival: typeof resolveArrival;
}

/** A state that holds a checksum of what ran. */
export interface Tally {
  sum: number;
}

/** Work written against the public API alone. */
export interface Workload {
  name: string;
  group: 'settlement' | 'arrival';
  /** Returns a function that does the work once, and gives a number on which every correct library agrees. */
  prepare: (library: Library) => () => number;
}

/** Folds a value into a checksum that depends on the order. */
export function mix(sum: number, value: number): number {
  return (Math.imul(sum, 31) + value) | 0;
}

/** The same well-scattered, non-negative integer for the same `n`. */
export function scatter(n: number): number {
  const half = Math.imul(n ^ (n >>> 15) ^ 0x5bd1e995, 0x2c1b3c6d);
  return Math.imul(half ^ (half >>> 13), 0x297a2d39) >>> 2;
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function scrambled<Item>(items: readonly Item[]): Item[] {
  return times(items.length, (index) => index)
    .sort((a, b) => scatter(a) - scatter(b))
    .map((index) => items[index]!);
}
