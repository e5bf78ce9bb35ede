/**
 * Each cell goes to the best mover that wants it, unless another is as good. The winner moves unless it would swap with
 * the cell's holder, or the holder stays. Whoever stays stops the line behind it, so a ring with no stop in it turns.
 */
import { assertArray, assertKnownOptions, mustBe } from '../../base/guards.js';
import { type Piece, readPiece, repeatedId, sharedCell } from './piece.js';
import { sortById } from './sort.js';
import type { BlockReason, Cell, MovementOptions, MovementResult, Mover } from './types.js';

/**
 * Judges moves that are made at the same time, whatever their order in `movers`. It changes nothing: the caller makes
 * the moves in `moved`, after which no two share a cell.
 *
 * @throws `TypeError` for a malformed mover, and for a repeated `id` or `from`.
 */
export function resolveMovement<M extends Mover>(
  movers: readonly M[],
  options: MovementOptions = {},
): MovementResult<M> {
  assertArray(movers, 'movers');
  assertKnownOptions(options, 'resolveMovement', ['swaps']);
  const { swaps = false } = options;
  if (typeof swaps !== 'boolean') throw new TypeError(mustBe('resolveMovement swaps', 'true or false', swaps));

  const pieces = new Array<Piece<M>>(movers.length);
  for (let index = 0; index < pieces.length; index++) pieces[index] = readPiece(movers[index], index);
  sortById(pieces);
  const holders = new Map<Cell, Piece<M>>();
  const claims = new Map<Cell, Piece<M>>();
  let previous: Piece | undefined;
  for (const piece of pieces) {
    if (piece.id === previous?.id) throw repeatedId(piece);
    previous = piece;
    const other = holders.get(piece.from);
    if (other) throw sharedCell(other, piece);
    holders.set(piece.from, piece);
  }
  const going = pieces.filter((piece) => piece.to !== piece.from);
  for (const piece of going) {
    const best = claims.get(piece.to);
    if (best === undefined || piece.priority < best.priority) claims.set(piece.to, piece);
  }
  for (const piece of going) {
    const best = claims.get(piece.to)!;
    if (best === piece) continue;
    block(piece, 'contested', best);
    if (best.priority === piece.priority && best.reason === undefined) block(best, 'contested', piece);
  }
  for (const piece of going) {
    const holder = holders.get(piece.to);
    if (piece.reason || holder === undefined) continue;
    if (!swaps && holder.to === piece.from) block(piece, 'swap', holder);
    else holder.follower = piece;
  }
  for (const piece of pieces) {
    if (piece.to !== piece.from && piece.reason === undefined) continue;
    for (let leader = piece; leader.follower && !leader.follower.reason; leader = leader.follower) {
      block(leader.follower, 'occupied', leader);
    }
  }
  const result: MovementResult<M> = { moved: [], blocked: [] };
  for (const { mover, reason, by } of going) {
    if (reason) result.blocked.push({ mover, reason, by: by!.mover });
    else result.moved.push(mover as MovementResult<M>['moved'][number]);
  }
  return result;
}

function block<M>(piece: Piece<M>, reason: BlockReason, by: Piece<M>): void {
  piece.reason = reason;
  piece.by = by;
}
