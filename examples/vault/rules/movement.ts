// Thieves, guards and belts all move through `resolveMovement`, so a clash on belts ends just as one on foot does.
// The vault adds one rule: a load that is pushed two ways at once is torn, and stays.
import { resolveMovement, type BlockReason } from 'quiesce';
import type { Unit } from '../world.js';

export interface Move<Piece = Unit> {
  unit: Piece;
  from: number;
  /** The caller has checked the terrain; only other units can still be in the way. */
  to: number;
}

/** A move that was not made. `unit` and `by` are units' ids; a torn load is stopped by itself. */
export interface Blocked extends Move<string> {
  reason: BlockReason | 'torn';
  by: string;
}

interface Outcome {
  moved: Move[];
  blocked: Blocked[];
}

/** Makes the moves that succeed. */
export function moveTogether(units: readonly Unit[], moves: readonly Move[]): Outcome {
  const outcome = settleClashes(units, moves);
  for (const { unit, to } of outcome.moved) unit.cell = to;
  return outcome;
}

/** Which moves succeed; it makes none. `units` is everything that takes up a cell, moving or not. */
export function settleClashes(units: readonly Unit[], moves: readonly Move[]): Outcome {
  const blocked: Blocked[] = [];
  if (moves.length === 0) return { moved: [], blocked };
  const movers = [];
  for (const { unit, from, to } of moves) {
    const { id } = unit;
    if (!moves.some((other) => other.unit === unit && other.to !== to)) movers.push({ id, unit, from, to });
    else blocked.push({ unit: id, from, to, reason: 'torn', by: id });
  }
  // Of those that stay, only the ones in someone's way matter.
  for (const unit of units) {
    const { id, cell } = unit;
    if (!moves.some(({ to }) => to === cell) || movers.some((mover) => mover.unit === unit)) continue;
    movers.push({ id, unit, from: cell, to: cell });
  }

  const outcome = resolveMovement(movers);
  for (const { mover, reason, by } of outcome.blocked) {
    blocked.push({ unit: mover.id, from: mover.from, to: mover.to, reason, by: by.id });
  }
  return { moved: outcome.moved, blocked };
}
