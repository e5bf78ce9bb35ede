import { createRandom, type GameDefinition, mctsBot, type MctsOptions } from 'quiesce';
import { boardGame, type BoardRules } from '../../test/games/board.js';
import { connectFourRules } from '../../test/games/connect-four.js';
import { highCard, imagineHands } from '../../test/games/high-card.js';
import { imagineDice, pig } from '../../test/games/pig.js';
import { ticTacToeRules } from '../../test/games/tic-tac-toe.js';
import { Peer } from '../bots/boardgame.js';
import type { Case, Suite, Work } from '../harness/suite.js';

const ITERATIONS = 1000;
const perIteration = { operations: ITERATIONS, resultsDiffer: true } as const;

function firstDecision<Config, State, Observation, Command>(
  game: GameDefinition<Config, State, Observation, Command>,
  config: Config,
  imagine: MctsOptions<State, Observation>['imagine'],
): Work {
  const bot = mctsBot(game, { imagine, iterations: ITERATIONS });
  const state = game.create(config, 1);
  const participantId = game.participants(state)[0]!;
  const observation = game.observe(state, participantId);
  const view = {
    observation,
    legalCommands: game.legalCommands(state, participantId),
    participantId,
    random: createRandom(1),
  };
  return () => bot(view);
}

function besidePeer(rules: BoardRules): Case {
  const game = boardGame(rules);
  const withoutClone = { ...game };
  delete withoutClone.clone;
  return {
    name: rules.id,
    ...perIteration,
    sides: {
      quiesce: () => firstDecision(game, undefined, (board) => board),
      'without clone': () => firstDecision(withoutClone, undefined, (board) => board),
      'boardgame.io'() {
        const peer = new Peer(rules);
        const start = peer.start();
        return () => peer.search(start, ITERATIONS);
      },
    },
  };
}

export default {
  title: 'Tree search, per iteration of a first move',
  cases: [
    besidePeer(ticTacToeRules),
    besidePeer(connectFourRules),
    {
      name: 'pig to 20: dice',
      ...perIteration,
      sides: { quiesce: () => firstDecision(pig, { goal: 20 }, imagineDice) },
    },
    {
      name: 'high card: 3 seats at once, hidden hands',
      ...perIteration,
      sides: { quiesce: () => firstDecision(highCard, { seats: ['a', 'b', 'c'], handSize: 5 }, imagineHands) },
    },
  ],
} satisfies Suite;
