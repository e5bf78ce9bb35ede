import { checkGame, GameCheckError, playout, randomBot } from 'quiesce';
import { type Field, FOG_FAULTS, skirmish, woundHiddenRaiders } from '../../test/corpus/fog.js';
import type { Row, Suite } from '../harness/suite.js';

const SEEDS = [1, 2, 3, 4];

function shareOfStates(fails: (field: Field) => boolean): number {
  const seen: boolean[] = [];
  const watched = skirmish((field) => (seen.push(fails(field)), false));
  for (let seed = 0; seed < 50; seed++) playout(watched, { seed, bots: randomBot(), trusted: true });
  return seen.filter(Boolean).length / seen.length;
}

function hunt(fails: (field: Field) => boolean, seed: number): string {
  try {
    checkGame(skirmish(fails), { seed, changeSecrets: woundHiddenRaiders });
    return 'missed';
  } catch (error) {
    if (error instanceof GameCheckError) return error.code;
    throw error;
  }
}

export default {
  title: 'Late, common faults in the fog of a 67 kB game: checkGame with its defaults',
  report: () => [
    Object.entries(FOG_FAULTS).map(([fault, fails]): Row => ({
      fault,
      'share of states': `${Math.round(100 * shareOfStates(fails))}%`,
      ...Object.fromEntries(SEEDS.map((seed) => [`seed ${seed}`, hunt(fails, seed)])),
    })),
  ],
} satisfies Suite;
