import { checkGame } from 'quiesce';
import { ordinary } from '../../test/corpus/ordinary/index.js';
import type { PlantedGame } from '../../test/corpus/planted.js';
import { byCheckGame, byRandomPlay, formatHunt, processorSeconds } from '../check/hunt.js';
import type { Row, Suite } from '../harness/suite.js';

const SEEDS = [1, 2];

/** The loop gets the processor time that `checkGame` takes to pass the same game without its bug. */
function compare(game: PlantedGame): Row {
  const start = processorSeconds();
  const { turns } = checkGame(game, { config: { fixed: true }, invariant: game.invariant });
  const seconds = processorSeconds() - start;
  return {
    game: game.id,
    'turns once fixed': turns.toLocaleString('en'),
    seconds: seconds.toFixed(1),
    checkGame: SEEDS.map((seed) => (byCheckGame(game, seed).found ? 'found' : 'missed')).join(' / '),
    'turns of a bare loop': SEEDS.map((seed) => formatHunt(byRandomPlay(game, seed, seconds))).join(' / '),
  };
}

export default {
  title: 'Ordinary bugs, from two seeds: checkGame with its defaults, and a bare random loop given as long',
  report: () => [ordinary.map(compare)],
} satisfies Suite;
