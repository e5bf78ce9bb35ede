/**
 * Each cell goes to the best mover that wants it, unless another is as good. The winner moves unless it would swap with
 * the cell's holder, or the holder stays. Whoever stays stops the line behind it, so a ring with no stop in it turns.
 */
import type { Board } from './board.js';
import type { BlockReason } from './types.js';

export interface Blocks {
  /** By mover: why it is blocked, if it is. */
  reasons: (BlockReason | undefined)[];
  /** By mover: who blocks it. */
  blockers: number[];
  /** By cell: the best of the movers that want it. */
  best: (number | undefined)[];
}

export function findBlocks(board: Board, swaps: boolean): Blocks {
  const { priorities, targets } = board;
  const { best, second } = rankClaims(board);
  const reasons = new Array<BlockReason | undefined>(targets.length);
  const blockers = new Array<number>(targets.length);
  const blocks = { reasons, blockers, best };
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
    stopLine(blocks, mover);
  }
  return blocks;
}

/** Blocks the line behind a mover that stays, and adds those in it to `stopped`. */
export function stopLine({ reasons, blockers, best }: Blocks, leader: number, stopped?: number[]): void {
  for (let next; (next = best[leader]) !== undefined && reasons[next] === undefined; leader = next) {
    reasons[next] = 'occupied';
    blockers[next] = leader;
    stopped?.push(next);
  }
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
