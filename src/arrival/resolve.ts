import { orderOf } from './order.js';
import { type ArrivalRule, refusePromise } from './rule.js';

/**
 * Runs every rule that applies, by priority, then id, then position, and returns their ids in the order they ran.
 * The order is fixed when the call starts. `rules` is not changed; `events` is handed to each `apply` as it is.
 *
 * @throws `TypeError` for a malformed rule, before any rule runs, and for a rule that returns a promise.
 */
export function resolveArrival<State, Arrival, Event>(
  state: State,
  arrival: Arrival,
  rules: readonly ArrivalRule<State, Arrival, Event>[],
  events: Event[],
): string[] {
  const order = orderOf(rules);
  // Often just one rule runs, and an array made around its id costs far less than a push onto an empty one.
  let ran: string[] | undefined;
  for (let place = 0; place < order.length; place++) {
    const { rule, id, position } = order[place]!;
    const eligible = rule.applies === undefined || rule.applies(state, arrival);
    if (!eligible) continue;
    if (eligible !== true) refusePromise(eligible, 'applies', id, position);
    const returned: unknown = rule.apply(state, arrival, events);
    if (returned !== undefined) refusePromise(returned, 'apply', id, position);
    if (ran === undefined) ran = [id];
    else ran.push(id);
  }
  return ran ?? [];
}
