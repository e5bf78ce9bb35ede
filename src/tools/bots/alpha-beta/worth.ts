/** How good a game is for the seat that searches. Worths compare field by field, so no lead is too large or too small. */
export interface Worth {
  /** An evaluation, 0 for a draw, or ±Infinity for a game that is won or lost. */
  readonly value: number;
  /** The seat's lead in a finished game. */
  readonly lead: number;
  /** A whole number that is higher for an earlier win or a later loss. */
  readonly timing: number;
}

export const LOWEST: Worth = { value: -Infinity, lead: -Infinity, timing: -Infinity };
export const HIGHEST: Worth = { value: Infinity, lead: Infinity, timing: Infinity };
export const DRAW: Worth = { value: 0, lead: 0, timing: 0 };

export function unfinished(value: number): Worth {
  return { value, lead: 0, timing: 0 };
}

export function finished(lead: number, turns: number): Worth {
  if (lead === 0) return DRAW;
  return lead > 0 ? { value: Infinity, lead, timing: -turns } : { value: -Infinity, lead, timing: turns };
}

export function isAbove(one: Worth, other: Worth): boolean {
  if (one.value !== other.value) return one.value > other.value;
  return one.lead !== other.lead ? one.lead > other.lead : one.timing > other.timing;
}

/** A bound just above a worth, or just below it, with no game's worth in between. */
export function nextTo({ value, lead, timing }: Worth, direction: 1 | -1): Worth {
  return { value, lead, timing: timing + direction / 2 };
}
