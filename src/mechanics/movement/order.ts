/**
 * Ids are dealt into piles by the first code unit in which they differ, until each pile is short enough for insertion.
 * `Array.prototype.sort` would take longer than the rest of the call, since it compares whole strings again and again.
 */
import { describeValue } from '../../base/describe.js';

/** The longest pile that is sorted by insertion. */
const SHORT = 8;

/** A stretch of the order, `to` excluded, whose ids are known to agree on their first `depth` code units. */
interface Pile {
  from: number;
  to: number;
  depth: number;
}

/** The indexes of `ids`, in their lexical order. Throws if one is repeated. */
export function orderById(ids: readonly string[]): number[] {
  const order = new Array<number>(ids.length);
  for (let index = 0; index < order.length; index++) order[index] = index;
  const piles: Pile[] = [{ from: 0, to: order.length, depth: 0 }];
  for (let pile; (pile = piles.pop());) {
    if (pile.to - pile.from <= SHORT) sortByInsertion(ids, order, pile);
    else deal(ids, order, pile, piles);
  }
  return order;
}

function sortByInsertion(ids: readonly string[], order: number[], { from, to }: Pile): void {
  for (let next = from + 1; next < to; next++) {
    const index = order[next]!;
    const id = ids[index]!;
    let place = next;
    for (; place > from && id <= ids[order[place - 1]!]!; place--) order[place] = order[place - 1]!;
    if (place < next && id === ids[order[place + 1]!]) throw repeated(id);
    order[place] = index;
  }
}

/** A counting sort by one code unit. Adds to `piles` those that it makes and that need more sorting. */
function deal(ids: readonly string[], order: number[], { from, to, depth }: Pile, piles: Pile[]): void {
  const at = sharedLength(ids, order, from, to, depth);
  const hand = new Array<number>(to - from);
  const digits = new Array<number>(to - from);
  let count = 0;
  let start = from;
  let low = 0xffff;
  let high = 0;
  for (let place = from; place < to; place++) {
    const index = order[place]!;
    const id = ids[index]!;
    if (id.length === at) {
      // It is a prefix of all the others, and so comes first.
      if (start > from) throw repeated(id);
      order[start++] = index;
      continue;
    }
    const digit = (digits[count] = id.charCodeAt(at));
    hand[count++] = index;
    if (digit < low) low = digit;
    if (digit > high) high = digit;
  }

  // So that there are not many more piles than ids, digits that lie far apart share them, and are dealt again.
  const shift = Math.max(0, Math.clz32(8 * count) - Math.clz32(high - low));
  const cursors = new Array<number>(((high - low) >> shift) + 1).fill(0);
  for (let card = 0; card < count; card++) cursors[(digits[card]! - low) >> shift]!++;
  for (let pile = 0; pile < cursors.length; pile++) {
    const size = cursors[pile]!;
    if (size > 1) piles.push({ from: start, to: start + size, depth: shift === 0 ? at + 1 : at });
    cursors[pile] = start;
    start += size;
  }
  for (let card = 0; card < count; card++) order[cursors[(digits[card]! - low) >> shift]!++] = hand[card]!;
}

/** How long a prefix the ids of a pile share. */
function sharedLength(ids: readonly string[], order: number[], from: number, to: number, depth: number): number {
  const first = ids[order[from]!]!;
  for (; depth < first.length; depth++) {
    const unit = first.charCodeAt(depth);
    for (let place = from + 1; place < to; place++) {
      const id = ids[order[place]!]!;
      if (depth === id.length || id.charCodeAt(depth) !== unit) return depth;
    }
  }
  return depth;
}

function repeated(id: string): TypeError {
  return new TypeError(`two movers have the id ${describeValue(id)}; each may make one move`);
}
