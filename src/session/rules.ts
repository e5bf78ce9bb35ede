/**
 * Calls into a game's rules, each with the check on what comes back. Sessions, replays and the test kit all go
 * through these, so they agree on what a sound game is. The state passed in is the game's to change: pass a copy.
 */
import { describeValue } from '../base/describe.js';
import { dismissPromise } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { copyJson } from '../base/json/copy.js';
import { type JsonRules, STATE, WIRE } from '../base/json/rules.js';
import { isRandomState } from '../mechanics/random/state.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
import { sortParticipantIds } from '../protocol/participants.js';
import { cloneIntent } from '../protocol/submission.js';
import { SessionError } from './error.js';

export const LEAKS_RANDOM = 'is a random state, which would give away every future draw; leave it out of the view';

const OBSERVATION: JsonRules = /* @__PURE__ */ shownToSeat(STATE, 0, 0);
// They travel as `extensions.session.legalCommands`, and the whole of `extensions` must keep to the wire's limits.
const LEGAL_COMMANDS: JsonRules = /* @__PURE__ */ shownToSeat(WIRE, 2, 256);
const DEFAULT_COMMAND: JsonRules = /* @__PURE__ */ shownToSeat(WIRE, 0, 0);

function shownToSeat({ maxLength, maxDepth }: JsonRules, reservedDepth: number, reservedLength: number): JsonRules {
  return {
    maxLength: maxLength - reservedLength,
    maxDepth: maxDepth - reservedDepth,
    dropsUndefined: true,
    objection: (object) => (isRandomState(object) ? LEAKS_RANDOM : undefined),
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

// A copy, because the game may still hold the original, and must play on from just what a store would give back.
function keepState<State>(state: State, source: string): State {
  checkReturnedState(state, source);
  return copyJson(state, 'state', STATE);
}

export function checkReturnedState(state: unknown, source: string): void {
  if (state === undefined) throw new TypeError(`${source} returned undefined; it must return the state`);
}

/** Everyone in the game, in the game's own order, given its first state. */
export function readSeats(game: AnyGame, state: unknown): string[] {
  const label = game.seats ? 'seats()' : 'participants()';
  const seats = game.seats ? game.seats(state) : game.participants(state);
  if (sortParticipantIds(seats, label).length === 0) {
    throw new TypeError(`${label} is empty at the start, but a game needs a seat`);
  }
  return seats.slice();
}

/** Who acts, in lexical order. */
export function readParticipants(game: AnyGame, state: unknown, seats: readonly string[]): string[] {
  const participants = sortParticipantIds(game.participants(state), 'participants()');
  const seated = new Set(seats);
  for (const participant of participants) {
    if (seated.has(participant)) continue;
    throw new TypeError(
      `participants() names "${participant}", who has no seat; define seats() to list everyone who will ever act`,
    );
  }
  return participants;
}

export function readObservation<Observation>(
  game: GameDefinition<unknown, unknown, Observation, unknown>,
  state: unknown,
  seat: string,
): Observation {
  return copyJson(game.observe(state, seat), 'observation', OBSERVATION);
}

export function readLegalCommands<LegalCommand>(
  game: GameDefinition<unknown, unknown, unknown, unknown, LegalCommand>,
  state: unknown,
  seat: string,
): LegalCommand[] {
  const commands: unknown = copyJson(game.legalCommands(state, seat), 'legalCommands', LEGAL_COMMANDS);
  if (!Array.isArray(commands))
    throw new TypeError(`legalCommands must be an array, but is ${describeValue(commands)}`);
  return commands as LegalCommand[];
}

export function readDefaultCommand(game: AnyGame, state: unknown, seat: string): unknown {
  return copyJson(game.defaultCommand!(state, seat), 'defaultCommand', DEFAULT_COMMAND);
}

/** Throws `illegal_command` unless the game answers `true`. What the game threw is the `cause`. */
export function checkLegal(game: AnyGame, state: unknown, { participantId, command }: CollectedIntent): void {
  let options: ErrorOptions | undefined;
  try {
    const verdict: unknown = game.isCommandLegal(state, participantId, cloneJson(command));
    if (verdict === true) return;
    // A promise or a reason for refusal is truthy too, and must not let the command through.
    dismissPromise(verdict);
    if (verdict) throw new TypeError(`isCommandLegal must return a boolean, but returned ${describeValue(verdict)}`);
  } catch (cause) {
    options = { cause };
  }
  throw new SessionError('illegal_command', `the command is not legal for seat "${participantId}" now`, options);
}
