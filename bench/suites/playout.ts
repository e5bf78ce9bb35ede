import { type Bot, type GameDefinition, playout, randomBot, randomPick } from 'quiesce';
import { vault } from '../../examples/vault/game.js';
import { boardGame, type BoardRules } from '../../test/games/board.js';
import { connectFourRules } from '../../test/games/connect-four.js';
import { highCard } from '../../test/games/high-card.js';
import { pig } from '../../test/games/pig.js';
import { ticTacToeRules } from '../../test/games/tic-tac-toe.js';
import { playBare } from '../bots/bare-loop.js';
import { Peer } from '../bots/boardgame.js';
import type { Case, Suite, Work } from '../harness/suite.js';

/** Plays like `randomBot`, but as any bot of a user's does: with a copied view, and its command checked. */
const ownBot: Bot = ({ random, legalCommands }) => randomPick(random, legalCommands);

function randomGames<Config>(
  name: string,
  game: GameDefinition<Config, unknown, unknown, unknown>,
  config: Config,
): Case {
  const withBots = (bots: Bot): Work => {
    let seed = 0;
    return () => playout(game, { config, seed: seed++, bots }).turns;
  };
  const bare = (): Work => {
    let seed = 0;
    return () => playBare(game, config, seed++);
  };
  return {
    name,
    resultsDiffer: true,
    sides: { quiesce: () => withBots(randomBot()), 'bare loop': bare, 'own bot': () => withBots(ownBot) },
  };
}

function besidePeer(rules: BoardRules): Case {
  const games = randomGames(rules.id, boardGame(rules), undefined);
  games.sides['boardgame.io'] = () => {
    const peer = new Peer(rules);
    const start = peer.start();
    return () => peer.playAtRandom(start).G.moves;
  };
  return games;
}

export default {
  title: 'Random playouts, per game',
  cases: [
    besidePeer(ticTacToeRules),
    besidePeer(connectFourRules),
    randomGames('pig to 20', pig, { goal: 20 }),
    randomGames('high card, 3 seats', highCard, { seats: ['a', 'b', 'c'], handSize: 5 }),
    randomGames('the example game', vault, undefined),
  ],
} satisfies Suite;
