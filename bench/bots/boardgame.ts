/**
 * boardgame.io on the same rules, set up as fast as it goes: production mode, no undo, no freezing, no client
 * around its reducer, and a move that returns a new board, so that the rules never read through an Immer proxy.
 */
import { createRequire } from 'node:module';
import type { Game, State } from 'boardgame.io';
import { type Board, type BoardRules, copyBoard, emptyBoard, isOver, makeMove } from '../../test/games/board.js';

// Its entries are folders, which only `require` resolves.
const require = createRequire(import.meta.url);
const ai = require('boardgame.io/ai') as typeof import('boardgame.io/ai');
const { CreateGameReducer, InitializeGame, ProcessGameConfig } =
  require('boardgame.io/internal') as typeof import('boardgame.io/internal');
const { original, setAutoFreeze } = require('immer') as typeof import('immer');
setAutoFreeze(false);

export class Peer {
  readonly #game: Game<Board>;
  readonly #reducer: ReturnType<typeof CreateGameReducer>;
  readonly #enumerate: (board: Board) => { move: string; args: number[] }[];

  constructor(rules: BoardRules) {
    this.#game = ProcessGameConfig({
      disableUndo: true,
      setup: () => emptyBoard(rules),
      moves: { play: ({ G }, move: number) => makeMove(rules, copyBoard(original(G) as Board), move) },
      turn: { maxMoves: 1 },
      endIf({ G }) {
        const board = G as Board;
        if (isOver(board)) return board.winner === 0 ? { draw: true } : { winner: String(board.winner - 1) };
      },
    });
    this.#reducer = CreateGameReducer({ game: this.#game });
    this.#enumerate = (board) =>
      isOver(board) ? [] : rules.moves(board).map((move) => ({ move: 'play', args: [move] }));
  }

  start(): State<Board> {
    return InitializeGame({ game: this.#game, numPlayers: 2 }) as State<Board>;
  }

  /** A whole random game, straight through the reducer, from a start that was made once. */
  playAtRandom(state: State<Board>): State<Board> {
    const bot = new ai.RandomBot({ enumerate: this.#enumerate });
    while (state.ctx.gameover === undefined) {
      const actions = bot.enumerate(state.G, state.ctx, state.ctx.currentPlayer);
      state = this.#reducer(state, bot.random(actions)) as State<Board>;
    }
    return state;
  }

  /** Its MCTS bot's move. The bot is unseeded, since with a seed it rebuilds its generator for every draw. */
  async search(state: State<Board>, iterations: number): Promise<number> {
    const bot = new ai.MCTSBot({ game: this.#game, enumerate: this.#enumerate, iterations: () => iterations });
    const { action } = await bot.play(state, state.ctx.currentPlayer);
    return (action.payload.args as number[])[0]!;
  }

  /**
   * The same within a time. It has no such budget, but compares a counter with its limit before each iteration, so a
   * limit that drops to 0 when the time is up stops it there, with all of that time spent on one tree.
   */
  searchUntil(state: State<Board>, isTimeUp: () => boolean): Promise<number> {
    return this.search(state, { valueOf: () => (isTimeUp() ? 0 : Infinity) } as number);
  }

  play(state: State<Board>, move: number): State<Board> {
    const payload = { type: 'play', args: [move], playerID: state.ctx.currentPlayer, credentials: undefined };
    return this.#reducer(state, { type: 'MAKE_MOVE', payload }) as State<Board>;
  }
}
