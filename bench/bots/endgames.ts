/** Connect four positions whose every move has been solved by an exact search. */
import { createRandom, randomPick, type RandomState } from 'quiesce';
import { type Board, copyBoard, emptyBoard, isOver, makeMove } from '../../test/games/board.js';
import { connectFourRules as rules } from '../../test/games/connect-four.js';

export interface Endgame {
  board: Board;
  /** The moves that keep the best result. Some other move does not. */
  sound: number[];
}

const after = (board: Board, move: number): Board => makeMove(rules, copyBoard(board), move);
const canWinNow = (board: Board): boolean => rules.moves(board).some((move) => after(board, move).winner !== 0);

/** Whether the seat to move can force a result of at least `goal`: 1 for a win, 0 for a draw. */
function canReach(board: Board, goal: number, known: Map<string, boolean>): boolean {
  if (isOver(board)) return board.winner === 0 && goal === 0;
  if (canWinNow(board)) return true;
  const key = String.fromCharCode(goal, ...board.cells);
  let answer = known.get(key);
  answer ??= rules.moves(board).some((move) => !canReach(after(board, move), 1 - goal, known));
  known.set(key, answer);
  return answer;
}

/** From random play, after this many moves. In none can the seat win at once. */
export function makeEndgames(count: number, moves: number): Endgame[] {
  const random = createRandom(`endgames after ${moves}`);
  const endgames: Endgame[] = [];
  while (endgames.length < count) {
    const board = playOn(emptyBoard(rules), moves, random);
    if (board === undefined || canWinNow(board)) continue;
    const known = new Map<string, boolean>();
    const keeping = (goal: number): number[] =>
      rules.moves(board).filter((move) => !canReach(after(board, move), 1 - goal, known));
    const wins = keeping(1);
    const sound = wins.length > 0 ? wins : keeping(0);
    if (sound.length > 0 && sound.length < rules.moves(board).length) endgames.push({ board, sound });
  }
  return endgames;
}

/** Random moves that do not end the game, or `undefined` if it runs out of those. */
function playOn(board: Board, moves: number, random: RandomState): Board | undefined {
  if (board.moves === moves) return board;
  const boards = rules.moves(board).map((move) => after(board, move));
  const open = boards.filter((next) => !isOver(next));
  return open.length > 0 ? playOn(randomPick(random, open), moves, random) : undefined;
}
