import { boardGame, type BoardRules } from './board.js';

/** A move is a cell, from 0 to 8 in reading order. */
export const ticTacToeRules: BoardRules = {
  id: 'tic-tac-toe',
  size: 9,
  moves({ cells }) {
    const open = [];
    for (let cell = 0; cell < 9; cell++) if (cells[cell] === 0) open.push(cell);
    return open;
  },
  allows: ({ cells }, cell) => cells[cell] === 0,
  place(cells, cell, piece) {
    cells[cell] = piece;
    const column = cell % 3;
    return (
      holdsLine(cells, piece, cell - column, 1) ||
      holdsLine(cells, piece, column, 3) ||
      holdsLine(cells, piece, 0, 4) ||
      holdsLine(cells, piece, 2, 2)
    );
  },
};

function holdsLine(cells: number[], piece: number, first: number, step: number): boolean {
  return cells[first] === piece && cells[first + step] === piece && cells[first + 2 * step] === piece;
}

export const ticTacToe = boardGame(ticTacToeRules);
