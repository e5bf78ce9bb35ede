import { boardGame, type BoardRules } from './board.js';

const COLUMNS = 7;
const ROWS = 6;

/** A move is a column, from 0 to 6. Cells are in reading order, so the top row comes first. */
export const connectFourRules: BoardRules = {
  id: 'connect-four',
  size: COLUMNS * ROWS,
  moves({ cells }) {
    const open = [];
    for (let column = 0; column < COLUMNS; column++) if (cells[column] === 0) open.push(column);
    return open;
  },
  allows: ({ cells }, column) => column < COLUMNS && cells[column] === 0,
  place(cells, column, piece) {
    let row = ROWS - 1;
    while (cells[row * COLUMNS + column] !== 0) row--;
    cells[row * COLUMNS + column] = piece;
    return (
      joinsFour(cells, column, row, 1, 0) ||
      joinsFour(cells, column, row, 0, 1) ||
      joinsFour(cells, column, row, 1, 1) ||
      joinsFour(cells, column, row, 1, -1)
    );
  },
};

function joinsFour(cells: number[], x: number, y: number, dx: number, dy: number): boolean {
  return countAlike(cells, x, y, dx, dy) + countAlike(cells, x, y, -dx, -dy) >= 3;
}

/** How many more of this cell's pieces follow it in one direction. */
function countAlike(cells: number[], x: number, y: number, dx: number, dy: number): number {
  const piece = cells[y * COLUMNS + x];
  for (let count = 0; ; count++) {
    x += dx;
    y += dy;
    if (x < 0 || x >= COLUMNS || y < 0 || y >= ROWS || cells[y * COLUMNS + x] !== piece) return count;
  }
}

export const connectFour = boardGame(connectFourRules);
