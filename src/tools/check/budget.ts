/**
 * Effort is counted in values of JSON handled, not in time, so that every machine plays the same games. The count cannot
 * see how slow a game's rules are, so the clock has the last word.
 */

/** Several times what any allowance takes with ordinary rules, and under the 5 s that test runners give a test. */
const BACKSTOP_MS = 4000;

/** The clock is read once in this much effort. */
const CLOCK_STRIDE = 200;

// eslint-disable-next-line no-restricted-globals -- it only ever cuts a search short
const now = (): number => performance.now();

export class Budget {
  private spent = 0;
  private limit = Infinity;
  private deadline = Infinity;
  private nextClockReading = 0;

  /** Starts the clock. */
  open(): void {
    this.deadline = now() + BACKSTOP_MS;
  }

  allow(effort: number): void {
    this.limit = this.spent + effort;
  }

  spend(effort: number): void {
    this.spent += effort;
  }

  get isSpent(): boolean {
    if (this.spent >= this.nextClockReading) {
      if (now() >= this.deadline) return true;
      this.nextClockReading = this.spent + CLOCK_STRIDE;
    }
    return this.spent >= this.limit;
  }
}

/** A property costs far more to copy or compare than a plain item of an array. */
export function effortOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? 0.25 + value.length / 256 : 0.25;
  let effort = 2;
  if (Array.isArray(value)) for (const item of value) effort += effortOf(item);
  else for (const key in value) effort += 4 + effortOf((value as Record<string, unknown>)[key]);
  return effort;
}
