import { type GameDefinition, playout, randomBot } from 'quiesce';
import { vault } from '../../examples/vault/game.js';
import { boardGame, type BoardRules } from '../../test/games/board.js';
import { connectFourRules } from '../../test/games/connect-four.js';
import { highCard } from '../../test/games/high-card.js';
import { pig } from '../../test/games/pig.js';
import { ticTacToeRules } from '../../test/games/tic-tac-toe.js';
import { playBare } from '../bots/bare-loop.js';
import { Peer } from '../bots/boardgame.js';
import type { Case, Suite, Work } from '../harness/suite.js';

function randomGames<Config>(
  name: string,
  game: GameDefinition<Config, unknown, unknown, unknown>,
  config: Config,
): Case {
  const bots = randomBot();
  const played = (options: { record?: boolean; trusted?: boolean }) => (): Work => {
    const { record, trusted } = options;
    let seed = 0;
    return () => playout(game, { config, seed: seed++, bots, record, trusted }).turns;
  };
  const bare = (): Work => {
    let seed = 0;
    return () => playBare(game, config, seed++);
  };
  return {
    name,
    resultsDiffer: true,
    sides: {
      checked: played({}),
      recorded: played({ record: true }),
      trusted: played({ trusted: true }),
      'bare loop': bare,
    },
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
  title:
    'Random playouts, per whole game. Checked, the default, copies each view and checks each command; boardgame.io runs its reducer, with no views. The sides play different games of the same rules',
  cases: [
    besidePeer(ticTacToeRules),
    besidePeer(connectFourRules),
    randomGames('pig to 20', pig, { goal: 20 }),
    randomGames('high card, 3 seats', highCard, { seats: ['a', 'b', 'c'], handSize: 5 }),
    randomGames('the vault', vault, undefined),
  ],
} satisfies Suite;
