/** The laws of a single state. They go through a session's own checks, so a game that keeps them can be hosted. */
import { describeError, describeValue, quoteJson } from '../../base/describe.js';
import { dismissPromise } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { equalJson } from '../../base/json/equal.js';
import { isContainer } from '../../base/json/value.js';
import type { AnyGame } from '../../protocol/game.js';
import {
  objectionTo,
  readDefaultCommand,
  readLegalCommands,
  readLegalInterrupts,
  readObservation,
  readParticipants,
  readSampleCommand,
  readSeats,
  readTimeoutMs,
} from '../../session/rules.js';
import { lengthForCommands } from '../../session/view.js';
import { describeDifference } from './difference.js';
import { type Moment, randomAt } from './trial.js';
import { refusalCountsAsThrow, Violation } from './violation.js';

/** What a seat is shown. Each field is named for the rule that gives it. */
export interface View {
  observe: unknown;
  /** Empty unless it acts. Without those that are interrupts too, since a session plays them as that. */
  legalCommands: readonly unknown[];
  legalInterrupts: readonly unknown[];
  /** Read only by the thorough trial. */
  defaultCommand?: unknown;
}

/** A state and all that the game says about it. */
export interface Frame {
  state: unknown;
  seats: readonly string[];
  participants: readonly string[];
  /** By seat. */
  views: readonly View[];
  timeoutMs: number | undefined;
}

/** Called after each rule, with its name. */
type Watcher = (rule: string) => void;

/** A state's samples are numbered, so that a pinned replay can draw all that a random game might have drawn. */
export const SAMPLES_PER_STATE = 32;

const NONE: readonly unknown[] = [];

export function readFrame(game: AnyGame, state: unknown, knownSeats?: readonly string[], watch?: Watcher): Frame {
  const seats = knownSeats ?? refusalCountsAsThrow(() => readSeats(game, state));
  if (!knownSeats) watch?.(game.seats ? 'seats' : 'participants');
  const participants = refusalCountsAsThrow(() => readParticipants(game, state, seats));
  watch?.('participants');
  const views = seats.map((seat) => readView(game, state, seat, participants, watch));
  let timeoutMs: number | undefined;
  if (game.timeoutMs && participants.length > 0) {
    timeoutMs = refusalCountsAsThrow(() => readTimeoutMs(game, state));
    watch?.('timeoutMs');
  }
  return { state, seats, participants, views, timeoutMs };
}

export function readView(
  game: AnyGame,
  state: unknown,
  seat: string,
  participants: readonly string[],
  watch?: Watcher,
): View {
  const view: View = { observe: readObservation(game, state, seat), legalCommands: NONE, legalInterrupts: NONE };
  watch?.('observe');
  const room = { lengthLeft: lengthForCommands({ game: game.id, version: game.version, participants }) };
  if (participants.includes(seat)) {
    view.legalCommands = readLegalCommands(game, state, seat, room);
    watch?.('legalCommands');
    if (view.legalCommands.length === 0 && !game.sampleCommand) {
      throw new Violation('stuck', `seat "${seat}" is awaited, but legalCommands lists nothing for it`, {
        advice: 'Let it pass, or leave it out of participants.',
      });
    }
  }
  if (game.legalInterrupts && participants.length > 0) {
    view.legalInterrupts = readLegalInterrupts(game, state, seat, room);
    watch?.('legalInterrupts');
    view.legalCommands = view.legalCommands.filter((command) => !includesJson(view.legalInterrupts, command));
  }
  return view;
}

/** Asks every rule about `working`, which equals the saved `state`, and must still do so after each question. */
export function readWholeFrame(game: AnyGame, state: unknown, working: unknown, knownSeats?: readonly string[]): Frame {
  const checkPure = watchPurity(state, working);
  const frame = readFrame(game, working, knownSeats, checkPure);
  for (const seat of frame.participants) {
    const view = viewOf(frame, seat);
    for (const [index, command] of view.legalCommands.entries()) {
      checkOfferedIsLegal(game, working, seat, command, 'legalCommands lists');
      // After the first too, since a second call may undo what the first did.
      if (index === 0 || index === view.legalCommands.length - 1) checkPure('isCommandLegal');
    }
    if (!game.defaultCommand) continue;
    view.defaultCommand = readDefaultCommand(game, working, seat);
    checkPure('defaultCommand');
  }
  if (game.scores) {
    game.scores(working);
    checkPure('scores');
  }
  return { ...frame, state };
}

export function watchPurity(state: unknown, working: unknown): Watcher {
  return (rule) => {
    const change = describeDifference(working, state, 'state');
    if (change === undefined) return;
    throw new Violation('impure', `${rule} changed the state: ${change}`, {
      advice: 'It must only read; sort, reverse and random draws work in place, so copy first.',
    });
  };
}

export function viewOf({ seats, views }: Frame, seat: string): View {
  return views[seats.indexOf(seat)]!;
}

export function includesJson(list: readonly unknown[], value: unknown): boolean {
  return list.some((item) => equalJson(item, value));
}

/** Where two frames first differ. */
export function compareFrames(actual: Frame, expected: Frame): string | undefined {
  let difference = describeDifference(actual.state, expected.state, 'state');
  for (const rule of ['seats', 'participants', 'timeoutMs'] as const) {
    difference ??= describeDifference(actual[rule], expected[rule], `${rule}(state)`);
  }
  for (const [place, seat] of expected.seats.entries()) {
    difference ??= compareViews(actual.views[place]!, expected.views[place]!, seat);
  }
  return difference;
}

/** Where two views first differ, in the fields that `actual` has. */
export function compareViews(actual: View, expected: View, seat: string): string | undefined {
  const rule = (Object.keys(actual) as (keyof View)[]).find((name) => !equalJson(actual[name], expected[name]));
  return rule && describeDifference(actual[rule], expected[rule], `${rule}(state, "${seat}")`);
}

export function checkOfferedIsLegal(game: AnyGame, state: unknown, seat: string, command: unknown, lead: string): void {
  const objection = objectionTo(game, state, seat, command);
  if (objection === undefined) return;
  const { cause } = objection;
  const answer = cause === undefined ? 'isCommandLegal refuses it' : describeError(cause);
  const advice =
    'It is given a copy, so compare commands by value, as with canonicalJson, and not with === or includes.';
  throw new Violation('illegal_listed', `${lead} ${quoteJson(command)} for seat "${seat}", but ${answer}`, {
    ...(cause instanceof Violation && { cause: cause.cause }),
    ...(isContainer(command) && { advice }),
  });
}

/** One of this state's samples, which must be legal. */
export function drawSample(game: AnyGame, state: unknown, seat: string, moment: Moment, number: number): unknown {
  const command = readSampleCommand(game, state, seat, randomAt(moment, `${seat} ${number}`));
  checkOfferedIsLegal(game, state, seat, command, 'sampleCommand draws');
  return command;
}

export function checkInvariant(invariant: (state: unknown) => unknown, state: unknown): void {
  let verdict: unknown;
  try {
    verdict = invariant(cloneJson(state));
  } catch (cause) {
    throw new Violation('invariant', `the invariant threw: ${describeError(cause)}`, { cause });
  }
  if (verdict === false) throw new Violation('invariant', 'the invariant returned false');
  if (dismissPromise(verdict)) {
    throw new Violation('invariant', `the invariant returned ${describeValue(verdict)}, but must be synchronous`);
  }
}
