import { compareBots, mctsBot } from 'quiesce';
import { listedSquads, type Squads, squads } from '../../test/games/squads.js';
import type { Row, Suite } from '../harness/suite.js';

const GAMES = 100;

function compare(budget: { iterations: number; maxDepth?: number }): Row {
  const options = { imagine: (state: Squads) => state, ...budget };
  const bots = { sampled: mctsBot(squads, options), listed: mctsBot(listedSquads, options) };
  const { sampled, listed } = compareBots(squads, { bots, games: GAMES });
  return {
    iterations: budget.iterations,
    maxDepth: budget.maxDepth ?? 'default',
    'sampled wins': sampled.wins,
    'listed wins': listed.wins,
    "sampled's lead in gold": sampled.mean.toFixed(1),
    '95% interval': `${sampled.low.toFixed(1)} to ${sampled.high.toFixed(1)}`,
  };
}

export default {
  title: `Five units with 3,125 order sets: mctsBot with sampleCommand against one with twelve listed, ${GAMES} games`,
  report: () => [[{ iterations: 100 }, { iterations: 1000 }, { iterations: 1000, maxDepth: 2 }].map(compare)],
} satisfies Suite;
