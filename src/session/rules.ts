/**
 * Calls into a game's rules, each with the check on what comes back. Sessions, replays and the test kit all go
 * through these, so they agree on what a sound game is. The state passed in is the game's to change: pass a copy.
 */
import { describePath, describeValue, printable } from '../base/describe.js';
import { assertArray, assertRecord, dismissPromise, isDuration, mustBe } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { copyJson } from '../base/json/copy.js';
import { equalJson, includesJson } from '../base/json/equal.js';
import { type JsonRules, nestedIn, type Room, STATE, WIRE } from '../base/json/rules.js';
import { isRandomState, type RandomState } from '../mechanics/random/state.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
import { sortParticipantIds } from '../protocol/participants.js';
import { cloneIntent } from '../protocol/submission.js';
import { SessionError } from './error.js';

const LEAKS_RANDOM = 'is a random state, which would give away every future draw; leave it out of the view';

export const OBSERVATION: JsonRules = /* @__PURE__ */ shownToSeat(STATE);
// They travel in `extensions.session`, and the whole of `extensions` must keep to the wire's limits.
const LISTED_COMMANDS: JsonRules = /* @__PURE__ */ nestedIn(/* @__PURE__ */ shownToSeat(WIRE), 2);
const CHOSEN_COMMAND: JsonRules = /* @__PURE__ */ shownToSeat(WIRE);

const MAX_REASON_LENGTH = 1000;

function shownToSeat({ maxLength, maxDepth }: JsonRules): JsonRules {
  return {
    maxLength,
    maxDepth,
    dropsUndefined: true,
    objection: (object) => (isRandomState(object) ? { code: 'leaks_random', text: LEAKS_RANDOM } : undefined),
  };
}

/** A checked copy of a config, which may be absent. */
export function copyConfig<Config>(config: Config): Config {
  return config === undefined ? config : copyJson(config, 'config', STATE);
}

/** The seed as JSON will give it back. */
export function checkSeed(seed: number): number {
  if (!Number.isFinite(seed)) throw new TypeError(`seed must be a finite number, but is ${describeValue(seed)}`);
  return seed + 0;
}

export function createState<Config, State>(
  game: GameDefinition<Config, State, unknown, unknown>,
  config: Config,
  seed: number,
): State {
  return keepState(game.create(copyConfig(config), checkSeed(seed)), 'create');
}

export function resolveState<State>(
  game: GameDefinition<unknown, State, unknown, unknown>,
  state: State,
  intents: readonly CollectedIntent[],
): State {
  return keepState(game.resolveTurn(state, intents.map(cloneIntent)), 'resolveTurn');
}

export function resolveInterruptState<State>(
  game: GameDefinition<unknown, State, unknown, unknown>,
  state: State,
  intent: CollectedIntent,
): State {
  return keepState(game.resolveInterrupt!(state, cloneIntent(intent)), 'resolveInterrupt');
}

// A copy, because the game may still hold the original, and must play on from just what a store would give back.
export function keepState<State>(state: State, source: string): State {
  checkReturnedState(state, source);
  return copyJson(state, 'state', STATE);
}

export function checkReturnedState(state: unknown, source: string): void {
  if (state === undefined) throw new TypeError(`${source} returned undefined; it must return the state`);
}

/** Everyone in the game, in the game's own order, given its first state. */
export function readSeats(game: AnyGame, state: unknown): string[] {
  const seats = listSeats(game, state);
  if (seats.length === 0) throw new TypeError(`${seatsRule(game)} is empty at the start, but a game needs a seat`);
  return seats.slice();
}

/** The seats once an amendment has given this state. None leaves, since it may still read its history. */
export function readSeatsAgain(game: AnyGame, state: unknown, seats: readonly string[]): string[] {
  return [...new Set([...seats, ...listSeats(game, state)])];
}

function listSeats(game: AnyGame, state: unknown): readonly string[] {
  const seats = game.seats ? game.seats(state) : game.participants(state);
  sortParticipantIds(seats, seatsRule(game));
  return seats;
}

function seatsRule(game: AnyGame): string {
  return game.seats ? 'seats()' : 'participants()';
}

/** Who acts, in lexical order. Each must be among `seats`, where those are known. */
export function readParticipants(game: AnyGame, state: unknown, seats: readonly string[] | undefined): string[] {
  const participants = sortParticipantIds(game.participants(state), 'participants()');
  const seated = new Set(seats ?? participants);
  for (const participant of participants) {
    if (seated.has(participant)) continue;
    throw new TypeError(
      `participants() names "${participant}", who has no seat; define seats() to list everyone who will ever act`,
    );
  }
  return participants;
}

/** How a rule's answer is taken: as a checked copy, or only checked, where nobody will see it. */
type Take = <Value>(value: Value, label: string, rules: JsonRules, room?: Room) => Value;

export function readObservation<Observation>(
  game: GameDefinition<unknown, unknown, Observation, unknown>,
  state: unknown,
  seat: string,
  take: Take = copyJson,
): Observation {
  return take(game.observe(state, seat), 'observation', OBSERVATION);
}

export function readLegalCommands<LegalCommand>(
  game: GameDefinition<unknown, unknown, unknown, unknown, LegalCommand>,
  state: unknown,
  seat: string,
  room?: Room,
  take: Take = copyJson,
): LegalCommand[] {
  return takeList(game.legalCommands(state, seat), 'legalCommands', room, take);
}

/** All that the game lists, also those that the seat has sent in this turn. */
export function readLegalInterrupts<Command>(
  game: GameDefinition<unknown, unknown, unknown, Command, unknown>,
  state: unknown,
  seat: string,
  room?: Room,
  take: Take = copyJson,
): Command[] {
  return game.legalInterrupts ? takeList(game.legalInterrupts(state, seat), 'legalInterrupts', room, take) : [];
}

/** A seat may send each interrupt once between batches, or it could keep every other seat's cursor stale. */
export function wasSent(sent: readonly CollectedIntent[], seat: string, command: unknown): boolean {
  return sent.some((earlier) => earlier.participantId === seat && equalJson(earlier.command, command));
}

export function isInterrupt(game: AnyGame, state: unknown, { participantId, command }: CollectedIntent): boolean {
  return includesJson(readLegalInterrupts(game, state, participantId), command);
}

function takeList<Command>(commands: readonly Command[], rule: string, room: Room | undefined, take: Take): Command[] {
  const list = take(commands, rule, LISTED_COMMANDS, room);
  assertArray(list, rule);
  return list as Command[];
}

export function readDefaultCommand(game: AnyGame, state: unknown, seat: string): unknown {
  return copyJson(game.defaultCommand!(state, seat), 'defaultCommand', CHOSEN_COMMAND);
}

export function readSampleCommand<Command>(
  game: GameDefinition<never, unknown, unknown, Command, unknown>,
  state: unknown,
  seat: string,
  random: RandomState,
): Command {
  return copyJson(game.sampleCommand!(state, seat, random), 'sampleCommand', CHOSEN_COMMAND);
}

/** A copy of a player's command, if a session would take it. */
export function readCommand<Command>(command: Command): Command {
  return copyJson(command, 'command', WIRE);
}

/** `undefined` leaves the turn's time to the host. */
export function readTimeoutMs(game: AnyGame, state: unknown): number | undefined {
  const timeoutMs = game.timeoutMs?.(state);
  if (timeoutMs === undefined || isDuration(timeoutMs)) return timeoutMs;
  dismissPromise(timeoutMs);
  throw new TypeError(mustBe('timeoutMs()', 'a finite number from 0, or undefined', timeoutMs));
}

/** `undefined` if the game answers `true`. What it threw, if it did, is the `cause`. */
export function objectionTo(game: AnyGame, state: unknown, seat: string, command: unknown): ErrorOptions | undefined {
  try {
    const verdict: unknown = game.isCommandLegal(state, seat, cloneJson(command));
    if (verdict === true) return undefined;
    if (!verdict) return {};
    // A promise or a reason for refusal is truthy too, and must not let the command through.
    dismissPromise(verdict);
    throw new TypeError(`isCommandLegal must return a boolean, but returned ${describeValue(verdict)}`);
  } catch (cause) {
    return { cause };
  }
}

/** Throws `illegal_command`, with the game's own reason if it gives one, unless the game answers `true`. */
export function checkLegal(game: AnyGame, state: unknown, { participantId, command }: CollectedIntent): void {
  let objection = objectionTo(game, state, participantId, command);
  if (objection === undefined) return;
  let reason: unknown;
  try {
    reason = game.whyIllegal?.(state, participantId, cloneJson(command));
    dismissPromise(reason);
  } catch (cause) {
    objection = { cause, ...objection };
  }
  throw illegalCommand(participantId, typeof reason === 'string' ? reason : '', objection);
}

export function illegalCommand(seat: string, reason: string, options?: ErrorOptions): SessionError {
  const why = reason && `: ${printable(reason, MAX_REASON_LENGTH)}`;
  return new SessionError('illegal_command', `the command is not legal for seat "${seat}" now${why}`, options);
}

/** The final scores, if the game keeps any. People are ranked by them, so each must be finite, and each of `seats` have one. */
export function readScores(
  game: AnyGame,
  state: unknown,
  seats?: readonly string[],
): Record<string, number> | undefined {
  if (game.scores === undefined) return undefined;
  const scores = game.scores(state);
  assertRecord(scores, 'scores()');
  const unscored = (seats ?? Object.keys(scores)).find((seat) => !Number.isFinite(scores[seat]));
  if (unscored === undefined) return scores;
  throw new TypeError(mustBe(describePath('scores', [unscored]), 'a finite number', scores[unscored]));
}
