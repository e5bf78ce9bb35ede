// The doors open when the last relic has gone down a chute. The game is won when, after that, every thief stands on
// the exit with their own number. A thief who falls in that same turn still loses it.
import { tileAt } from '../board.js';
import { job, type Context, type DeviceJob } from '../jobs.js';
import { thievesOf, type Scene, type Thief } from '../world.js';
import { disturb } from './disturb.js';

export function deliverRelic(context: Context, chute: number): void {
  const { world, board } = context.state;
  if (--world.loot > 0) return;
  for (const { kind, name, cell } of board.tiles) if (kind === 'door') context.enqueue(job('door', name, cell));
  tryToWin(context, chute);
}

export function openDoor({ cell }: DeviceJob, context: Context): void {
  context.state.world.open.push(cell);
  disturb(context, cell);
}

export function isExitFor({ board }: Scene, thief: Thief, cell: number): boolean {
  const { kind, tag } = tileAt(board, cell);
  return kind === 'exit' && thief.id === `thief${tag}`;
}

export function tryToWin({ state: turn, enqueue }: Context, cell: number): void {
  const allOut = thievesOf(turn.world).every((thief) => isExitFor(turn, thief, thief.cell));
  if (allOut && turn.world.loot === 0) enqueue(job('win', 'all', cell));
}

export function win({ state: { world } }: Context): void {
  if (world.status === 'playing') world.status = 'won';
}
