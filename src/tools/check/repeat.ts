/** What is played again goes the same way: one step, or a whole game with another going on beside it. */
import { followRecord } from '../../session/replay.js';
import { createState } from '../../session/rules.js';
import { effortOfFrame } from './budget.js';
import { expectNoDifference, expectSameState } from './difference.js';
import { compareFrames, type Frame, readFrame } from './frame.js';
import { playInMemory, startInMemory } from './in-memory.js';
import { drawSeed, playAtRandom } from './players.js';
import { type Origin, randomAt, type Subject, type Trial } from './trial.js';
import { attempt, Violation } from './violation.js';

/** How often a step is taken again once a rule has read `Math.random` or the clock. */
const REPEATS_IF_AMBIENT = 32;

/** The effort of a step apart from its values. */
const STEP_EFFORT = 100;

export const HIDDEN_INPUT_ADVICE =
  'Look for data outside the state, such as a counter or a map in a module variable, or for chance from outside it.';

/** The same step gives the same frame, or fails the same way. */
export function checkRepeatable({ ambient, budget }: Subject, repeats: number, step: () => Frame): Frame {
  const readsBefore = ambient.reads;
  const first = attempt(step);
  const effort = STEP_EFFORT + (first instanceof Violation ? 0 : effortOfFrame(first));
  budget.spend(effort);
  for (let done = 0; done < (ambient.reads > readsBefore ? REPEATS_IF_AMBIENT : repeats); done++) {
    budget.spend(effort / 2);
    const difference = compareOutcomes(attempt(step), first);
    if (difference === undefined) continue;
    const advice =
      ambient.reads > readsBefore
        ? `The rules call ${ambient.lastRead}; keep chance (createRandom) and time in the state.`
        : HIDDEN_INPUT_ADVICE;
    throw wentAnotherWay(difference, advice);
  }
  if (first instanceof Violation) throw first;
  return first;
}

export function wentAnotherWay(difference: Violation, advice: string = HIDDEN_INPUT_ADVICE): Violation {
  return difference.revise('nondeterministic', 'the same step, taken again, went another way', advice);
}

function compareOutcomes(a: Frame | Violation, b: Frame | Violation): Violation | undefined {
  if (a instanceof Violation) return b instanceof Violation && a.code === b.code ? undefined : a;
  if (b instanceof Violation) return b;
  const difference = compareFrames(a, b);
  return difference === undefined ? undefined : new Violation('nondeterministic', difference);
}

/**
 * The trial, played again, ends in the same state and passes through these first frames. While it does, another game
 * takes turns with it, as on a host. Returns the violation, if there is one.
 */
export function checkSecondGame(
  subject: Subject,
  origin: Origin,
  first: Trial,
  frames: readonly Frame[] = [],
): Violation | undefined {
  const { game } = subject;
  const playBeside = frames.length > 0 && !origin.saved ? otherGames(subject, origin.seed) : undefined;
  const outcome = attempt(() => {
    let state = startInMemory(subject, origin);
    for (let played = 0; ; played++) {
      const expected = frames[played];
      if (expected) {
        playBeside?.();
        expectSameState(state, expected.state);
        expectNoDifference(compareFrames(readFrame(game, state, expected.seats), expected));
      }
      if (played === first.turns.length) break;
      state = playInMemory(game, state, first.turns[played]!);
    }
    expectSameState(state, first.state);
  });
  if (!(outcome instanceof Violation)) return undefined;
  const lead = `the same seed and commands gave another game${playBeside ? ', with a second one in play' : ''}`;
  return outcome.revise('nondeterministic', lead, HIDDEN_INPUT_ADVICE);
}

/** Each call starts a game or plays its next turn. Its own faults are left for a trial that can report them. */
function otherGames(subject: Subject, besideSeed: number): () => void {
  const { game, config } = subject;
  const seeds = randomAt({ seed: besideSeed, revision: 0 }, 'other games');
  function* play(): Generator<void> {
    const seed = drawSeed(seeds);
    const player = playAtRandom(subject, seed);
    let frame = readFrame(game, createState(game, config, seed));
    yield;
    for (let revision = 0; frame.participants.length > 0; revision++) {
      const turn = player(frame, revision);
      if (turn === undefined) return;
      frame = readFrame(game, followRecord(game, frame.state, turn), frame.seats);
      yield;
    }
  }
  let other = play();
  return () =>
    void attempt(() => {
      if (other.next().done) (other = play()).next();
    });
}
