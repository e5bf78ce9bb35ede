// The one place that knows who cares when a cell changes. A rule that fills, empties, opens or closes a cell calls it.
import { tileAt } from '../board.js';
import { job, type Context } from '../jobs.js';
import { isPowered } from '../world.js';
import { wakeRiders } from './belts.js';

export function disturb(context: Context, cell: number): void {
  const { state: turn, enqueue } = context;
  const { world, board } = turn;
  const { kind, name, tag, lasers } = tileAt(board, cell);
  if (kind === 'plate') enqueue(job('plate', name, cell));
  if (kind === 'gate' && world.open.includes(cell) && !isPowered(turn, tag)) enqueue(job('gate', name, cell));
  for (const laser of lasers) enqueue(job('beam', tileAt(board, laser.cell).name, laser.cell));
  wakeRiders(context);
}
