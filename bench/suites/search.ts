import { createRandom, type GameDefinition, mctsBot, type MctsOptions } from 'quiesce';
import { boardGame, type BoardRules } from '../../test/games/board.js';
import { connectFourRules } from '../../test/games/connect-four.js';
import { highCard, imagineHands } from '../../test/games/high-card.js';
import { imagineDice, pig } from '../../test/games/pig.js';
import { ticTacToeRules } from '../../test/games/tic-tac-toe.js';
import { Peer } from '../bots/boardgame.js';
import { liveBytes } from '../bots/memory.js';
import type { Case, Row, Suite, Work } from '../harness/suite.js';

const ITERATIONS = 1000;
const perIteration = { operations: ITERATIONS, resultsDiffer: true } as const;

function firstDecision<Config, State, Observation, Command>(
  game: GameDefinition<Config, State, Observation, Command>,
  config: Config,
  imagine: MctsOptions<State, Observation>['imagine'],
  budget: { iterations?: number; maxDepth?: number } = {},
): Work {
  const bot = mctsBot(game, { imagine, iterations: ITERATIONS, ...budget });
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

/** What the tree holds in the last iteration, in an endless game of eight commands that differ from turn to turn. */
function heapAfter(iterations: number, length: number): Row {
  const game: GameDefinition<undefined, number, number, number[]> = {
    id: 'long-commands',
    version: '1',
    create: () => 0,
    participants: () => ['a'],
    observe: (state) => state,
    legalCommands: (state) => Array.from({ length: 8 }, (_, index) => new Array<number>(length).fill(state + index)),
    isCommandLegal: () => true,
    resolveTurn: (state, intents) => (31 * state + intents[0]!.command[0]!) % 1009,
    scores: (state) => ({ a: state }),
  };
  const before = liveBytes();
  let count = 0;
  let held = NaN;
  const imagine = (state: number): number => {
    if (++count === iterations) held = liveBytes() - before;
    return state;
  };
  firstDecision(game, undefined, imagine, { iterations, maxDepth: 8 })();
  return { 'numbers in a command': length, iterations, 'MB held': Math.round(held / 1e6) };
}

export default {
  title: 'Tree search, per iteration of a first move. The sides search the same rules, and may choose different moves',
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
  report: () => [[heapAfter(150_000, 1), heapAfter(15_000, 200), heapAfter(150_000, 200)]],
} satisfies Suite;
