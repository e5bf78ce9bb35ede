// What happens when a unit or an item comes to a cell, however it got there. Each rule sees what earlier ones did.
import { resolveArrival, type ArrivalRule } from 'quiesce';
import { otherPad, tileAt, type Tile } from '../board.js';
import { arrival, job, type ArriveJob, type Context, type Job } from '../jobs.js';
import { include, unitAt, type Item, type ItemKind, type Thief, type Unit, type View } from '../world.js';
import { boardBelt } from './belts.js';
import { setSource } from './circuits.js';
import { disturb } from './disturb.js';
import { deliverRelic, isExitFor, tryToWin } from './goal.js';

const GAS_TURNS = 3;

interface Arrival {
  tile: Tile;
  by: ArriveJob['by'];
  /** The unit that arrived; `undefined` if an item did. */
  unit: Unit | undefined;
  /** The thief in the cell, whether they arrived or an item came to them. */
  thief: Thief | undefined;
}

/** A rule's events are the jobs that follow from it. */
const rules: ArrivalRule<Context, Arrival, Job>[] = [
  {
    id: 'objective',
    applies: (_, { tile }) => tile.kind === 'chute',
    apply(context, here) {
      while (take(context.state.world, here, 'relic')) deliverRelic(context, here.tile.cell);
    },
  },
  {
    id: 'plug',
    applies: ({ state }, { tile }) => tile.kind === 'plug' && !state.world.active.includes(tile.cell),
    apply(context, here) {
      if (take(context.state.world, here, 'battery')) setSource(context, here.tile.cell, true);
    },
  },
  {
    // After the two above, which may have emptied the thief's hands.
    id: 'pick up',
    priority: 1,
    applies: (_, { thief }) => thief?.holding === null,
    apply({ state: { world } }, { tile, thief }) {
      const item = itemAt(world, tile, 'relic') ?? itemAt(world, tile, 'battery');
      if (item === undefined) return;
      include(world.items, item, false);
      thief!.holding = item.kind;
    },
  },
  {
    id: 'switch',
    applies: (_, { tile }) => tile.kind === 'switch',
    apply: (_, { tile }, jobs) => void jobs.push(job('switch', tile.name, tile.cell)),
  },
  {
    id: 'gas',
    applies: (_, { tile, unit }) => tile.kind === 'gas' && unit?.kind === 'thief',
    apply: (_, { thief }) => void (thief!.dizzy = GAS_TURNS),
  },
  {
    id: 'exit',
    applies: ({ state }, { tile, thief }) => thief !== undefined && isExitFor(state, thief, tile.cell),
    apply: (context, { tile }) => tryToWin(context, tile.cell),
  },
  {
    // Last, since it takes the unit away. Never on arriving by teleport, or the two pads would play catch for ever.
    id: 'teleport',
    priority: 2,
    applies: (_, { tile, unit, by }) => tile.kind === 'teleport' && unit !== undefined && by !== 'teleport',
    apply({ state: { world, board } }, { tile, unit }, jobs) {
      const pad = otherPad(board, tile);
      if (pad === undefined || unitAt(world, pad.cell)) return;
      unit!.cell = pad.cell;
      jobs.push(arrival(unit!.id, tile.cell, pad, 'teleport'));
    },
  },
];

export function arrive({ cell, from, piece, by }: ArriveJob, context: Context): void {
  const { world, board } = context.state;
  const occupant = unitAt(world, cell);
  const unit = occupant?.id === piece ? occupant : undefined;
  const thief = occupant?.kind === 'thief' ? occupant : undefined;
  const jobs: Job[] = [];
  resolveArrival(context, { tile: tileAt(board, cell), by, unit, thief }, rules, jobs);
  for (const next of jobs) context.enqueue(next);
  boardBelt(context.state, piece, cell);
  disturb(context, from);
  disturb(context, cell);
}

function itemAt(world: View, { cell }: Tile, kind: ItemKind): Item | undefined {
  return world.items.find((item) => item.cell === cell && item.kind === kind);
}

/** Uses up an item in this cell, from the floor or from the thief's hands, and returns whether there was one. */
function take(world: View, { tile, thief }: Arrival, kind: ItemKind): boolean {
  const item = itemAt(world, tile, kind);
  if (item) return include(world.items, item, false);
  if (thief?.holding !== kind) return false;
  thief.holding = null;
  return true;
}
