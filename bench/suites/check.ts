import { checkGame, type CheckGameResult } from 'quiesce';
import { levels, vault } from '../../examples/vault/game.js';
import { duel } from '../../examples/duel/game.js';
import { connectFour } from '../../test/games/connect-four.js';
import { highCard } from '../../test/games/high-card.js';
import { ticTacToe } from '../../test/games/tic-tac-toe.js';
import type { Row, Suite } from '../harness/suite.js';

function timed(game: string, check: () => CheckGameResult): Row {
  const start = performance.now();
  const { games, turns } = check();
  return { game, games, turns, seconds: ((performance.now() - start) / 1000).toFixed(2) };
}

export default {
  title: 'checkGame with its defaults',
  report: () => [
    [
      ...levels.map(({ id }) => timed(`the vault: ${id}`, () => checkGame(vault, { config: { level: id } }))),
      timed('the duel', () => checkGame(duel)),
      timed('tic-tac-toe', () => checkGame(ticTacToe, {})),
      timed('connect four', () => checkGame(connectFour, {})),
      timed('high card, 3 seats', () => checkGame(highCard, { config: { seats: ['a', 'b', 'c'], handSize: 5 } })),
    ],
  ],
} satisfies Suite;
