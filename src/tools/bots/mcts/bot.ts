import { checkCount } from '../../../base/guards.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { GameDefinition } from '../../../protocol/game.js';
import type { SearchBot } from '../bot.js';
import { type Decision, searchBot } from '../decision.js';
import { Search } from './search.js';

/** How `mctsBot` fills in what it cannot see, and how long it thinks. */
export interface MctsOptions<State, Observation> {
  /**
   * A state that agrees with what this seat sees, with the rest (other hands, the dice) drawn from `random`, which may
   * itself go into the state. It is asked once per iteration. With nothing hidden it is `(state) => state`.
   */
  imagine(this: void, observation: Observation, participantId: string, random: RandomState): State;
  /** The most iterations for one decision. Default 1,000, or no limit if `timeMs` is set. */
  iterations?: number | undefined;
  /** The most milliseconds for one decision. The clock is read after every simulated turn. Default: no limit. */
  timeMs?: number | undefined;
  /** How many turns an iteration looks ahead at most, before it asks for `scores`. Default 200. */
  maxDepth?: number | undefined;
}

/**
 * A bot that plays by Monte Carlo tree search, for alternating and simultaneous turns, dice and hidden information.
 * It takes every seat to maximise its own entry in the game's `scores`, which may have any scale.
 *
 * @example
 * const bot = mctsBot(game, { imagine: (state) => state, timeMs: 200 });
 */
export function mctsBot<State, Observation, Command>(
  game: GameDefinition<never, State, Observation, Command>,
  options: MctsOptions<NoInfer<State>, NoInfer<Observation>>,
): SearchBot<Observation, Command> {
  const { timeMs, iterations, maxDepth = 200 } = { ...options };
  if (iterations !== undefined) checkCount(iterations, 'mctsBot iterations', 1);
  checkCount(maxDepth, 'mctsBot maxDepth', 1);
  const limit = iterations ?? (timeMs === undefined ? 1000 : Infinity);
  const search = (decision: Decision<State, Command>): Search<State, Command> => new Search(decision, maxDepth, limit);
  return searchBot('mctsBot', game, { ...options }, ['iterations', 'maxDepth'], search);
}
