/**
 * The thorough trial. The game is played as a host plays it, saved and reloaded at every turn, and every other way of
 * playing must agree with that: the same turn again, a clone, a game that was never saved, a second game from the start.
 */
import { cloneJson } from '../../base/json/clone.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { cloneIntent } from '../../protocol/submission.js';
import { digestState } from '../../session/digest.js';
import { copyConfig, createState, resolveState } from '../../session/rules.js';
import type { TurnRecord } from '../../session/session.js';
import { checkBorrowedCommands } from './borrowed.js';
import { effortOf } from './budget.js';
import { describeDifference, describeSharing } from './difference.js';
import { checkInvariant, compareFrames, type Frame, readFrame } from './frame.js';
import type { Player } from './players.js';
import type { Subject, Trial } from './trial.js';
import { asViolation, attempt, Violation } from './violation.js';

/** How often a turn is played again where chance is suspected. */
export const REPEATS_IF_SUSPECTED = 8;

/** The same, once a rule has read `Math.random` or the clock. */
const REPEATS_IF_AMBIENT = 32;

/** The effort of a step apart from its values. */
const STEP_EFFORT = 100;

/** A second game is compared with this many of the first one's states, and with its last. */
const STATES_KEPT = 100;

export const HIDDEN_INPUT_ADVICE =
  'Look for a variable or a changed object outside the state, such as a counter, or for chance from outside it.';

const CLONE_ADVICE = 'clone must copy every field, and share nothing that a turn changes.';

export function examine(subject: Subject, seed: number, player: Player, repeats: number = 0): Trial {
  const { game, config, invariant } = subject;
  const trial: Trial = { seed, turns: [], state: undefined, violation: undefined };
  const frameOf = (state: unknown, seats?: readonly string[]): Frame => {
    trial.state = state;
    return readFrame(game, state, cloneJson(state), seats);
  };
  const start = (): unknown => game.create(copyConfig(config), seed);
  try {
    let frame = checkRepeatable(subject, repeats, () => frameOf(createState(game, config, seed)));
    let unsaved = checkUnsaved(game, frame, start);
    const earlyStates: unknown[] = [];
    for (;;) {
      if (earlyStates.length < STATES_KEPT) earlyStates.push(frame.state);
      if (invariant) checkInvariant(invariant, frame.state);
      const turn = nextTurn(trial, frame, player);
      if (turn === undefined) break;
      const { state, seats } = frame;
      frame = checkRepeatable(subject, repeats, () =>
        frameOf(resolveState(game, cloneJson(state), turn.intents), seats),
      );
      turn.digest = digestState(frame.state);
      unsaved = checkUnsaved(game, frame, () => resolve(game, unsaved, turn.intents));
      checkBorrowedCommands(game, state, turn.intents, frame.state);
      if (game.clone) checkClone(game, state, turn.intents, frame.state);
    }
    checkSecondGame(subject, trial, earlyStates);
  } catch (error) {
    trial.violation = asViolation(error);
  }
  return trial;
}

/** Adds the player's turns to the trial, up to the next one that was not voided. */
function nextTurn({ turns }: Trial, frame: Frame, player: Player): TurnRecord | undefined {
  while (frame.participants.length > 0) {
    const turn = player(frame, turns.length);
    if (turn !== undefined) turns.push(turn);
    if (!turn?.voided) return turn;
  }
  return undefined;
}

/** The same step gives the same frame, or fails the same way. */
function checkRepeatable({ ambient, budget }: Subject, repeats: number, step: () => Frame): Frame {
  const readsBefore = ambient.reads;
  const first = attempt(step);
  const effort = STEP_EFFORT + (first instanceof Violation ? 0 : effortOf(first));
  budget.spend(effort);
  for (let done = 0; done < (ambient.reads > readsBefore ? REPEATS_IF_AMBIENT : repeats); done++) {
    budget.spend(effort / 2);
    const difference = compareOutcomes(attempt(step), first);
    if (difference === undefined) continue;
    const advice =
      ambient.reads > readsBefore
        ? `The rules call ${ambient.lastRead}; keep chance (createRandom) and time in the state.`
        : HIDDEN_INPUT_ADVICE;
    throw difference.revise('nondeterministic', 'the same step, taken again, went another way', advice);
  }
  if (first instanceof Violation) throw first;
  return first;
}

function compareOutcomes(a: Frame | Violation, b: Frame | Violation): Violation | undefined {
  if (a instanceof Violation) return b instanceof Violation && a.code === b.code ? undefined : a;
  if (b instanceof Violation) return b;
  const difference = compareFrames(a, b);
  return difference === undefined ? undefined : new Violation('nondeterministic', difference);
}

/** A game that stays in memory, as under a bot, plays like the reloaded one. Returns its new state. */
function checkUnsaved(game: AnyGame, expected: Frame, step: () => unknown): unknown {
  let state: unknown;
  const violation = attempt(() => {
    state = step();
    expectSame(state, expected.state);
    const difference = compareFrames(readFrame(game, expected.state, state, expected.seats), expected);
    if (difference !== undefined) throw new Violation('not_json', difference);
  });
  if (!(violation instanceof Violation)) return state;
  const shared = describeSharing(state);
  const advice =
    shared === undefined
      ? 'Saving drops undefined properties and makes every object anew, so compare objects by id.'
      : `${shared} are one object, which saving splits in two; hold it once and refer to it by id.`;
  throw violation.revise('not_json', 'a game kept in memory plays differently from one saved and reloaded', advice);
}

/** A clone equals its original, plays like it, and leaves it alone. */
function checkClone(game: AnyGame, before: unknown, intents: CollectedIntent[], after: unknown): void {
  const original = cloneJson(before);
  let clone = game.clone!(original);
  const blameClone = (lead: string, step: () => void): void => {
    const violation = attempt(step);
    if (violation instanceof Violation) throw violation.revise('bad_clone', lead, CLONE_ADVICE);
  };
  blameClone('a clone differs from its original', () => expectSame(clone, before));
  blameClone('a clone cannot be played', () => void (clone = resolve(game, clone, intents)));
  blameClone('playing a clone changed its original', () => expectSame(original, before));
  blameClone('a clone plays differently from its original', () => expectSame(clone, after));
}

/** The first game left nothing behind, such as a changed constant, that makes a second one go differently. */
export function checkSecondGame({ game, config }: Subject, first: Trial, earlyStates: readonly unknown[]): void {
  const outcome = attempt(() => {
    let state = game.create(copyConfig(config), first.seed);
    let played = 0;
    for (const { intents, voided } of first.turns) {
      if (voided) continue;
      if (played < earlyStates.length) expectSame(state, earlyStates[played++]);
      state = resolve(game, state, intents);
    }
    expectSame(state, first.state);
  });
  if (outcome instanceof Violation) {
    throw outcome.revise('nondeterministic', 'the same seed and commands gave another game', HIDDEN_INPUT_ADVICE);
  }
}

/** Each caller revises the code to that of its own law. */
function expectSame(actual: unknown, expected: unknown): void {
  const difference = describeDifference(actual, expected, 'state');
  if (difference !== undefined) throw new Violation('nondeterministic', difference);
}

function resolve(game: AnyGame, state: unknown, intents: readonly CollectedIntent[]): unknown {
  return game.resolveTurn(state, intents.map(cloneIntent));
}
