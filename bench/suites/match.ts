import { createRandom, mctsBot } from 'quiesce';
import { isOver } from '../../test/games/board.js';
import { connectFour, connectFourRules } from '../../test/games/connect-four.js';
import { Peer } from '../bots/boardgame.js';
import type { Suite } from '../harness/suite.js';

const GAMES = 50;
const TIME_MS = 50;

export default {
  title: `Connect four against boardgame.io's MCTS bot: ${GAMES} games at ${TIME_MS} ms a move, starting in turn`,
  async report() {
    const peer = new Peer(connectFourRules);
    const bot = mctsBot(connectFour, { imagine: (board) => board, timeMs: TIME_MS });
    const random = createRandom(1);
    const ours = { won: 0, drawn: 0, lost: 0, moves: 0, ms: 0 };
    const theirs = { ...ours };
    for (let game = 0; game < GAMES; game++) {
      const participantId = game % 2 === 0 ? 'x' : 'o';
      let state = peer.start();
      while (!isOver(state.G)) {
        const side = connectFour.participants(state.G)[0] === participantId ? ours : theirs;
        const start = performance.now();
        const move =
          side === ours
            ? bot({ observation: state.G, legalCommands: connectFourRules.moves(state.G), participantId, random })
            : await peer.searchUntil(state, () => performance.now() - start >= TIME_MS);
        side.ms += performance.now() - start;
        side.moves++;
        state = peer.play(state, move);
      }
      const score = connectFour.scores!(state.G)[participantId];
      ours[score === 1 ? 'won' : score === 0 ? 'lost' : 'drawn']++;
      theirs[score === 1 ? 'lost' : score === 0 ? 'won' : 'drawn']++;
    }
    return [
      Object.entries({ quiesce: ours, 'boardgame.io': theirs }).map(([side, { moves, ms, ...results }]) => ({
        side,
        ...results,
        points: `${(100 * (results.won + results.drawn / 2)) / GAMES}%`,
        'ms a move': (ms / moves).toFixed(1),
      })),
    ];
  },
} satisfies Suite;
