import { assertFunction, assertKnownOptions, checkCount, isDuration, mustBe } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { checkJson } from '../../base/json/copy.js';
import { equalJson } from '../../base/json/equal.js';
import { STATE } from '../../base/json/rules.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { forkRandom } from '../../mechanics/random/streams.js';
import type { GameDefinition } from '../../protocol/game.js';
import { assertHasCommands } from '../direct/calls.js';
import { assertHasScores, type Bot, type BotView } from './bot.js';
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

const OPTIONS = ['imagine', 'iterations', 'timeMs', 'maxDepth'];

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
): Bot<Observation, Command> {
  const { imagine, timeMs, iterations, maxDepth = 200 } = { ...options };
  assertHasScores(game, 'mctsBot');
  assertKnownOptions({ ...options }, 'mctsBot', OPTIONS);
  assertFunction(imagine, 'mctsBot imagine', 'with nothing hidden, pass (state) => state');
  if (iterations !== undefined) checkCount(iterations, 'mctsBot iterations', 1);
  checkCount(maxDepth, 'mctsBot maxDepth', 1);
  if (timeMs !== undefined && !isDuration(timeMs)) {
    throw new RangeError(mustBe('mctsBot timeMs', 'a finite number from 0', timeMs));
  }
  const limit = iterations ?? (timeMs === undefined ? 1000 : Infinity);

  return (view) => {
    const deadline = timeMs === undefined ? Infinity : performance.now() + timeMs;
    if (game.sampleCommand === undefined) {
      assertHasCommands(view.legalCommands, view.participantId);
      if (view.legalCommands.length === 1) return view.legalCommands[0] as Command;
    }
    const search = new Search(game, view, maxDepth, deadline);
    const nextWorld = worlds(imagine, view);
    let done = 0;
    do search.iterate(nextWorld);
    while (++done < limit && !search.isOutOfTime());
    return search.bestCommand();
  };
}

/** Each call gives a newly imagined state, which may share parts with the next. */
function worlds<State, Observation>(
  imagine: MctsOptions<State, Observation>['imagine'],
  { observation, participantId, random }: BotView<Observation, unknown>,
): () => State {
  checkJson(observation, 'observation', STATE);
  let seen = cloneJson(observation);
  let changesWhatItSees = false;
  let count = 0;
  let nextCompared = 1;
  return () => {
    const world = imagine(seen, participantId, forkRandom(random));
    // Copying the observation for every call would undo what `clone` saves, so it is only compared, ever more rarely.
    if (++count === nextCompared) {
      changesWhatItSees ||= !equalJson(seen, observation);
      nextCompared *= 2;
    }
    if (changesWhatItSees) seen = cloneJson(observation);
    if (count === 1) checkJson(world, 'imagined state', STATE);
    return world;
  };
}
