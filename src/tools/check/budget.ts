/** Work is counted in values of JSON handled, never in time, so that every machine plays the same games. */

/** A prime, so as not to keep step with a game's length. */
const TURNS_PER_MEASURE = 31;

/** A unit of an examined turn's effort takes about this many times as long as one of a quick pass. */
export const EXAMINED_UNIT = 4;

export class Budget {
  spent = 0;
  private perTurn = 0;
  private turns = 0;

  constructor(public limit: number = Infinity) {}

  get isSpent(): boolean {
    return this.spent >= this.limit;
  }

  spend(effort: number): void {
    this.spent += effort;
  }

  /** Measuring may cost more than the turn did, so most turns are taken to be like the last one measured. */
  spendOnTurn(measure: () => number): void {
    if (this.turns++ % TURNS_PER_MEASURE === 0) this.perTurn = measure();
    this.spent += this.perTurn;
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
