import type { GameDefinition } from 'quiesce';

/** Two seats take turns to fill the cells of a board. */
export interface Board {
  /** 0 is empty, 1 is the first seat's and 2 the second's. */
  cells: number[];
  moves: number;
  /** As in `cells`; 0 while nobody has won. */
  winner: number;
}

/** What sets one such game apart. The benchmark gives the same object to its peer. */
export interface BoardRules {
  id: string;
  size: number;
  moves(board: Board): number[];
  allows(board: Board, move: number): boolean;
  /** Fills a cell, and tells whether that wins. */
  place(cells: number[], move: number, piece: number): boolean;
}

export type BoardGame = GameDefinition<undefined, Board, Board, number>;

export const emptyBoard = ({ size }: BoardRules): Board => ({
  cells: new Array<number>(size).fill(0),
  moves: 0,
  winner: 0,
});

export const copyBoard = ({ cells, moves, winner }: Board): Board => ({ cells: cells.slice(), moves, winner });

export const isOver = (board: Board): boolean => board.winner !== 0 || board.moves === board.cells.length;

export function makeMove(rules: BoardRules, board: Board, move: number): Board {
  const piece = 1 + (board.moves++ % 2);
  if (rules.place(board.cells, move, piece)) board.winner = piece;
  return board;
}

/** The seats are `x`, who starts, and `o`. A win scores 1, a loss 0 and anything else a half. */
export function boardGame(rules: BoardRules): BoardGame {
  return {
    id: rules.id,
    version: '1',
    create: () => emptyBoard(rules),
    seats: () => ['x', 'o'],
    participants: (board) => (isOver(board) ? [] : [board.moves % 2 === 0 ? 'x' : 'o']),
    observe: (board) => board,
    legalCommands: (board) => rules.moves(board),
    isCommandLegal: (board, _seat, move) => Number.isInteger(move) && rules.allows(board, move),
    resolveTurn: (board, intents) => makeMove(rules, board, intents[0]!.command),
    scores({ winner }) {
      const x = winner === 0 ? 0.5 : winner === 1 ? 1 : 0;
      return { x, o: 1 - x };
    },
    clone: copyBoard,
  };
}
