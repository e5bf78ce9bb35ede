/** A place that holds at most one mover. `1` and `'1'` are different cells. */
export type Cell = string | number;

/** Anything that takes up a cell, moving or not. Add any fields of your own. */
export interface Mover {
  /** Unique. Orders the result, lexically: `'10'` comes before `'9'`. */
  id: string;
  /** The cell that it holds. Unique. */
  from: Cell;
  /** The cell that it wants. Without one, or with `from`, it stays. */
  to?: Cell | undefined;
  /** Lower wins a contested cell, and a tie stops them all. Any number but NaN. Default 0. */
  priority?: number | undefined;
}

/** What `resolveMovement` allows. */
export interface MovementOptions<M extends Mover = Mover> {
  /** Whether two movers may trade places. Default `false`. */
  swaps?: boolean | undefined;
  /** Names the body that a mover is part of, if any. The movers of one body move together or not at all. */
  bodyOf?: ((mover: M) => string | undefined) | undefined;
}

/**
 * The first of these that comes to hold.
 *
 * - `contested`: another mover wants that cell, at an equal or lower priority.
 * - `swap`: it and the holder of that cell would trade places, and `swaps` is off.
 * - `occupied`: the holder of that cell stays, or is blocked.
 * - `body`: another mover of its body is blocked.
 */
export type BlockReason = 'contested' | 'swap' | 'occupied' | 'body';

/** A mover that wanted to move, and may not. */
export interface BlockedMove<M extends Mover = Mover> {
  mover: M;
  reason: BlockReason;
  /** The best rival, the holder of the cell, or the mover that stopped its body. Among equals, the first by id. */
  by: M;
}

/** Your own objects, unchanged, in order of id. A mover that asked to stay is in neither list. */
export interface MovementResult<M extends Mover = Mover> {
  moved: (M & { to: NonNullable<M['to']> })[];
  blocked: BlockedMove<M>[];
}
