// A circuit is powered while any plate, switch, plug or eye with its letter is on. That opens its gates and cuts its
// lasers. Only a real change wakes anything, which is why a sanely wired level comes to rest.
import { tileAt } from '../board.js';
import { job, type Context, type DeviceJob } from '../jobs.js';
import { include, isOccupied, isPowered } from '../world.js';
import { disturb } from './disturb.js';

/** Turns a plate, switch, plug or eye on or off. */
export function setSource({ state: turn, enqueue }: Context, source: number, on: boolean): void {
  if (!include(turn.world.active, source, on)) return;
  const circuit = tileAt(turn.board, source).tag;
  for (const { kind, name, cell, tag } of turn.board.tiles) {
    if (kind === 'gate' && tag === circuit) enqueue(job('gate', name, cell));
    if (kind === 'laser' && tag === circuit) enqueue(job('beam', name, cell));
  }
}

export function weighPlate({ cell }: DeviceJob, context: Context): void {
  setSource(context, cell, isOccupied(context.state.world, cell));
}

export function flipSwitch({ cell }: DeviceJob, context: Context): void {
  setSource(context, cell, !context.state.world.active.includes(cell));
}

/** A gate never closes on anything: it is looked at again when its cell is left. */
export function workGate({ cell }: DeviceJob, context: Context): void {
  const { world, board } = context.state;
  const open = isPowered(context.state, tileAt(board, cell).tag) || isOccupied(world, cell);
  if (include(world.open, cell, open)) disturb(context, cell);
}
