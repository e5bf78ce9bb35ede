// A laser shines unless its circuit is powered. The first unit in the beam stops it and is burned, once a turn at most.
// A beam that reaches an eye turns that on. Beams are worked out when needed, so there is no stored copy to go stale.
import { tileAt, type Laser } from '../board.js';
import { job, wound, type Context, type DeviceJob, type UnitJob } from '../jobs.js';
import { isPowered, isSolid, unitAt, unitNamed, type Scene } from '../world.js';
import { isLit, lightFuse } from './barrels.js';
import { setSource } from './circuits.js';

/** How many cells of its lane the beam gets through, or -1 if the laser is off. */
export function reachOf(scene: Scene, { cell, lane }: Laser): number {
  if (isPowered(scene, tileAt(scene.board, cell).tag)) return -1;
  const stop = lane.findIndex((lit) => isSolid(scene, lit) || unitAt(scene.world, lit));
  return stop < 0 ? lane.length : stop;
}

/** The job that burns whatever is in this beam, unless that would do nothing. */
export function burnBy(scene: Scene, laser: Laser): UnitJob | undefined {
  const reach = reachOf(scene, laser);
  const unit = reach >= 0 && reach < laser.lane.length ? unitAt(scene.world, laser.lane[reach]!) : undefined;
  if (unit === undefined) return undefined;
  const burns = 'hp' in unit || (unit.kind === 'barrel' && !isLit(scene.world, unit));
  return burns ? job('burn', unit.id, unit.cell) : undefined;
}

export function traceBeam({ cell }: DeviceJob, { state: turn, enqueue }: Context): void {
  const laser = turn.board.lasers.find((each) => each.cell === cell)!;
  const burning = burnBy(turn, laser);
  if (burning) enqueue(burning);
  const { eye } = laser;
  if (eye !== undefined && seesBeam(turn, eye) !== turn.world.active.includes(eye)) {
    enqueue(job('eye', tileAt(turn.board, eye).name, eye));
  }
}

export function watchEye({ cell }: DeviceJob, context: Context): void {
  setSource(context, cell, seesBeam(context.state, cell));
}

export function burn({ key }: UnitJob, context: Context): void {
  const unit = unitNamed(context.state.world, key);
  if (unit?.kind === 'barrel') lightFuse(context, unit);
  else if (unit) context.enqueue(wound(unit, 'laser'));
}

function seesBeam(scene: Scene, eye: number): boolean {
  return scene.board.lasers.some((laser) => laser.eye === eye && reachOf(scene, laser) === laser.lane.length);
}
