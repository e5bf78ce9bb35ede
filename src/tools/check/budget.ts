/**
 * Effort is counted in values of JSON handled, not in time, so that every machine plays the same games. The count cannot
 * see how slow a game's rules are, so the clock has the last word.
 */
import type { Frame } from './frame.js';

/** The clock is read once in this much effort. */
const CLOCK_STRIDE = 200;

/** A quick turn is measured once in this many. It is a prime, so as not to keep step with a game's length. */
const TURNS_PER_MEASURE = 31;

// eslint-disable-next-line no-restricted-globals -- it only ever cuts a search short
export const now = (): number => performance.now();

export class Budget {
  spent = 0;
  /** The clock ended the work before its effort was spent. */
  isCutShort = false;
  private perTurn = 0;
  private quickTurns = 0;
  private deadline = Infinity;
  private nextClockReading = 0;

  constructor(
    public limit: number = Infinity,
    public timeLeftMs: number = Infinity,
  ) {}

  /** The clock runs only during this work, so that budgets can take turns. */
  timed<Result>(work: () => Result): Result {
    this.deadline = now() + this.timeLeftMs;
    const result = work();
    this.timeLeftMs = this.deadline - now();
    this.deadline = Infinity;
    this.isCutShort ||= this.timeLeftMs <= 0 && this.spent < this.limit;
    return result;
  }

  spend(effort: number): void {
    this.spent += effort;
  }

  /** Hands over the effort that is left. */
  leaveTo(heir: Budget): void {
    if (this.isSpent) return;
    heir.limit += this.limit - this.spent;
    this.limit = this.spent;
  }

  /** The rules' own time can only be guessed: up to a point, a richer frame has more rules for each of its values. */
  spendOnQuickTurn(frame: Frame): void {
    if (this.quickTurns++ % TURNS_PER_MEASURE === 0) {
      const size = effortOfFrame(frame);
      this.perTurn = size * Math.min(0.3 + size / 300, 1.4);
    }
    this.spent += this.perTurn;
  }

  get isSpent(): boolean {
    if (this.spent >= this.limit || this.isCutShort) return true;
    if (this.spent < this.nextClockReading) return false;
    this.nextClockReading = this.spent + CLOCK_STRIDE;
    return (this.isCutShort = now() >= this.deadline);
  }
}

export function effortOfFrame({ state, views }: Frame): number {
  let effort = effortOf(state);
  for (const { observe, legalCommands } of views) effort += 2 + effortOf(observe) + effortOf(legalCommands);
  return effort;
}

/** A property costs far more to copy or compare than a plain item of an array. */
export function effortOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? 0.25 + value.length / 256 : 0.25;
  let effort = 2;
  if (Array.isArray(value)) for (const item of value) effort += effortOf(item);
  else for (const key in value) effort += 4 + effortOf((value as Record<string, unknown>)[key]);
  return effort;
}
