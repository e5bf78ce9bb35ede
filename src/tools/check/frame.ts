/** The laws of a single state. They go through a session's own checks, so a game that keeps them can be hosted. */
import { describeError, describeValue, quoteJson } from '../../base/describe.js';
import { dismissPromise } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { isContainer } from '../../base/json/value.js';
import type { AnyGame } from '../../protocol/game.js';
import {
  checkLegal,
  readDefaultCommand,
  readLegalCommands,
  readObservation,
  readParticipants,
  readSeats,
} from '../../session/rules.js';
import { describeDifference, isSameJson } from './difference.js';
import { Violation } from './violation.js';

/** What a player needs to choose a turn. */
export interface Position {
  state: unknown;
  participants: readonly string[];
  /** By participant. */
  legalCommands: readonly (readonly unknown[])[];
}

/** A saved state and all that the game says about it. */
export interface Frame extends Position {
  seats: readonly string[];
  /** By seat. */
  observations: unknown[];
  /** By participant, if the game has them. */
  defaultCommands: unknown[];
}

/** Questions `working`, which equals the saved `state`, and must still do so after each question. */
export function readFrame(game: AnyGame, state: unknown, working: unknown, knownSeats?: readonly string[]): Frame {
  const pure = <Answer>(rule: string, answer: Answer): Answer => {
    const change = describeDifference(working, state, 'state');
    if (change === undefined) return answer;
    throw new Violation('impure', `${rule} changed the state: ${change}`, {
      advice: 'It must only read; sort, reverse and random draws work in place, so copy first.',
    });
  };
  const seats = knownSeats ?? seatable(() => pure(game.seats ? 'seats' : 'participants', readSeats(game, working)));
  const participants = seatable(() => pure('participants', readParticipants(game, working, seats)));
  const observations = seats.map((seat) => pure('observe', readObservation(game, working, seat)));
  const legalCommands = participants.map((seat) => {
    const commands = pure('legalCommands', readLegalCommands(game, working, seat));
    checkNotStuck(commands, seat);
    // After the first too, since a second call may undo what the first did.
    for (const [index, command] of commands.entries()) {
      checkListedIsLegal(game, working, seat, command);
      if (index === 0 || index === commands.length - 1) pure('isCommandLegal', undefined);
    }
    return commands;
  });
  const defaultCommands = game.defaultCommand
    ? participants.map((seat) => pure('defaultCommand', readDefaultCommand(game, working, seat)))
    : [];
  if (game.scores) pure('scores', game.scores(working));
  return { state, seats, participants, observations, legalCommands, defaultCommands };
}

/** Where two frames first differ. */
export function compareFrames(actual: Frame, expected: Frame): string | undefined {
  const bySeat = (
    rule: string,
    key: 'observations' | 'legalCommands' | 'defaultCommands',
    seats: readonly string[],
  ): string | undefined => {
    const place = expected[key].findIndex((value, index) => !isSameJson(actual[key][index], value));
    if (place === -1) return undefined;
    return describeDifference(actual[key][place], expected[key][place], `${rule}(state, "${seats[place]}")`);
  };
  return (
    describeDifference(actual.state, expected.state, 'state') ??
    describeDifference(actual.seats, expected.seats, 'seats(state)') ??
    describeDifference(actual.participants, expected.participants, 'participants(state)') ??
    bySeat('observe', 'observations', expected.seats) ??
    bySeat('legalCommands', 'legalCommands', expected.participants) ??
    bySeat('defaultCommand', 'defaultCommands', expected.participants)
  );
}

/** A session throws at a bad list of seats, and so that is the law it breaks. */
export function seatable(read: () => string[]): string[] {
  try {
    return read();
  } catch (cause) {
    throw cause instanceof Violation ? cause : new Violation('threw', describeError(cause), { cause });
  }
}

export function checkNotStuck(commands: readonly unknown[], seat: string): void {
  if (commands.length > 0) return;
  throw new Violation('stuck', `seat "${seat}" is awaited, but legalCommands lists nothing for it`, {
    advice: 'Let it pass, or leave it out of participants.',
  });
}

export function checkListedIsLegal(game: AnyGame, state: unknown, participantId: string, command: unknown): void {
  try {
    checkLegal(game, state, { participantId, submissionId: '', command });
  } catch (refusal) {
    const reason = (refusal as Error).cause;
    const answer = reason === undefined ? 'isCommandLegal refuses it' : describeError(reason);
    const fact = `legalCommands lists ${quoteJson(command)} for seat "${participantId}", but ${answer}`;
    const advice =
      'It is given a copy, so compare commands by value, as with canonicalJson, and not with === or includes.';
    throw new Violation('illegal_listed', fact, {
      ...(reason instanceof Violation && { cause: reason.cause }),
      ...(isContainer(command) && { advice }),
    });
  }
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
