// A blast reaches the eight cells around its barrel. A fuse is a deferred job: the turn stores it in the world, and the
// next turn rechecks it and seeds it again.
import { around, tileAt } from '../board.js';
import { job, wound, type Context, type FuseJob, type UnitJob } from '../jobs.js';
import { unitAt, unitNamed, type Unit, type View } from '../world.js';
import { remove } from './damage.js';

const FUSE_TURNS = 4;
const DIZZY_TURNS = 2;

export function blast({ key }: UnitJob, context: Context): void {
  const { state: turn, enqueue } = context;
  const barrel = unitNamed(turn.world, key)!;
  remove(context, barrel);
  for (const cell of around(turn.board, barrel.cell)) {
    const { kind, name } = tileAt(turn.board, cell);
    if (kind === 'switch') enqueue(job('switch', name, cell));
    const unit = unitAt(turn.world, cell);
    if (unit === undefined) continue;
    if (unit.kind === 'thief') unit.dizzy = Math.max(unit.dizzy, DIZZY_TURNS);
    if (unit.kind === 'barrel') enqueue(job('blast', unit.id, cell));
    else enqueue('hp' in unit ? wound(unit, 'blast') : job('defeat', unit.id, cell));
  }
}

export function isLit(world: View, barrel: Unit): boolean {
  return world.fuses.some((fuse) => fuse.key === barrel.id);
}

export function lightFuse({ defer }: Context, barrel: Unit): void {
  defer({ ...job('fuse', barrel.id, barrel.cell), turns: FUSE_TURNS });
}

/** Since a fuse was deferred, its barrel may have moved, or gone up in another's blast. */
export function recheckFuse(world: View, fuse: FuseJob): FuseJob | undefined {
  const barrel = unitNamed(world, fuse.key);
  return barrel && { ...fuse, cell: barrel.cell };
}

export function burnFuse(fuse: FuseJob, { enqueue, defer }: Context): void {
  if (fuse.turns > 1) defer({ ...fuse, turns: fuse.turns - 1 });
  else enqueue(job('blast', fuse.key, fuse.cell));
}
