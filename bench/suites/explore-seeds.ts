import { levels, vault } from '../../examples/vault/game.js';
import { heldOut, tuned } from '../../test/corpus/index.js';
import type { PlantedGame } from '../../test/corpus/planted.js';
import { byCheckGame, formatHunt } from '../check/hunt.js';
import type { Row, Suite } from '../harness/suite.js';

function fromOtherSeeds(game: PlantedGame, heading: string): Row {
  const hunts = [2, 3, 4].map((seed) => [`seed ${seed}`, formatHunt(byCheckGame(game, seed))] as const);
  return { [heading]: game.id, ...Object.fromEntries(hunts) };
}

const throwsOnWinning: typeof vault = {
  ...vault,
  resolveTurn(world, intents) {
    const next = vault.resolveTurn(world, intents);
    if (next.status === 'won') throw new Error('won');
    return next;
  },
};

function win(level: string, seats: string[]): string {
  return formatHunt(byCheckGame(throwsOnWinning, 1, { level, seats }));
}

export default {
  title: "Turns for checkGame to find the corpus's faults from other seeds, and to win the vault's levels",
  report: () => [
    tuned.map((game) => fromOtherSeeds(game, 'tuned on')),
    heldOut.map((game) => fromOtherSeeds(game, 'held out')),
    levels.map(({ id }) => ({
      'the vault, tuned on': id,
      alone: win(id, ['red']),
      'two seats': win(id, ['red', 'blue']),
    })),
  ],
} satisfies Suite;
