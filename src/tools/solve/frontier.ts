/** What waits to be explored, lowest bound first. Bounds are counts of turns, so few differ, and each has a list. */
export class Frontier<Item> {
  private readonly byBound = new Map<number, Item[]>();
  private lowest = Infinity;

  /** Among equal bounds, oldest first finds the earliest listed commands; newest first follows an estimate to its end. */
  constructor(private readonly order: 'oldest first' | 'newest first') {}

  add(item: Item, bound: number): void {
    const items = this.byBound.get(bound);
    if (items === undefined) this.byBound.set(bound, [item]);
    else items.push(item);
    if (bound < this.lowest) this.lowest = bound;
  }

  take(): Item | undefined {
    const { byBound } = this;
    while (byBound.get(this.lowest)?.length === 0) {
      byBound.delete(this.lowest);
      this.lowest = Infinity;
      for (const bound of byBound.keys()) this.lowest = Math.min(this.lowest, bound);
      if (this.order === 'oldest first') byBound.get(this.lowest)?.reverse();
    }
    return byBound.get(this.lowest)?.pop();
  }
}
