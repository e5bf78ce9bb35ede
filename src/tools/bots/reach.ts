/** Near the end of a game, both bots search all the way to it. Random games show when they can afford to. */
import { randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { assertHasCommands } from '../direct/calls.js';
import type { Decision } from './decision.js';

/** The most turns that a depth-first search looks ahead, since each takes frames of the call stack. */
export const MAX_DEPTH = 1000;

/** Random play often ends a game early, so one short game shows little. */
const GAMES = 8;

/** A smaller search costs less than those games would. */
const LEAST_WORK = 50;

/** The length of the longest of some random games, or 0 unless each suggests that `work` turns would search out the end. */
export function turnsToEnd<State, Command>(
  decision: Decision<State, Command>,
  root: State,
  { work, maxDepth }: { work: number; maxDepth: number },
  random: RandomState,
): number {
  if (work < LEAST_WORK) return 0;
  const { calls } = decision;
  let longest = 0;
  for (let game = 0; game < GAMES; game++) {
    let state = root;
    let ways = 1;
    for (decision.turns = 0; ; decision.turns++) {
      const seats = calls.participants(state);
      if (seats.length === 0) break;
      if (seats.length > 1 || decision.turns === maxDepth || decision.isOutOfTime()) return 0;
      const commands = calls.legalCommands(state, seats[0]!);
      assertHasCommands(commands, seats[0]!);
      ways *= commands.length;
      // Pruning leaves about the square root of the ways to play, and the widest of the games has more than most.
      if (Math.sqrt(ways) / 2 + decision.turns > work) return 0;
      state = decision.after(state, seats[0]!, randomPick(random, commands));
    }
    longest = Math.max(longest, decision.turns);
  }
  return longest;
}
