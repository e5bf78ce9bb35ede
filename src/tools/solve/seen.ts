/** A slot is the two halves of a fingerprint, and one more than the fewest turns that reached it, or 0 while free. */
const SLOT = 3;

/** The keys that a search has reached. An open-addressed table, outside the heap, that is 3/8 to 3/4 full. */
export class Seen {
  size = 0;
  private mask = 255;
  private slots = new Int32Array(SLOT * (this.mask + 1));

  /** Whether this key is new, or was only reached in more turns. */
  improve(high: number, low: number, turns: number): boolean {
    const at = this.find(high, low);
    const known = this.slots[at + 2]!;
    if (known !== 0 && known <= turns + 1) return false;
    this.fill(at, high, low, turns + 1);
    if (known === 0 && ++this.size > 0.75 * this.mask) this.grow();
    return true;
  }

  private find(high: number, low: number): number {
    const { slots, mask } = this;
    // A key that is an integer is its own fingerprint, and may have no low bits.
    const spread = Math.imul(high ^ (high >>> 16), 0x9e3779b1);
    for (let slot = spread ^ (spread >>> 15); ; slot++) {
      const at = SLOT * (slot & mask);
      if (slots[at + 2] === 0 || (slots[at] === high && slots[at + 1] === low)) return at;
    }
  }

  private fill(at: number, high: number, low: number, mark: number): void {
    this.slots[at] = high;
    this.slots[at + 1] = low;
    this.slots[at + 2] = mark;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.mask = 2 * this.mask + 1;
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] !== 0) this.fill(this.find(old[at]!, old[at + 1]!), old[at]!, old[at + 1]!, old[at + 2]!);
    }
  }
}
