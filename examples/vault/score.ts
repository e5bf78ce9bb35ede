// How well the heist is going, for search bots. It is no rule of the game. Both seats share one score.
import { boardOf, DIRECTIONS, isWall, neighbour, otherPad, tileAt, type Board, type Tile } from './board.js';
import { isExitFor } from './rules/goal.js';
import { thievesOf, type ItemKind, type Scene, type View } from './world.js';

/** Further than any walk: the distance to what cannot be reached. */
const FAR = 40;

export function scoreOf(world: View): number {
  const scene = { world, board: boardOf(world) };
  const { tiles } = scene.board;
  const thieves = thievesOf(world);
  const health = 8 * sum(thieves.map((thief) => thief.hp));
  if (world.status === 'won') return 500 + health - world.turn;

  // Running out of time costs nothing extra. Most random playouts end so, and they must still differ by how far they got.
  const fallen = thieves.some((thief) => thief.hp === 0) ? -100 : 0;
  if (world.loot === 0) {
    const walks = thieves.map((thief) => nearest(scene, thief.cell, (tile) => isExitFor(scene, thief, tile.cell)));
    return 300 + health + fallen - sum(walks);
  }
  const unplugged = (tile: Tile): boolean => tile.kind === 'plug' && !world.active.includes(tile.cell);
  const toPlug = tiles.some(unplugged) ? 2 * errand(scene, 'battery', unplugged) : 0;
  const toChute = errand(scene, 'relic', (tile) => tile.kind === 'chute');
  return health + fallen + 6 * world.open.length - 3 * FAR * (world.loot - 1) - toPlug - toChute;
}

/** The shortest way to fetch an item of this kind and bring it to a target. */
function errand(scene: Scene, kind: ItemKind, isTarget: (tile: Tile) => boolean): number {
  const thieves = thievesOf(scene.world);
  const fetch = (cell: number): number =>
    3 + Math.min(...thieves.map((thief) => walksTo(scene.board, cell)[thief.cell]!));
  return Math.min(
    3 * FAR,
    ...thieves.filter((thief) => thief.holding === kind).map(({ cell }) => nearest(scene, cell, isTarget)),
    ...scene.world.items
      .filter((item) => item.kind === kind)
      .map(({ cell }) => fetch(cell) + nearest(scene, cell, isTarget)),
  );
}

function nearest({ board }: Scene, from: number, isTarget: (tile: Tile) => boolean): number {
  const walks = walksTo(board, from);
  return Math.min(FAR, ...board.tiles.filter(isTarget).map((tile) => walks[tile.cell]!));
}

const walksByTile = new WeakMap<Tile, number[]>();

/** By cell, the steps between there and `goal`, if only walls were in the way. */
function walksTo(board: Board, goal: number): number[] {
  const known = walksByTile.get(tileAt(board, goal));
  if (known) return known;
  const walks = board.tiles.map(({ cell }): number => (cell === goal ? 0 : FAR));
  const reached = [tileAt(board, goal)];
  for (const tile of reached) {
    const sides = DIRECTIONS.map((direction) => tileAt(board, neighbour(board, tile.cell, direction)));
    for (const next of tile.kind === 'teleport' ? [...sides, otherPad(board, tile) ?? tile] : sides) {
      if (isWall(next) || walks[next.cell]! <= walks[tile.cell]! + 1) continue;
      walks[next.cell] = walks[tile.cell]! + 1;
      reached.push(next);
    }
  }
  walksByTile.set(tileAt(board, goal), walks);
  return walks;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
