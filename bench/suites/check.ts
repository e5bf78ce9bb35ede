import { checkGame, type CheckGameResult, GameCheckError, type GameDefinition } from 'quiesce';
import { duel } from '../../examples/duel/game.js';
import { vault } from '../../examples/vault/game.js';
import { connectFour } from '../../test/games/connect-four.js';
import { highCard } from '../../test/games/high-card.js';
import { ticTacToe } from '../../test/games/tic-tac-toe.js';
import { processorSeconds } from '../check/hunt.js';
import type { Row, Suite } from '../harness/suite.js';

/** The memory is the process's highest so far, so it is an upper bound for each row. */
function timed(game: string, check: () => CheckGameResult): Row {
  const start = processorSeconds();
  let outcome: Row;
  try {
    const { games, finished, turns, examinedTurns } = check();
    outcome = { games, finished, turns, examinedTurns, outcome: 'passed' };
  } catch (error) {
    if (!(error instanceof GameCheckError)) throw error;
    outcome = { outcome: `${error.code} at turn ${error.revision}` };
  }
  const seconds = (processorSeconds() - start).toFixed(2);
  return { game, ...outcome, seconds, 'peak MB': Math.round(process.resourceUsage().maxRSS / 1024) };
}

interface Land {
  turn: number;
  cells: { owner: string; troops: number }[];
}

/** Each turn changes one cell of a map, of which a seat sees the first hundred. It lasts 1,000 turns. */
function realm(kilobytes: number, throwsAt: number): GameDefinition<undefined, Land, unknown, number> {
  const cell = { owner: 'nobody', troops: 0 };
  const length = Math.round((kilobytes * 1000) / (JSON.stringify(cell).length + 1));
  return {
    id: 'realm',
    version: '1',
    create: () => ({ turn: 0, cells: Array.from({ length }, () => ({ ...cell })) }),
    participants: ({ turn }) => (turn < 1000 ? ['king'] : []),
    observe: ({ cells }) => cells.slice(0, 100),
    legalCommands: () => [1, 2, 3],
    isCommandLegal: (_land, _seat, step) => [1, 2, 3].includes(step),
    resolveTurn(land, [intent]) {
      if (land.turn === throwsAt) throw new Error('late');
      land.cells[(++land.turn * intent!.command) % length]!.troops++;
      return land;
    },
  };
}

/** Thirty turns, each of which keeps what `work` makes of its number. */
function calling(work: (turn: number) => unknown): GameDefinition<undefined, [number, unknown], unknown, number> {
  return {
    id: 'calling',
    version: '1',
    create: () => [0, null],
    participants: ([turn]) => (turn < 30 ? ['king'] : []),
    observe: (state) => state,
    legalCommands: () => [1, 2, 3],
    isCommandLegal: (_state, _seat, step) => [1, 2, 3].includes(step),
    resolveTurn: ([turn]) => [turn + 1, work(turn)],
  };
}

const HARMLESS: Record<string, (turn: number) => unknown> = {
  nothing: (turn) => turn,
  'Math.pow': (turn) => Math.round(10 * Math.pow(1.1, turn)),
  sort: (turn) => [7, turn, 20, 3, 11].sort((a, b) => a - b)[2],
  localeCompare: (turn) => `p${turn}`.localeCompare('p15'),
};

export default {
  title: 'checkGame with its defaults, in seconds of processor time',
  report: () => [
    [
      timed('tic-tac-toe', () => checkGame(ticTacToe)),
      timed('connect four', () => checkGame(connectFour)),
      timed('high card, 3 seats', () => checkGame(highCard, { config: { seats: ['a', 'b', 'c'], handSize: 5 } })),
      timed('the duel', () => checkGame(duel)),
      timed('the vault', () => checkGame(vault, { config: { level: 'foyer' } })),
    ],
    [2.5, 25, 250].flatMap((size) => [
      timed(`${size} kB`, () => checkGame(realm(size, Infinity))),
      timed(`${size} kB, throws at turn 200`, () => checkGame(realm(size, 200))),
    ]),
    Object.entries(HARMLESS).map(([call, work]) => timed(`each turn calls ${call}`, () => checkGame(calling(work)))),
  ],
} satisfies Suite;
