import { heldOut, tuned } from '../../test/corpus/index.js';
import type { PlantedGame } from '../../test/corpus/planted.js';
import { byCheckGame, byFastCheck, byRandomPlay, formatHunt } from '../check/hunt.js';
import type { Row, Suite } from '../harness/suite.js';

/** `checkGame` finds most of these faults sooner. */
const PEER_MS = 2000;

function compare(game: PlantedGame, heading: string): Row {
  const ours = byCheckGame(game, 1);
  const random = byRandomPlay(game, 1, PEER_MS / 1000);
  return {
    [heading]: game.id,
    checkGame: formatHunt(ours),
    'even random play': formatHunt(random),
    "fast-check's model runner": formatHunt(byFastCheck(game, PEER_MS)),
  };
}

export default {
  title: `Turns to find a deep fault: checkGame with its defaults, and the others for ${PEER_MS / 1000} s each`,
  report: () => [tuned.map((game) => compare(game, 'tuned on')), heldOut.map((game) => compare(game, 'held out'))],
} satisfies Suite;
