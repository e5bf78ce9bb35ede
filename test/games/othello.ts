import type { GameDefinition } from 'quiesce';

export interface Othello {
  /** In reading order: 1 is black's, -1 is white's and 0 is empty. */
  cells: number[];
  /** As in `cells`; 0 once neither can move. A seat with no move is skipped, so the other acts twice running. */
  toMove: number;
}

const SIDE = 8;
const STEPS = [-1, 0, 1];
const CELLS = Array.from({ length: SIDE ** 2 }, (_, cell) => cell);

/** From each cell, the cells in each direction up to the edge, where there are enough to enclose a disc. */
const RAYS = CELLS.map((cell) =>
  STEPS.flatMap((dx) => STEPS.map((dy) => (dx === 0 && dy === 0 ? [] : rayFrom(cell, dx, dy)))).filter(
    (ray) => ray.length > 1,
  ),
);

function rayFrom(cell: number, dx: number, dy: number): number[] {
  const x = (cell % SIDE) + dx;
  const y = Math.floor(cell / SIDE) + dy;
  return x < 0 || x >= SIDE || y < 0 || y >= SIDE ? [] : [y * SIDE + x, ...rayFrom(y * SIDE + x, dx, dy)];
}

function countEnclosed(cells: number[], ray: number[], disc: number): number {
  let count = 0;
  while (count < ray.length - 1 && cells[ray[count]!] === -disc) count++;
  return cells[ray[count]!] === disc ? count : 0;
}

function isMove(cells: number[], cell: number, disc: number): boolean {
  if (cells[cell] !== 0) return false;
  for (const ray of RAYS[cell]!) if (countEnclosed(cells, ray, disc) > 0) return true;
  return false;
}

/** The winner scores 1 and the loser -1. A move is a cell. */
export const othello: GameDefinition<undefined, Othello, Othello, number> = {
  id: 'othello',
  version: '1',
  create: () => ({ cells: CELLS.map((cell) => ({ 27: -1, 28: 1, 35: 1, 36: -1 })[cell] ?? 0), toMove: 1 }),
  seats: () => ['black', 'white'],
  participants: ({ toMove }) => (toMove === 0 ? [] : [toMove === 1 ? 'black' : 'white']),
  observe: (state) => state,
  legalCommands: ({ cells, toMove }) => CELLS.filter((cell) => isMove(cells, cell, toMove)),
  isCommandLegal: ({ cells, toMove }, _seat, cell) => Number.isInteger(cell) && isMove(cells, cell, toMove),
  resolveTurn(state, [intent]) {
    const { cells, toMove } = state;
    for (const ray of RAYS[intent!.command]!) {
      for (let count = countEnclosed(cells, ray, toMove); count > 0; count--) cells[ray[count - 1]!] = toMove;
    }
    cells[intent!.command] = toMove;
    const canMove = (disc: number): boolean => CELLS.some((cell) => isMove(cells, cell, disc));
    state.toMove = canMove(-toMove) ? -toMove : canMove(toMove) ? toMove : 0;
    return state;
  },
  scores({ cells, toMove }) {
    const black = toMove === 0 ? Math.sign(cells.reduce((sum, disc) => sum + disc, 0)) : 0;
    return { black, white: 0 - black };
  },
  clone: ({ cells, toMove }) => ({ cells: cells.slice(), toMove }),
};

/** By distance from the nearest side and from the nearest end: corners are good, and the cells that open them bad. */
const QUARTER = [
  [100, -20, 10, 5],
  [-20, -50, -2, -2],
  [10, -2, 1, 1],
  [5, -2, 1, 1],
];
const fromEdge = (line: number): number => Math.min(line, SIDE - 1 - line);
const WEIGHTS = CELLS.map((cell) => QUARTER[fromEdge(Math.floor(cell / SIDE))]![fromEdge(cell % SIDE)]!);

export function weighDiscs({ cells }: Othello, seat: string): number {
  let black = 0;
  for (let cell = 0; cell < cells.length; cell++) black += cells[cell]! * WEIGHTS[cell]!;
  return seat === 'black' ? black : -black;
}
