import { assertArray, assertFunction, assertKnownOptions, mustBe } from '../../base/guards.js';
import { findBlocks } from './blocks.js';
import { readBodies, stopBodies } from './bodies.js';
import { readBoard } from './board.js';
import { orderById } from './order.js';
import type { MovementOptions, MovementResult, Mover } from './types.js';

/**
 * Judges moves that are made at the same time, whatever their order in `movers`. It changes nothing: the caller makes
 * the moves in `moved`, after which no two share a cell.
 *
 * @throws `TypeError` for a malformed mover, and for a repeated `id` or `from`.
 */
export function resolveMovement<M extends Mover>(
  movers: readonly M[],
  options: MovementOptions<M> = {},
): MovementResult<M> {
  assertArray(movers, 'movers');
  assertKnownOptions(options, 'resolveMovement', ['swaps', 'bodyOf']);
  const { swaps = false, bodyOf } = options;
  if (typeof swaps !== 'boolean') throw new TypeError(mustBe('resolveMovement swaps', 'true or false', swaps));
  if (bodyOf !== undefined) assertFunction(bodyOf, 'resolveMovement bodyOf');

  const board = readBoard(movers);
  const order = orderById(board.ids);
  const blocks = findBlocks(board, swaps);
  if (bodyOf !== undefined) stopBodies(readBodies(movers, board, bodyOf), board, blocks);

  const { reasons, blockers } = blocks;
  const result: MovementResult<M> = { moved: [], blocked: [] };
  for (const index of order) {
    const mover = movers[index] as MovementResult<M>['moved'][number];
    const reason = reasons[index];
    if (reason !== undefined) result.blocked.push({ mover, reason, by: movers[blockers[index]!]! });
    else if (board.targets[index] !== index) result.moved.push(mover);
  }
  return result;
}
