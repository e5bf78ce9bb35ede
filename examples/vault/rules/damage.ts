// Every wound costs one hit point. A fallen guard leaves the board; a fallen thief loses the game for both.
import { job, type Context, type HurtJob, type UnitJob } from '../jobs.js';
import { include, unitNamed, type Unit } from '../world.js';
import { disturb } from './disturb.js';

export function hurt({ key }: HurtJob, { state: turn, enqueue }: Context): void {
  const unit = unitNamed(turn.world, key);
  if (unit === undefined || !('hp' in unit)) return;
  unit.hp = Math.max(0, unit.hp - 1);
  if (unit.hp === 0) enqueue(job('defeat', key, unit.cell));
}

export function defeat({ key }: UnitJob, context: Context): void {
  const unit = unitNamed(context.state.world, key)!;
  if (unit.kind === 'thief') context.state.world.status = 'lost';
  else remove(context, unit);
}

export function remove(context: Context, unit: Unit): void {
  include(context.state.world.units, unit, false);
  disturb(context, unit.cell);
}
