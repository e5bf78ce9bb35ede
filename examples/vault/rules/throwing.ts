// A thrown item flies straight, through bars too, until something stops it, and drops on the last floor it crossed.
// It sets off a barrel, wounds a guard, and is caught by a thief with empty hands.
import { neighbour, tileAt } from '../board.js';
import { arrival, job, wound, type Context, type FlyJob } from '../jobs.js';
import { isFloor, isSolid, unitAt } from '../world.js';
import { boardBelt, wakeRiders } from './belts.js';

export function fly({ cell: from, item, direction }: FlyJob, context: Context): void {
  const { state: turn, wave, enqueue } = context;
  const { world, board } = turn;
  let landing = from;
  for (let cell = neighbour(board, from, direction); !isSolid(turn, cell); cell = neighbour(board, cell, direction)) {
    const unit = unitAt(world, cell);
    if (unit?.kind === 'barrel') enqueue(job('blast', unit.id, cell));
    if (unit?.kind === 'guard') enqueue(wound(unit, item));
    if (unit ? unit.kind === 'thief' && unit.holding === null : isFloor(turn, cell)) landing = cell;
    if (unit) break;
  }
  world.items.push({ kind: item, cell: landing });
  enqueue(arrival(item, from, tileAt(board, landing), 'throw'));
  if (turn.belts.pass !== wave) return;
  // The belts are about to move, and take it along before it has arrived.
  boardBelt(turn, item, landing);
  wakeRiders(context);
}
