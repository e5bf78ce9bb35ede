// Match three. A board without a move is dealt again, but only once.
import { createRandom, randomInt, type RandomState } from 'quiesce';
import { plant, upTo } from '../planted.js';

const SIZE = 6;
const COLOURS = 6;
const CELLS = upTo(SIZE * SIZE);

function isInLine(board: number[], cell: number): boolean {
  const run = (step: number, room: number): number => {
    let length = 0;
    while (length < room && board[cell + step * (length + 1)] === board[cell]) length++;
    return length;
  };
  const [x, y] = [cell % SIZE, Math.floor(cell / SIZE)];
  return run(-1, x) + run(1, SIZE - 1 - x) >= 2 || run(-SIZE, y) + run(SIZE, SIZE - 1 - y) >= 2;
}

function swap(board: number[], from: number, to: number): void {
  const gem = board[from]!;
  board[from] = board[to]!;
  board[to] = gem;
}

function swapsOf(gems: number[]): [number, number][] {
  const board = [...gems];
  const swaps: [number, number][] = [];
  for (const from of CELLS) {
    for (const to of [from + 1, from + SIZE]) {
      if (to >= CELLS.length || (to === from + 1 && to % SIZE === 0)) continue;
      swap(board, from, to);
      if (isInLine(board, from) || isInLine(board, to)) swaps.push([from, to]);
      swap(board, from, to);
    }
  }
  return swaps;
}

/** Clears lines and lets gems fall until there are none. Returns how many were cleared. */
function clear(board: number[], dice: RandomState): number {
  const lined = CELLS.filter((cell) => isInLine(board, cell));
  for (let cell of lined) {
    for (; cell >= SIZE; cell -= SIZE) board[cell] = board[cell - SIZE]!;
    board[cell] = randomInt(dice, 1, COLOURS);
  }
  return lined.length === 0 ? 0 : lined.length + clear(board, dice);
}

function deal(dice: RandomState, isChecked: boolean): number[] {
  const board = CELLS.map(() => randomInt(dice, 1, COLOURS));
  clear(board, dice);
  return isChecked && swapsOf(board).length === 0 ? deal(dice, true) : board;
}

export const gems = plant({
  id: 'gems',
  create(seed) {
    const dice = createRandom(seed);
    return { moves: 30, score: 0, board: deal(dice, true), dice };
  },
  isOver: ({ moves }) => moves === 0,
  commands: ({ board }) => swapsOf(board),
  play(state, [cells]) {
    swap(state.board, ...cells!);
    state.score += clear(state.board, state.dice);
    state.moves--;
    if (swapsOf(state.board).length === 0) state.board = deal(state.dice, state.fixed);
  },
});
