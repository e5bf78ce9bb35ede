/** What a game says about one state, and the laws of that. */
import { describeError, quoteJson } from '../../base/describe.js';
import { findDifference } from '../../base/json/difference.js';
import { isContainer } from '../../base/json/value.js';
import { createRandom } from '../../mechanics/random/seed.js';
import type { RandomState } from '../../mechanics/random/state.js';
import type { AnyGame } from '../../protocol/game.js';
import { acts } from '../../session/receipts.js';
import {
  objectionTo,
  readDefaultCommand,
  readLegalCommands,
  readLegalInterrupts,
  readObservation,
  readParticipants,
  readSampleCommand,
  readScores,
  readTimeoutMs,
} from '../../session/rules.js';
import type { Session } from '../../session/session.js';
import { withoutInterrupts, wrapRules } from '../direct/calls.js';
import { effortOf } from './budget.js';
import { describeLosses } from './saving.js';
import { expectSame, Violation } from './violation.js';

/** What a seat is offered. Each field is named for the rule that gives it; only a whole moment has the optional ones. */
export interface View {
  observe?: unknown;
  /** Empty unless it acts. Without those that are interrupts too, since a session plays them as that. */
  legalCommands: readonly unknown[];
  legalInterrupts: readonly unknown[];
  defaultCommand?: unknown;
}

/** By seat, in the order of the seats. */
export type Views = ReadonlyMap<string, View>;

/** A session between two turns, and what the game says about its state. */
export interface Moment extends Session {
  timeoutMs: number | undefined;
  views: Views;
}

/** A state's samples are numbered, so that a pinned replay can draw all that a random game might have drawn. */
export const SAMPLES_PER_STATE = 32;

const BY_VALUE_ADVICE =
  'It is given a copy, so compare commands by value, as with canonicalJson, and not with === or includes.';

const NONE: readonly unknown[] = [];

/** What a law draws depends on the seed and the revision alone, so a pinned replay draws it again. */
export function randomAt({ seed, revision }: Session, purpose: string): RandomState {
  return createRandom(`${seed} ${revision} ${purpose}`);
}

/** Makes a moment of a new session, with all that a player needs. `take` may leave the game's own lists unchecked. */
export function addCommands(game: AnyGame, session: Session, take?: <List>(list: List) => List): Moment {
  const moment = session as Moment;
  moment.timeoutMs = session.participants.length > 0 ? readTimeoutMs(game, session.state) : undefined;
  if (session.participants.length === 0) readScores(game, session.state, session.seats);
  moment.views = bySeat(session, (seat) => readCommands(game, session, seat, take));
  return moment;
}

export function bySeat({ seats }: Session, read: (seat: string) => View): Views {
  const views = new Map<string, View>();
  for (const seat of seats) views.set(seat, read(seat));
  return views;
}

function readCommands(game: AnyGame, session: Session, seat: string, take?: <List>(list: List) => List): View {
  const { state, participants } = session;
  const isActing = acts(session, seat);
  const listed = isActing ? readLegalCommands(game, state, seat, undefined, take) : NONE;
  if (isActing && listed.length === 0 && !game.sampleCommand) {
    throw new Violation('stuck', `seat "${seat}" is awaited, but legalCommands lists nothing for it`, {
      advice: 'Let it pass, or leave it out of participants.',
    });
  }
  if (!game.legalInterrupts || participants.length === 0) return { legalCommands: listed, legalInterrupts: NONE };
  const legalInterrupts = readLegalInterrupts(game, state, seat);
  return { legalCommands: withoutInterrupts(listed, legalInterrupts), legalInterrupts };
}

export function readView(game: AnyGame, session: Session, seat: string): View {
  return { observe: readObservation(game, session.state, seat), ...readCommands(game, session, seat) };
}

/**
 * Asks every rule about a state that equals the session's, and must still do so after each question. `lend` gives that
 * state, once for the table and once for each seat.
 */
export function readWholeMoment(game: AnyGame, session: Session, lend: () => unknown): Moment {
  const pure = wrapRules(game, (name, rule) => (...values) => {
    const answer = rule(...values);
    expectUnchanged(values[0], session.state, name);
    return answer;
  });
  const table = lend();
  const participants = readParticipants(pure, table, session.seats);
  const timeoutMs = participants.length > 0 ? readTimeoutMs(pure, table) : undefined;
  if (session.revision === 0) pure.seats?.(table);
  if (participants.length > 0) pure.scores?.(table);
  else readScores(pure, table, session.seats);
  const views = bySeat(session, (seat) => {
    const state = lend();
    const view = readView(pure, { ...session, state }, seat);
    for (const [index, command] of view.legalCommands.entries()) {
      checkOfferedIsLegal(game, state, seat, command);
      // After the first too, since a second call may undo what the first did.
      if (index === 0 || index === view.legalCommands.length - 1)
        expectUnchanged(state, session.state, 'isCommandLegal');
    }
    if (game.defaultCommand && acts(session, seat)) view.defaultCommand = readDefaultCommand(pure, state, seat);
    return view;
  });
  return { ...session, participants, timeoutMs, views };
}

export function expectUnchanged(working: unknown, state: unknown, rule: string): void {
  const change = findDifference(working, state, 'state')?.text;
  if (change === undefined) return;
  const advice = change.endsWith('not absent')
    ? 'It must only read. The likely cause is a cache, which rules may not keep on any part of the state.'
    : 'It must only read; sort, reverse and random draws work in place, so copy first.';
  throw new Violation('impure', `${rule} changed the state: ${change}`, { advice });
}

export function viewOf({ views }: Moment, seat: string): View {
  return views.get(seat)!;
}

export function effortOfMoment(state: unknown, views: Views): number {
  let effort = effortOf(state);
  for (const { observe, legalCommands } of views.values()) effort += 2 + effortOf(observe) + effortOf(legalCommands);
  return effort;
}

export function expectSameMoment(actual: Moment, expected: Moment): void {
  expectSame(actual.state, expected.state);
  for (const rule of ['seats', 'participants', 'timeoutMs'] as const) {
    expectSame(actual[rule], expected[rule], `${rule}(state)`);
  }
  for (const [seat, view] of expected.views) expectSameView(viewOf(actual, seat), view, seat);
}

/** In the fields that `actual` has. */
export function expectSameView(actual: View, expected: View, seat: string): void {
  for (const rule of Object.keys(actual) as (keyof View)[]) {
    expectSame(actual[rule], expected[rule], `${rule}(state, "${seat}")`);
  }
}

/** `command` is a copy of one that the rules offered. If that was not from their list, `draw` gives it again. */
export function checkOfferedIsLegal(
  game: AnyGame,
  state: unknown,
  seat: string,
  command: unknown,
  draw?: () => unknown,
): void {
  const objection = objectionTo(game, state, seat, command);
  if (objection === undefined) return;
  const { cause } = objection;
  const answer = cause === undefined ? 'isCommandLegal refuses it' : describeError(cause);
  const original = draw ? draw() : game.legalCommands(state, seat).find((one) => !findDifference(one, command, ''));
  const advice = describeLosses(original, 'command').negativeZero ?? (isContainer(command) && BY_VALUE_ADVICE);
  const lead = draw ? 'sampleCommand draws' : 'legalCommands lists';
  throw new Violation('illegal_listed', `${lead} ${quoteJson(command)} for seat "${seat}", but ${answer}`, {
    ...(cause instanceof Violation && { cause: cause.cause }),
    ...(advice && { advice }),
  });
}

/** One of this state's samples, which must be legal. */
export function drawSample(game: AnyGame, session: Session, seat: string, number: number): unknown {
  const { state } = session;
  const random = (): RandomState => randomAt(session, `${seat} ${number}`);
  const command = readSampleCommand(game, state, seat, random());
  checkOfferedIsLegal(game, state, seat, command, () => game.sampleCommand!(state, seat, random()));
  return command;
}
