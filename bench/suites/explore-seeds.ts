import { heldOut, tuned } from '../../test/corpus/index.js';
import type { PlantedGame } from '../../test/corpus/planted.js';
import { byCheckGame, formatHunt } from '../check/hunt.js';
import type { Row, Suite } from '../harness/suite.js';

const SEEDS = [1, 2, 3, 4, 5, 6];

function fromEachSeed(games: readonly PlantedGame[], heading: string): Row[] {
  const hunts = games.map((game) => SEEDS.map((seed) => byCheckGame(game, seed)));
  const row = (name: string, cells: string[]): Row => ({
    [heading]: name,
    ...Object.fromEntries(cells.map((cell, place) => [`seed ${SEEDS[place]}`, cell])),
  });
  const totals = SEEDS.map((_, place) => `${hunts.filter((ofGame) => ofGame[place]!.found).length} of ${games.length}`);
  return [...games.map(({ id }, index) => row(id, hunts[index]!.map(formatHunt))), row('found', totals)];
}

export default {
  title: 'Turns for checkGame to find the deep faults, from six seeds',
  report: () => [fromEachSeed(tuned, 'tuned on'), fromEachSeed(heldOut, 'held out')],
} satisfies Suite;
