/**
 * Rules run by priority, then id, then position.
 *
 * A game asks about the same rules again and again, so the last few orders are remembered. Each is checked against the
 * array before each use and is never changed, so neither a stale one nor a nested call can alter a result.
 */
import { assertArray, mustBe } from '../base/guards.js';
import { type AnyRule, checkRule } from './rule.js';

/** A rule, with what decided its place when the call began. */
export interface Ranked {
  readonly rule: AnyRule;
  readonly id: string;
  readonly priority: number;
  readonly position: number;
}

const REMEMBERED = 8;
/** A ring. An order also fits a copy of its array, and the array's first rule tells most of them apart. */
const recent: { first: AnyRule | undefined; order: readonly Ranked[] }[] = [];
let oldest = 0;

export function orderOf(rules: readonly AnyRule[]): readonly Ranked[] {
  assertArray(rules, 'arrival rules');
  const first = rules[0];
  for (let index = 0; index < recent.length; index++) {
    const known = recent[index]!;
    if (known.first === first && fits(known.order, rules)) return known.order;
  }
  const order = rank(rules);
  recent[oldest++] = { first, order };
  if (oldest === REMEMBERED) oldest = 0;
  return order;
}

function fits(order: readonly Ranked[], rules: readonly AnyRule[]): boolean {
  if (order.length !== rules.length) return false;
  for (let place = 0; place < order.length; place++) {
    const { rule, id, priority, position } = order[place]!;
    if (rules[position] !== rule) return false;
    const { id: idNow, priority: priorityNow = 0 } = rule;
    // Unlike `===`, V8's `Object.is` knows a string to equal itself without making a call.
    if (!Object.is(idNow, id) || priorityNow !== priority) return false;
  }
  return true;
}

function rank(rules: readonly AnyRule[]): Ranked[] {
  const order = new Array<Ranked>(rules.length);
  for (let position = 0; position < order.length; position++) {
    const rule = rules[position];
    if (!rule) throw new TypeError(mustBe(`arrival rule at index ${position}`, 'an object', rule));
    const { id, priority = 0 } = rule;
    checkRule(rule, id, priority, position);
    order[position] = { rule, id, priority, position };
  }
  sort(order, 0, order.length);
  return order;
}

function precedes(a: Ranked, b: Ranked): boolean {
  return a.priority !== b.priority ? a.priority < b.priority : a.id < b.id;
}

/** A merge sort, which keeps ties in order. `Array.prototype.sort` cannot inline the comparison. `to` is excluded. */
function sort(order: Ranked[], from: number, to: number): void {
  if (to - from > 8) {
    const middle = (from + to) >> 1;
    sort(order, from, middle);
    sort(order, middle, to);
    if (precedes(order[middle]!, order[middle - 1]!)) merge(order, from, middle, to);
    return;
  }
  for (let next = from + 1; next < to; next++) {
    const ranked = order[next]!;
    let place = next;
    for (; place > from && precedes(ranked, order[place - 1]!); place--) order[place] = order[place - 1]!;
    order[place] = ranked;
  }
}

function merge(order: Ranked[], from: number, middle: number, to: number): void {
  const firstHalf = order.slice(from, middle);
  for (let left = 0, right = middle, place = from; left < firstHalf.length; place++) {
    order[place] = right < to && precedes(order[right]!, firstHalf[left]!) ? order[right++]! : firstHalf[left++]!;
  }
}
