/**
 * A lower bound on the turns that one thief needs, from an easier game that is solved outright: it has one relic, and
 * only walls, bars and doors are in the way. A throw may land anywhere on its line, and a belt or a pad may let go at any cell.
 */
import { type Board, boardOf, DIRECTIONS, isWall, neighbour, otherPad, tileAt } from '../../examples/vault/board.js';
import { thievesOf, type World } from '../../examples/vault/world.js';

const BELT_REACH = 4;
/** Where the relic is, when it is in no cell. */
const HELD = -1;
const GONE = -2;

type Position = readonly [thief: number, relic: number];

export function vaultEstimate(first: World): (world: World) => number {
  const board = boardOf(first);
  const indexOf = (thief: number, relic: number): number => (relic - GONE) * board.tiles.length + thief;
  const cells = board.tiles.filter((tile) => !isWall(tile)).map(({ cell }) => cell);
  const sources = new Map<number, number[]>();
  for (const thief of cells) {
    for (const relic of [GONE, HELD, ...cells]) {
      for (const next of afterTurn(board, [thief, relic])) {
        const index = indexOf(...next);
        if (!sources.has(index)) sources.set(index, []);
        sources.get(index)!.push(indexOf(thief, relic));
      }
    }
  }
  const exit = board.tiles.find(({ kind, tag }) => kind === 'exit' && tag === '1')!;
  const turnsLeft = new Map([[indexOf(exit.cell, GONE), 0]]);
  for (const [index, turns] of turnsLeft) {
    for (const source of sources.get(index) ?? []) if (!turnsLeft.has(source)) turnsLeft.set(source, turns + 1);
  }

  return (world) => {
    if (world.status === 'lost') return Infinity;
    const thief = thievesOf(world)[0]!;
    const relics = world.items.filter(({ kind }) => kind === 'relic').map(({ cell }) => cell);
    relics.push(thief.holding === 'relic' ? HELD : GONE);
    return Math.max(...relics.map((relic) => turnsLeft.get(indexOf(thief.cell, relic)) ?? Infinity));
  };
}

function* afterTurn(board: Board, position: Position): Generator<Position> {
  const isChute = (cell: number): boolean => tileAt(board, cell).kind === 'chute';
  for (const [thief, relic] of afterCommand(board, position)) {
    const thiefCells = carriedThrough(board, thief);
    const relicCells = relic === GONE ? [] : relic === HELD ? thiefCells : carriedThrough(board, relic);
    const places = relic < 0 ? [relic] : [...relicCells];
    const isHeld = relicCells.some((cell) => thiefCells.includes(cell));
    if (isHeld) places.push(HELD);
    if (relicCells.some(isChute) || (isHeld && thiefCells.some(isChute))) places.push(GONE);
    for (const cell of thiefCells) for (const place of places) yield [cell, place];
  }
}

function* afterCommand(board: Board, [thief, relic]: Position): Generator<Position> {
  yield [thief, relic];
  if (relic === HELD) yield [thief, thief];
  for (const direction of DIRECTIONS) {
    const ahead = tileAt(board, neighbour(board, thief, direction));
    if (!isWall(ahead) && ahead.kind !== 'bars' && (ahead.kind !== 'door' || relic === GONE)) yield [ahead.cell, relic];
    if (relic !== HELD) continue;
    for (let tile = ahead; !isWall(tile); tile = tileAt(board, neighbour(board, tile.cell, direction))) {
      yield [thief, tile.cell];
    }
  }
}

/** A cell, and those that belts and pads may take its piece to in the same turn. */
function carriedThrough(board: Board, cell: number, reach: number = BELT_REACH): number[] {
  const tile = tileAt(board, cell);
  if (tile.kind === 'teleport') return [cell, otherPad(board, tile)?.cell ?? cell];
  if (tile.belt === undefined || reach === 0) return [cell];
  const next = neighbour(board, cell, tile.belt);
  return isWall(tileAt(board, next)) ? [cell] : [cell, ...carriedThrough(board, next, reach - 1)];
}
