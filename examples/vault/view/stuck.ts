// Whether a relic is lost for good. It works out all that the pieces might yet reach, and errs on the side of hope:
// nothing stands in another's way, time never runs out, and a gate that could ever open stays open.
import {
  around,
  boardOf,
  DIRECTIONS,
  isWall,
  neighbour,
  otherPad,
  tileAt,
  type Direction,
  type Tile,
} from '../board.js';
import { isOccupied, thievesOf, type ItemKind, type Scene, type View } from '../world.js';

/** The cells that each sort of piece might get to. They only grow. */
type Reach = Record<'thief' | 'guard' | 'crate' | 'barrel' | ItemKind, Set<number>>;

export function isStuck(world: View): boolean {
  const scene = { world, board: boardOf(world) };
  const reach = reachOf(scene);
  return world.items.some(({ kind, cell }) => kind === 'relic' && !isRetrievable(scene, reach, cell));
}

/** Whether a thief or a chute might get what lies here, where it is or where belts take it. */
function isRetrievable({ board }: Scene, reach: Reach, start: number): boolean {
  const path = new Set([start]);
  for (const cell of path) {
    const { kind, belt } = tileAt(board, cell);
    if (kind === 'chute' || reach.thief.has(cell)) return true;
    if (belt) path.add(neighbour(board, cell, belt));
  }
  return false;
}

function reachOf(scene: Scene): Reach {
  const { world, board } = scene;
  const cellsOf = (sort: keyof Reach): Set<number> => {
    const pieces = [...world.units, ...world.items].filter(
      (piece) => piece.kind === sort || ('holding' in piece && piece.holding === sort),
    );
    return new Set(pieces.map(({ cell }) => cell));
  };
  const sorts = ['thief', 'guard', 'crate', 'barrel', 'relic', 'battery'] as const;
  const reach = Object.fromEntries(sorts.map((sort) => [sort, cellsOf(sort)])) as Reach;
  const size = (): number => sorts.reduce((sum, sort) => sum + reach[sort].size, 0);
  for (let before = -1; before < size();) {
    before = size();
    for (const sort of sorts) {
      for (const cell of reach[sort]) {
        for (const next of nextCells(scene, reach, sort, tileAt(board, cell))) reach[sort].add(next);
      }
    }
  }
  return reach;
}

function nextCells(scene: Scene, reach: Reach, sort: keyof Reach, tile: Tile): number[] {
  const { board } = scene;
  const isItem = sort === 'relic' || sort === 'battery';
  const ahead = (cell: number, way: Direction): Tile => tileAt(board, neighbour(board, cell, way));
  const isOpen = (next: Tile): boolean => mayOpen(scene, reach, next) && (isItem || next.kind !== 'bars');
  const cells = tile.kind === 'teleport' ? [(otherPad(board, tile) ?? tile).cell] : [];
  for (const way of DIRECTIONS) {
    const next = ahead(tile.cell, way);
    const isPushed = !isItem && reach.thief.has(2 * tile.cell - next.cell);
    if ((sort === 'thief' || sort === 'guard' || isPushed || tile.belt === way) && isOpen(next)) cells.push(next.cell);
    if (!isItem || !reach.thief.has(tile.cell)) continue;
    for (let flown = next; isOpen(flown); flown = ahead(flown.cell, way)) cells.push(flown.cell);
  }
  return cells;
}

function mayOpen(scene: Scene, reach: Reach, tile: Tile): boolean {
  const { world, board } = scene;
  if (world.units.some(({ kind, cell }) => kind === 'rubble' && cell === tile.cell))
    return mayBlast(scene, reach, tile);
  if (tile.kind !== 'gate') return !isWall(tile);
  const isWorkedBy = (source: Tile): boolean => source.tag === tile.tag && mayTurnOn(scene, reach, source, tile);
  return isOccupied(world, tile.cell) || board.tiles.some(isWorkedBy);
}

function mayTurnOn(scene: Scene, reach: Reach, source: Tile, gate: Tile): boolean {
  const { world, board } = scene;
  const { kind, cell } = source;
  const comers = Object.entries(reach).flatMap(([sort, cells]) => (cells.has(cell) ? [sort] : []));
  // A gate shuts as its plate is left, so a lone thief needs something else to lie there.
  const isThiefEnough = thievesOf(world).length > 1 || around(board, cell).includes(gate.cell);
  if (kind === 'plate') return comers.some((sort) => sort !== 'thief' || isThiefEnough);
  if (world.active.includes(cell)) return true;
  if (kind === 'switch') return comers.length > 0 || mayBlast(scene, reach, source);
  return kind === 'eye' || (kind === 'plug' && comers.includes('battery'));
}

function mayBlast({ board }: Scene, reach: Reach, { cell }: Tile): boolean {
  return around(board, cell).some((near) => reach.barrel.has(near));
}
