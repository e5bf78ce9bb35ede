import { assertFunction, checkCount } from '../../../base/guards.js';
import type { GameDefinition } from '../../../protocol/game.js';
import type { SearchBot } from '../bot.js';
import { type Decision, searchBot } from '../decision.js';
import { MAX_DEPTH } from '../reach.js';
import { Minimax } from './minimax.js';
import { Search } from './search.js';

/** How `alphaBetaBot` judges a game, and how far it looks. */
export interface AlphaBetaOptions<State, Observation> {
  /** The state that this seat sees. If `observe` shows all of it, this is `(state) => state`. */
  imagine(this: void, observation: Observation, participantId: string): State;
  /** How good an unfinished game is for the seat, 0 when level. It must not change the state. Default: its lead in `scores`. */
  evaluate?(this: void, state: State, participantId: string): number;
  /** The most turns to look ahead, never over 1,000. Default 4, or no limit if `timeMs` is set. */
  depth?: number | undefined;
  /** The most milliseconds for one decision. The clock is read after every simulated turn. Default: no limit. */
  timeMs?: number | undefined;
}

/**
 * A bot that plays by minimax, for alternating turns with no dice and nothing hidden. All other seats count as one
 * opponent.
 *
 * @example
 * const bot = alphaBetaBot(game, { imagine: (state) => state, evaluate, timeMs: 200 });
 */
export function alphaBetaBot<State, Observation, Command>(
  game: GameDefinition<never, State, Observation, Command>,
  options: AlphaBetaOptions<NoInfer<State>, NoInfer<Observation>>,
): SearchBot<Observation, Command> {
  const { evaluate, timeMs, depth = timeMs === undefined ? 4 : MAX_DEPTH } = { ...options };
  if (evaluate !== undefined) assertFunction(evaluate, 'alphaBetaBot evaluate');
  const limit = Math.min(checkCount(depth, 'alphaBetaBot depth', 1), MAX_DEPTH);
  const search = (decision: Decision<State, Command>): Search<State, Command> =>
    new Search(decision, new Minimax(decision, evaluate), limit);
  return searchBot('alphaBetaBot', game, { ...options }, ['evaluate', 'depth'], search);
}
