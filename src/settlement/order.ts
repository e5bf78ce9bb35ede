import type { Ticket } from './ticket.js';

/** A wave runs by priority, then kind, then key, then the order of enqueueing. */
export function sortWave<Job>(wave: Ticket<Job>[]): Ticket<Job>[] {
  return wave.sort((a, b) => compare(a.priority, b.priority) || compare(a.kind, b.kind) || compare(a.key, b.key));
}

function compare<Value>(a: Value, b: Value): number {
  return a === b ? 0 : a < b ? -1 : 1;
}
