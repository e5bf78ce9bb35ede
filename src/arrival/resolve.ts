import type { ArrivalRule } from './rule.js';

/** Runs every rule that applies, by priority, then id, then position, and returns the ids of those that ran. */
export function resolveArrival<State, Arrival, Event>(
  state: State,
  arrival: Arrival,
  rules: readonly ArrivalRule<State, Arrival, Event>[],
  events: Event[],
): string[] {
  const ran: string[] = [];
  const ordered = [...rules].sort((a, b) => compare(a.priority ?? 0, b.priority ?? 0) || compare(a.id, b.id));
  for (const rule of ordered) {
    if (rule.applies && !rule.applies(state, arrival)) continue;
    rule.apply(state, arrival, events);
    ran.push(rule.id);
  }
  return ran;
}

function compare<Value>(a: Value, b: Value): number {
  return a === b ? 0 : a < b ? -1 : 1;
}
