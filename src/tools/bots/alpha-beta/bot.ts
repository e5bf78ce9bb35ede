import { assertFunction, checkCount } from '../../../base/guards.js';
import { shuffle } from '../../../mechanics/random/draw.js';
import type { GameDefinition } from '../../../protocol/game.js';
import { assertHasCommands } from '../../direct/calls.js';
import type { CommandAnalysis, SearchBot } from '../bot.js';
import { type Decision, searchBot } from '../decision.js';
import { MAX_DEPTH, turnsToEnd } from '../reach.js';
import { Minimax } from './minimax.js';
import { DRAW, HIGHEST, isAbove, LOWEST, nextTo, type Worth } from './worth.js';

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

interface Candidate<Command> {
  readonly command: Command;
  /** Its place in a shuffle, which breaks ties. */
  readonly lot: number;
  readonly worth: Worth;
}

/**
 * One decision's passes over the seat's commands, each a turn deeper than the last. With the end in reach it skips the
 * passes up to there: wins and losses tie often, and so prune far more than evaluations do.
 */
class Search<State, Command> {
  constructor(
    private readonly decision: Decision<State, Command>,
    private readonly minimax: Minimax<State, Command>,
    private readonly maxDepth: number,
  ) {}

  choose(): Command {
    const ranked = this.rank('the best');
    // Time may have run out between finding that the favourite loses and looking at the rest.
    return (ranked.find(({ worth }) => worth.value > -Infinity) ?? ranked[0]!).command;
  }

  analyze(): CommandAnalysis<Command>[] {
    const ranked = this.rank('all');
    return ranked.map(({ command, worth }) => ({ command, value: worth.value, share: 1 / ranked.length }));
  }

  /** The seat's commands, best first. Only the worths that are wanted are exact. */
  private rank(wanted: 'the best' | 'all'): Candidate<Command>[] {
    const { decision, minimax, maxDepth } = this;
    const { legalCommands, random, participantId } = decision.view;
    assertHasCommands(legalCommands, participantId);
    const worth = minimax.estimate(minimax.root);
    let ranked = shuffle(random, legalCommands).map((command, lot) => ({ command, lot, worth }));
    const scouting = { ...random };
    while (minimax.isCutShort && minimax.depth < maxDepth && !minimax.isOutOfTime) {
      const end = turnsToEnd(decision, minimax.root, { work: minimax.turnsPlayed, maxDepth }, scouting);
      if (minimax.depth > 0 && decision.isOutOfTime()) break;
      minimax.deepenTo(Math.max(minimax.depth + 1, end));
      if (end === minimax.depth && wanted === 'the best') ranked = this.triage(ranked);
      const searched = this.pass(ranked, wanted);
      // Part of a pass is enough to better the best command, but would leave the values of two depths in one list.
      if (wanted === 'all' && minimax.depth > 1 && searched.length < ranked.length) break;
      ranked = [...searched, ...ranked.slice(searched.length)];
    }
    return ranked;
  }

  /** Whether a command wins takes far less to find than how well. So losses are marked, and a win goes to the front. */
  private triage(candidates: readonly Candidate<Command>[]): Candidate<Command>[] {
    const marked = [...candidates];
    for (const [place, { command, lot }] of candidates.entries()) {
      const worth = this.minimax.worthOf(command, nextTo(DRAW, -1), nextTo(DRAW, 1));
      if (this.minimax.isOutOfTime) break;
      if (!Number.isFinite(worth.value)) marked[place] = { command, lot, worth };
      if (worth.value === Infinity) return [...marked.splice(place, 1), ...marked];
    }
    return marked;
  }

  /** Those that there was time for, best first. */
  private pass(candidates: readonly Candidate<Command>[], wanted: 'the best' | 'all'): Candidate<Command>[] {
    const { minimax } = this;
    const searched: Candidate<Command>[] = [];
    let best: Candidate<Command> | undefined;
    for (const { command, lot } of candidates) {
      if (minimax.isOutOfTime) break;
      const floor = best && wanted === 'the best' ? nextTo(best.worth, lot < best.lot ? -1 : 1) : LOWEST;
      const worth = minimax.worthOf(command, floor, HIGHEST);
      if (minimax.isOutOfTime && minimax.depth > 1) break;
      searched.push({ command, lot, worth });
      if (isAbove(worth, floor)) best = searched.at(-1);
    }
    return searched.sort((a, b) => +isAbove(b.worth, a.worth) - +isAbove(a.worth, b.worth) || a.lot - b.lot);
  }
}
