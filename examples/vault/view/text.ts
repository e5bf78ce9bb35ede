// A view as text, in the same two characters a cell as the maps.
import { ARROWS, boardOf, tileAt, type Direction, type PieceKind, type Tile, type TileKind } from '../board.js';
import { reachOf } from '../rules/lasers.js';
import { THIEF_HP, thievesOf, unitAt, type Unit, type View } from '../world.js';

/** What a cell shows. */
export type Sight = TileKind | PieceKind | 'beam';
export type Paint = (sight: Sight, token: string) => string;

const TOKENS = { crate: '[]', barrel: '()', rubble: '%%', relic: '$$', battery: '++' };
const GLYPH_WHEN_ON: Partial<Record<TileKind, string>> = { switch: '\\', plug: '+', eye: 'O' };

const plain: Paint = (_, token) => token;

/** The empty cells that beams cross, each with its beam's direction. */
function beamsOf(world: View): Map<number, Direction> {
  const board = boardOf(world);
  return new Map(
    board.lasers.flatMap((laser) =>
      laser.lane.slice(0, Math.max(0, reachOf({ world, board }, laser))).map((cell) => [cell, laser.direction]),
    ),
  );
}

/** The cells of each row. */
export function drawCells(view: View, paint = plain): string[][] {
  const { tiles, width, height } = boardOf(view);
  const beams = beamsOf(view);
  const cells = tiles.map((tile) => paint(...topOf(view, tile, beams.get(tile.cell))));
  return Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width));
}

/** The board with its column letters and row numbers, and any `margin` beside it; then how each thief is doing. */
export function drawView(view: View, paint = plain, margin: readonly string[] = []): string {
  const board = boardOf(view);
  const letters = board.tiles.slice(0, board.width).map(({ name }) => name[0]);
  const rows = drawCells(view, paint).map((cells, row) =>
    `${String(row + 1).padStart(2)} ${cells.join(' ')}   ${margin[row] ?? ''}`.trimEnd(),
  );
  const thieves = thievesOf(view).map(({ id, seat, cell, hp, holding, dizzy }) => {
    const notes = [`hp ${hp}/${THIEF_HP}`, holding && `holds the ${holding}`, dizzy > 0 && `dizzy for ${dizzy}`];
    return `   @${id.at(-1)} ${seat} at ${tileAt(board, cell).name}, ${notes.filter(Boolean).join(', ')}`;
  });
  const progress = `   turn ${view.turn} of ${view.limit}, relics to deliver: ${view.loot}, ${view.status}`;
  return [`   ${letters.join('  ')}`, ...rows, ...thieves, progress].join('\n');
}

/** What is on show, in two columns that fit beside the board. */
export function drawLegend(view: View, paint = plain): string[] {
  const { tiles } = boardOf(view);
  const beams = beamsOf(view);
  const tokens = new Map(tiles.map((tile) => topOf(view, tile, beams.get(tile.cell))));
  for (const obvious of ['wall', 'floor', 'thief'] as const) tokens.delete(obvious);
  const entries = [...tokens.keys()].sort().map((sight) => `${paint(sight, tokens.get(sight)!)} ${sight.padEnd(9)}`);
  const half = Math.ceil(entries.length / 2);
  return entries.slice(0, half).map((entry, row) => `${entry} ${entries[half + row] ?? ''}`);
}

function topOf(view: View, tile: Tile, beam: Direction | undefined): [Sight, string] {
  const unit = unitAt(view, tile.cell);
  if (unit) return [unit.kind, tokenOf(view, unit)];
  const item = view.items.find(({ cell }) => cell === tile.cell);
  if (item) return [item.kind, TOKENS[item.kind]];
  if (beam && (tile.kind === 'floor' || tile.kind === 'bars')) {
    return ['beam', beam === 'east' || beam === 'west' ? '--' : '::'];
  }
  if (tile.startsWith) return ['floor', '..'];
  if (view.open.includes(tile.cell)) return [tile.kind, `.${tile.tag}`];
  const glyph = view.active.includes(tile.cell) ? GLYPH_WHEN_ON[tile.kind] : undefined;
  return [tile.kind, glyph === undefined ? tile.token : glyph + tile.tag];
}

function tokenOf(view: View, unit: Unit): string {
  if (unit.kind === 'thief') return `@${unit.id.at(-1)}`;
  if (unit.kind === 'guard') return `g${Object.keys(ARROWS).find((arrow) => ARROWS[arrow] === unit.facing)}`;
  const fuse = view.fuses.find(({ key }) => key === unit.id);
  return fuse ? `(${fuse.turns}` : TOKENS[unit.kind];
}
