import { solve } from 'quiesce';
import { levels, vault, type World } from '../../examples/vault/game.js';
import { solutions } from '../../examples/vault/solutions.js';
import { vaultEstimate } from '../bots/vault-estimate.js';
import type { Row, Suite } from '../harness/suite.js';

const MAX_STATES = 500_000;
const TURNS_A_ROUND = 4;

/** The clock is left out, since to be somewhere sooner is never worse. So are the map and the order of what is on or open. */
function key({ status, loot, units, items, active, open, fuses, random }: World): unknown {
  const sorted = (cells: number[]): number[] => [...cells].sort();
  return [status, loot, units, items, sorted(active), sorted(open), fuses, random];
}

/** Allows ever longer games. A search that gives up below `maxStates` has ruled out every game within `maxTurns`. */
function prove(level: string): Row {
  const config = { level, seats: ['red'] };
  const first = vault.create(config, 1);
  const estimate = vaultEstimate(first);
  const row = { level, stored: solutions[level]!.solo[0].length };
  const goal = ({ status }: World): boolean => status === 'won';
  const start = performance.now();
  for (let atLeast = estimate(first); ; atLeast += TURNS_A_ROUND) {
    const maxTurns = Math.min(atLeast + TURNS_A_ROUND - 1, row.stored);
    const result = solve(vault, { config, goal, key, estimate, maxTurns, maxStates: MAX_STATES });
    if (result.status !== 'solved' && result.states < MAX_STATES) {
      if (maxTurns < row.stored) continue;
      throw new Error(`solve missed the stored solution of ${level}`);
    }
    return {
      ...row,
      shortest: result.status === 'solved' ? result.turns : `at least ${atLeast}`,
      'states in the last search': result.states,
      seconds: ((performance.now() - start) / 1000).toFixed(1),
    };
  }
}

export default {
  title: "The vault's levels for one seat, with seed 1: turns in the stored solution, and in a shortest one",
  report: () => [levels.map(({ id }) => prove(id))],
} satisfies Suite;
