import { compareBots, createRandom, type GameDefinition, mctsBot } from 'quiesce';
import { connectFour } from '../../test/games/connect-four.js';
import { listedSquads, type Squads, squads } from '../../test/games/squads.js';
import { makeEndgames } from '../bots/endgames.js';
import type { Row, Suite } from '../harness/suite.js';

const BUDGETS = [100, 1000];
const ENDGAMES = 706;
const TRIES = 4;
const SEEDS = 200;
const GAMES = 100;

const byBudget = (figure: (iterations: number) => string | number): Row =>
  Object.fromEntries(BUDGETS.map((iterations) => [`${iterations} iterations`, figure(iterations)]));

/** An endgame is thrown away by a move that turns a win into less, or a draw into a loss. */
function endgamesThrownAway(moves: number): Row {
  const endgames = makeEndgames(ENDGAMES, moves);
  const count = (iterations: number): number => {
    const bot = mctsBot(connectFour, { imagine: (board) => board, iterations });
    const random = createRandom(1);
    const tries = Array.from({ length: TRIES }, () => endgames).flat();
    const thrownAway = tries.filter(({ board, sound }) => {
      const participantId = connectFour.participants(board)[0]!;
      const legalCommands = connectFour.legalCommands(board, participantId);
      return !sound.includes(bot({ observation: board, legalCommands, participantId, random }));
    });
    return thrownAway.length / TRIES;
  };
  return {
    figure: `connect four endgames thrown away, of ${ENDGAMES} with ${42 - moves} cells free, mean of ${TRIES} tries`,
    ...byBudget(count),
  };
}

/** Both seats name a side at once. If they agree, the first wins that side's prize from the second. */
const PRIZES = [9, 1];
const lopsided: GameDefinition<undefined, number[], number[], number> = {
  id: 'lopsided',
  version: '1',
  create: () => [],
  participants: (sides) => (sides.length === 0 ? ['a', 'b'] : []),
  observe: (sides) => sides,
  legalCommands: () => [0, 1],
  isCommandLegal: () => true,
  resolveTurn: (_sides, intents) => intents.map(({ command }) => command),
  scores([mine, theirs]) {
    const prize = mine !== undefined && mine === theirs ? PRIZES[mine]! : 0;
    return { a: prize, b: -prize };
  },
};

/** The opponent knows the bot's chances over all seeds, and answers them best. */
function heldTo(iterations: number): string {
  const bot = mctsBot(lopsided, { imagine: (sides) => sides, iterations });
  const view = { observation: [], legalCommands: [0, 1], participantId: 'a', random: createRandom(1) };
  const earned = [0, 0];
  for (let seed = 0; seed < SEEDS; seed++) {
    for (const { command, share } of bot.analyze(view)) earned[command]! += (share * PRIZES[command]!) / SEEDS;
  }
  return Math.min(...earned).toFixed(2);
}

function sampledAgainstListed(iterations: number): string {
  const options = { imagine: (state: Squads) => state, iterations };
  const bots = { sampled: mctsBot(squads, options), listed: mctsBot(listedSquads, options) };
  const { sampled, listed } = compareBots(squads, { bots, games: GAMES });
  return `${sampled.wins} to ${listed.wins}`;
}

export default {
  title: 'How well mctsBot plays',
  report: () => [
    [
      ...[31, 29, 26].map(endgamesThrownAway),
      { figure: 'what it is sure of, in a simultaneous turn worth 0.9', ...byBudget(heldTo) },
      { figure: 'sampling 3,125 order sets against listing twelve, wins', ...byBudget(sampledAgainstListed) },
    ],
  ],
} satisfies Suite;
