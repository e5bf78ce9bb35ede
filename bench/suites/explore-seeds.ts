import { heldOut, tuned } from '../../test/corpus/index.js';
import type { PlantedGame } from '../../test/corpus/planted.js';
import { byCheckGame, formatHunt } from '../check/hunt.js';
import type { Row, Suite } from '../harness/suite.js';

function fromOtherSeeds(game: PlantedGame, heading: string): Row {
  const hunts = [2, 3, 4].map((seed) => [`seed ${seed}`, formatHunt(byCheckGame(game, seed))] as const);
  return { [heading]: game.id, ...Object.fromEntries(hunts) };
}

export default {
  title: 'Turns for checkGame to find the deep faults from other seeds',
  report: () => [
    tuned.map((game) => fromOtherSeeds(game, 'tuned on')),
    heldOut.map((game) => fromOtherSeeds(game, 'held out')),
  ],
} satisfies Suite;
