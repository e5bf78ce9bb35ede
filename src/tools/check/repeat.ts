/** What is played again goes the same way: one step, or a whole game with another going on beside it. */
import { readParticipants } from '../../session/rules.js';
import type { Session } from '../../session/session.js';
import { Budget, effortOf } from './budget.js';
import { Conditions } from './conditions.js';
import { playInMemory, replayInMemory } from './in-memory.js';
import { addCommands, bySeat, effortOfMoment, expectSameMoment, type Moment, randomAt, readView } from './moment.js';
import { effortOfBareTurn, playHosted, type Playthrough } from './play.js';
import { drawSeed, playAtRandom, type Player } from './players.js';
import type { Subject } from './subject.js';
import { attempt, expectSame, Violation, violationOf } from './violation.js';

/** How often a step is taken again once a rule has read `Math.random` or the clock. */
const REPEATS_IF_AMBIENT = 32;

/** The effort of a step apart from its values. */
const STEP_EFFORT = 100;

export const HIDDEN_INPUT_ADVICE =
  'Look for data outside the state, such as a cache or a counter in a module variable, or for chance from outside it.';

/** The same step gives the same moment, or fails the same way. With `repeats` undefined, only a surprise is repeated. */
export function checkRepeatable({ ambient, budget }: Subject, repeats: number | undefined, step: () => Moment): Moment {
  const { reads, surprises } = ambient;
  const first = attempt(step);
  const effort = STEP_EFFORT + (first instanceof Violation ? 0 : effortOfStep(first));
  budget.spend(effort);
  const hasRead = ambient.reads > reads && (repeats !== undefined || ambient.surprises > surprises);
  for (let left = hasRead ? REPEATS_IF_AMBIENT : (repeats ?? 0); left > 0; left--) {
    budget.spend(effort / 2);
    const difference = compareOutcomes(attempt(step), first);
    if (!difference) continue;
    const advice = ambient.reads > reads ? adviceOn(ambient.lastRead) : HIDDEN_INPUT_ADVICE;
    throw difference.revise('nondeterministic', 'the same step, taken again, went another way', advice);
  }
  if (first instanceof Violation) throw first;
  return first;
}

function adviceOn(read: string): string {
  return `The rules call ${read}; keep chance (createRandom) and time in the state.`;
}

/** Each listed command is put to `isCommandLegal`, which often builds the whole list again. */
function effortOfStep({ state, views }: Moment): number {
  let effort = effortOfMoment(state, views);
  for (const { legalCommands } of views.values()) effort += (legalCommands.length >> 5) * effortOf(legalCommands);
  return effort;
}

function compareOutcomes(a: Moment | Violation, b: Moment | Violation): Violation | undefined {
  if (a instanceof Violation) return b instanceof Violation && a.code === b.code ? undefined : a;
  return b instanceof Violation ? b : violationOf(() => expectSameMoment(a, b));
}

/**
 * The game, played again in memory, ends in the same state and passes through these first moments. While it does,
 * another game takes turns with it, as on a host. Returns the violation, if there is one.
 */
export function checkSecondGame(
  subject: Subject,
  from: number | Session,
  first: Playthrough,
  moments: readonly Moment[] = [],
): Violation | undefined {
  const { game, ambient } = subject;
  const { turns, last } = first;
  const { reads } = ambient;
  const playBeside = moments[0] && typeof from === 'number' ? otherGames(subject, moments[0]) : undefined;
  const lead = `the same seed and commands gave another game${playBeside ? ', with a second one in play' : ''}`;
  const violation = violationOf(() => {
    let state = replayInMemory(subject, from, []);
    for (let played = 0; played <= turns.length; played++) {
      if (played > 0) state = playInMemory(game, state, turns[played - 1]!);
      const expected = moments[played];
      if (!expected) continue;
      playBeside?.();
      expectSame(state, expected.state);
      const session = { ...expected, state, participants: readParticipants(game, state, expected.seats) };
      const views = bySeat(session, (seat) => readView(game, session, seat));
      expectSameMoment({ ...addCommands(game, session), views }, expected);
    }
    expectSame(state, last!.state);
  });
  if (!violation) return checkOtherMachines(subject, from, first);
  // Where moments were kept, each step was repeated, so what the rules read has been cleared.
  const mayBeRead = ambient.reads > reads && moments.length === 0;
  return violation.revise(
    'nondeterministic',
    lead,
    HIDDEN_INPUT_ADVICE + (mayBeRead ? `\n${adviceOn(ambient.lastRead)}` : ''),
  );
}

/** The game ends in the same state on each machine that might play it otherwise. */
export function checkOtherMachines(
  subject: Subject,
  from: number | Session,
  played: Playthrough,
): Violation | undefined {
  const { turns, last, isInDoubt } = played;
  if (!isInDoubt) return undefined;
  const effort = (turns.length * effortOfBareTurn(last!)) / 3;
  return subject.portability.compareGames(() => {
    subject.budget.spend(effort);
    expectSame(replayInMemory(subject, from, turns), last!.state);
  });
}

/** Each call starts a game or plays its next turn. Its own faults are left for a pass that can report them. */
function otherGames(subject: Subject, beside: Session): () => void {
  const random = randomAt(beside, 'other games');
  const unwatched = { ...subject, conditions: new Conditions(), budget: new Budget() };
  const player = playAtRandom(unwatched, random);
  let other: Moment | undefined;
  return () => {
    const oneTurn: Player = (moment) => (moment === other ? player(moment) : undefined);
    const { last } = playHosted(unwatched, other ?? drawSeed(random), oneTurn);
    other = last === other ? undefined : last;
  };
}
