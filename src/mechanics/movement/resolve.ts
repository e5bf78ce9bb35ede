/**
 * Each cell goes to the best mover that wants it, unless another is as good. The winner moves unless it would swap with
 * the cell's holder, or the holder stays. Whoever stays stops the line behind it, so a ring with no stop in it turns.
 */
import { assertArray, assertKnownOptions, mustBe } from '../../base/guards.js';
import { type Board, readBoard } from './board.js';
import { orderById } from './order.js';
import type { BlockReason, MovementOptions, MovementResult, Mover } from './types.js';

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

  const board = readBoard(movers);
  const order = orderById(board.ids);
  const { reasons, blockers } = findBlocks(board, swaps);
  const result: MovementResult<M> = { moved: [], blocked: [] };
  for (const index of order) {
    const mover = movers[index] as MovementResult<M>['moved'][number];
    const reason = reasons[index];
    if (reason !== undefined) result.blocked.push({ mover, reason, by: movers[blockers[index]!]! });
    else if (board.targets[index] !== index) result.moved.push(mover);
  }
  return result;
}

/** By mover: why it is blocked, if it is, and by whom. */
function findBlocks(board: Board, swaps: boolean): { reasons: (BlockReason | undefined)[]; blockers: number[] } {
  const { priorities, targets } = board;
  const { best, second } = rankClaims(board);
  const reasons = new Array<BlockReason | undefined>(targets.length);
  const blockers = new Array<number>(targets.length);
  for (let mover = 0; mover < targets.length; mover++) {
    const target = targets[mover]!;
    if (target !== mover) {
      const rival = best[target] === mover ? second[target] : best[target];
      const contested = rival !== undefined && priorities[rival]! <= priorities[mover]!;
      if (!contested && (swaps || target >= targets.length || targets[target] !== mover)) continue;
      // This replaces `occupied`, if its leader was stopped first.
      reasons[mover] = contested ? 'contested' : 'swap';
      blockers[mover] = contested ? rival : target;
    }
    // It stays, and so does the line behind it.
    for (let leader = mover, next; (next = best[leader]) !== undefined && reasons[next] === undefined; leader = next) {
      reasons[next] = 'occupied';
      blockers[next] = leader;
    }
  }
  return { reasons, blockers };
}

/** By cell: the best two of the movers that want it. */
function rankClaims(board: Board): Record<'best' | 'second', (number | undefined)[]> {
  const { targets, cellCount } = board;
  const best = new Array<number | undefined>(cellCount);
  const second = new Array<number | undefined>(cellCount);
  for (let mover = 0; mover < targets.length; mover++) {
    const target = targets[mover]!;
    if (target === mover) continue;
    const leading = best[target];
    if (beats(board, mover, leading)) {
      best[target] = mover;
      if (leading !== undefined) second[target] = leading;
    } else if (beats(board, mover, second[target])) second[target] = mover;
  }
  return { best, second };
}

function beats({ ids, priorities }: Board, mover: number, rival: number | undefined): boolean {
  if (rival === undefined) return true;
  return priorities[mover] !== priorities[rival] ? priorities[mover]! < priorities[rival]! : ids[mover]! < ids[rival]!;
}
