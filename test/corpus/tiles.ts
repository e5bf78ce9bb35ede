// Sliding tiles that merge and double, on three rows of three. Careless play fills the board long before 256.
import { createRandom, randomInt, randomPick, type RandomState } from 'quiesce';
import { type Direction, DIRECTIONS, plant } from './planted.js';

/** Each line's cells, from the edge that tiles slide to. */
const LINES: Record<Direction, number[][]> = {
  north: [0, 1, 2].map((at) => [at, at + 3, at + 6]),
  south: [0, 1, 2].map((at) => [at + 6, at + 3, at]),
  west: [0, 3, 6].map((at) => [at, at + 1, at + 2]),
  east: [0, 3, 6].map((at) => [at + 2, at + 1, at]),
};

function slide(board: readonly number[], direction: Direction): number[] {
  const slid = board.map(() => 0);
  for (const line of LINES[direction]) {
    const row = line.map((cell) => board[cell]!).filter((tile) => tile > 0);
    const twin = row.findIndex((tile, place) => tile === row[place + 1]);
    if (twin !== -1) row.splice(twin, 2, row[twin]! * 2);
    for (const [place, tile] of row.entries()) slid[line[place]!] = tile;
  }
  return slid;
}

function withNewTile(board: number[], dice: RandomState): number[] {
  const free = [...board.keys()].filter((cell) => board[cell] === 0);
  return board.with(randomPick(dice, free), randomInt(dice, 1, 10) === 1 ? 4 : 2);
}

const movesOf = (board: readonly number[]): Direction[] =>
  DIRECTIONS.filter((direction) => slide(board, direction).some((tile, cell) => tile !== board[cell]));

export const tiles = plant({
  id: 'tiles',
  create(seed) {
    const dice = createRandom(seed);
    const board = withNewTile(Array<number>(9).fill(0), dice);
    return { board, previous: board.slice(), options: movesOf(board), swipes: 0, dice };
  },
  isOver: ({ options }) => options.length === 0,
  commands: ({ options }) => options,
  play(state, [direction], fault) {
    state.previous = state.board;
    state.board = withNewTile(slide(state.board, direction!), state.dice);
    state.options = movesOf(state.board);
    state.swipes++;
    if (state.board.includes(256)) fault('a tile is kept in one byte');
  },
});
