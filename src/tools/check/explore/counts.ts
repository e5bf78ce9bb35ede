/** How often each value occurs among the items at one path, and each text among the items of the whole state. */
import { Kind, Variable } from './facts.js';
import type { Variables } from './variables.js';

/** Items with more different values than this are not counted. */
const MOST_COUNTED = 100;

class Count extends Variable {
  /** The change in the state being read. */
  pending = 0;
  /** Of the same text at every path. */
  total: Count | undefined;
}

export class PathCounts {
  readonly kind = new Kind('count');
  readonly byValue = new Map<unknown, Count>();
}

export class Counts {
  private readonly totals = new Kind('count');
  private readonly firstOf = new Map<string, Count>();
  private changed: Count[] = [];

  add({ kind, byValue }: PathCounts, value: unknown, change: number): void {
    if (kind.isMuted) return;
    let count = byValue.get(value);
    if (!count) {
      byValue.set(value, (count = new Count(kind, 0)));
      kind.isMuted = byValue.size > MOST_COUNTED;
      if (typeof value === 'string') this.link(count, value);
    }
    this.change(count, change);
    if (count.total) this.change(count.total, change);
  }

  /** Only once the whole state is read, so that a piece that moves does not change its count. */
  settle(variables: Variables, isFirstState: boolean): void {
    for (const count of this.changed) {
      const value = (count.value as number) + count.pending;
      count.pending = 0;
      if (isFirstState) count.value = value;
      else variables.set(count, value);
    }
    this.changed = [];
  }

  /** A card that goes from deck to hand to discard pile is still one of the player's. */
  private link(count: Count, text: string): void {
    const first = this.firstOf.get(text);
    if (first) count.total = first.total ??= new Count(this.totals, (first.value as number) + first.pending);
    else this.firstOf.set(text, count);
  }

  private change(count: Count, change: number): void {
    if (count.pending === 0) this.changed.push(count);
    count.pending += change;
  }
}
