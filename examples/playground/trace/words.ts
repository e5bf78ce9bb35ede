/** Plain text about jobs. It needs no page, so the bot's worker can use it too. */
import type { SettlementJob } from 'quiesce';

export const MAX_NAME = 160;

/** A very long name keeps both its ends. */
export function nameOf({ kind, key }: SettlementJob): string {
  const name = `${kind}:${key}`;
  return name.length > MAX_NAME ? `${name.slice(0, MAX_NAME / 2)}…${name.slice(-MAX_NAME / 2)}` : name;
}

export function describeLoop(cycle: readonly SettlementJob[]): string {
  return `loops (${cycle.map(nameOf).join(' → ')})`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}
