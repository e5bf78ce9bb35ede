// The part of a level that never changes. A map has two characters for each cell; README.md has the legend.

export const DIRECTIONS = ['north', 'east', 'south', 'west'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export const ARROWS: Record<string, Direction> = { '^': 'north', '>': 'east', v: 'south', '<': 'west' };

const TILE_BY_GLYPH = {
  '#': 'wall',
  '.': 'floor',
  '|': 'bars',
  '~': 'gas',
  _: 'plate',
  '/': 'switch',
  '=': 'plug',
  o: 'eye',
  G: 'gate',
  D: 'door',
  T: 'teleport',
  '*': 'chute',
  X: 'exit',
} as const;

/** What stands or lies on a floor cell when the level starts. */
const PIECE_BY_GLYPH = {
  '@': 'thief',
  g: 'guard',
  '[': 'crate',
  '(': 'barrel',
  '%': 'rubble',
  $: 'relic',
  '+': 'battery',
} as const;

export type TileKind = (typeof TILE_BY_GLYPH)[keyof typeof TILE_BY_GLYPH] | 'belt' | 'laser';
export type PieceKind = (typeof PIECE_BY_GLYPH)[keyof typeof PIECE_BY_GLYPH];

export interface Tile {
  /** Row × width + column. */
  cell: number;
  /** Column letter and row number, as in `c4`. */
  name: string;
  kind: TileKind;
  /** The map's two characters. */
  token: string;
  /** The second of them: a device's circuit, a teleport's pair, a thief's or exit's number, a guard's arrow. */
  tag: string;
  startsWith: PieceKind | undefined;
  /** The way it carries things: set on belts, and on a gate or door that a belt runs into. */
  belt: Direction | undefined;
  /** The lasers whose lane crosses it. */
  lasers: Laser[];
}

export interface Laser {
  cell: number;
  direction: Direction;
  /** The cells that its beam lights when nothing is in the way, nearest first. */
  lane: number[];
  /** The eye at the end of the lane, if there is one. */
  eye: number | undefined;
}

export interface Board {
  width: number;
  height: number;
  /** By cell. */
  tiles: Tile[];
  lasers: Laser[];
}

const boardsByMap = new Map<string, Board>();

/** The board of a world or view. Each map is read once, so treat the result as read-only. */
export function boardOf({ map }: { map: string }): Board {
  let board = boardsByMap.get(map);
  if (board === undefined) boardsByMap.set(map, (board = readMap(map)));
  return board;
}

export function tileAt(board: Board, cell: number): Tile {
  return board.tiles[cell]!;
}

export function neighbour(board: Board, cell: number, direction: Direction): number {
  if (direction === 'east') return cell + 1;
  if (direction === 'west') return cell - 1;
  return direction === 'south' ? cell + board.width : cell - board.width;
}

/** A cell and the eight around it. */
export function around(board: Board, cell: number): number[] {
  return [cell - board.width, cell, cell + board.width].flatMap((middle) => [middle - 1, middle, middle + 1]);
}

/** Lasers and eyes are set into walls. */
export function isWall({ kind }: Tile): boolean {
  return kind === 'wall' || kind === 'laser' || kind === 'eye';
}

export function otherPad(board: Board, pad: Tile): Tile | undefined {
  return board.tiles.find((tile) => tile.token === pad.token && tile !== pad);
}

function readMap(map: string): Board {
  const rows = map.split('\n').map((row) => row.split(' '));
  const width = rows[0]!.length;
  const tiles = rows.flatMap((tokens, row) => {
    if (tokens.length !== width) throw new Error(`map row ${row + 1} has ${tokens.length} cells, not ${width}`);
    return tokens.map((token, column) => {
      const tile = readTile(token, row * width + column, `${String.fromCharCode(97 + column)}${row + 1}`);
      const onEdge = row === 0 || row === rows.length - 1 || column === 0 || column === width - 1;
      // So that no rule has to ask whether a neighbour is on the board.
      if (onEdge && !isWall(tile)) throw new Error(`map cell ${tile.name} is on the edge, so it must be a wall`);
      return tile;
    });
  });
  const board: Board = { width, height: rows.length, tiles, lasers: [] };
  for (const tile of tiles) {
    if (tile.kind === 'laser') aimLaser(board, tile);
    if (tile.kind === 'belt') {
      const next = tileAt(board, neighbour(board, tile.cell, tile.belt!));
      if (next.kind === 'gate' || next.kind === 'door') next.belt = tile.belt;
    }
  }
  return board;
}

function readTile(token: string, cell: number, name: string): Tile {
  const [glyph = '', tag = ''] = token;
  const startsWith = (PIECE_BY_GLYPH as Record<string, PieceKind>)[glyph];
  let kind = startsWith ? 'floor' : (TILE_BY_GLYPH as Record<string, TileKind>)[glyph];
  if (glyph in ARROWS) kind = glyph === tag ? 'belt' : 'laser';
  if (kind === undefined || token.length !== 2 || (startsWith === 'guard' && !(tag in ARROWS))) {
    throw new Error(`map cell ${name} is "${token}", which is not in the legend`);
  }
  return { cell, name, kind, token, tag, startsWith, belt: kind === 'belt' ? ARROWS[glyph] : undefined, lasers: [] };
}

function aimLaser(board: Board, { cell, token }: Tile): void {
  const laser: Laser = { cell, direction: ARROWS[token[0]!]!, lane: [], eye: undefined };
  let tile = board.tiles[neighbour(board, cell, laser.direction)];
  for (; tile && !isWall(tile); tile = board.tiles[neighbour(board, tile.cell, laser.direction)]) {
    laser.lane.push(tile.cell);
    tile.lasers.push(laser);
  }
  if (tile?.kind === 'eye') laser.eye = tile.cell;
  board.lasers.push(laser);
}
