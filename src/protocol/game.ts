import { describeValue } from '../base/describe.js';
import { assertFunction, assertText } from '../base/guards.js';
import type { RandomState } from '../mechanics/random/state.js';

/** One seat's accepted command for a turn. A game may annotate its intents with its own union of seats. */
export interface CollectedIntent<Command = unknown, Seat extends string = string> {
  participantId: Seat;
  submissionId: string;
  command: Command;
  /** For a game with `timeoutMs`: what remained of the turn when this reached the host. Absent where no clock runs. */
  timeLeftMs?: number;
}

/**
 * A game's rules. State, config, observations and commands are plain JSON, and every function is deterministic.
 * Set `LegalCommand` only if `legalCommands` lists descriptions of commands, such as a range of bids.
 */
export interface GameDefinition<Config, State, Observation, Command, LegalCommand = Command> {
  id: string;
  /** Change it when the rules change: a stored session or replay runs only under the version that made it. */
  version: string;
  /** The first state. It may keep and change `config`. */
  create(config: Config, seed: number): State;
  /** Who acts this turn; empty once the game is over. Every seat is shown this list. */
  participants(state: State): readonly string[];
  /** Everyone in the game, read once at the start. Default: the first turn's participants. */
  seats?(state: State): readonly string[];
  /** What this seat may see, and nothing more: leave out other hands and the random state. */
  observe(state: State, participantId: string): Observation;
  /** What this seat may play now; with `sampleCommand`, a few will do. The seat is shown this list. */
  legalCommands(state: State, participantId: string): readonly LegalCommand[];
  /** The only check on a remote command, which may be any JSON at all. A throw counts as `false`. */
  isCommandLegal(state: State, participantId: string, command: Command): boolean;
  /** Draws any legal command. Defining it says that `legalCommands` is not the whole list. */
  sampleCommand?(state: State, participantId: string, random: RandomState): Command;
  /** Asked after `isCommandLegal` has refused. The text goes to the sender, so it must give no secret away. */
  whyIllegal?(state: State, participantId: string, command: Command): string | undefined;
  /** Plays the whole batch, sorted by seat, and returns the next state. It may mutate `state` and the commands. */
  resolveTurn(state: State, intents: readonly CollectedIntent<Command>[]): State;
  /** All that this seat may send out of turn, such as a resignation. Define it with `resolveInterrupt`. */
  legalInterrupts?(state: State, participantId: string): readonly Command[];
  /** Plays one interrupt at once, and returns the next state. It may mutate `state` and the command. */
  resolveInterrupt?(state: State, intent: CollectedIntent<Command>): State;
  /** How long this turn lasts on a host, from 0; `undefined` leaves it to `turnTimeoutMs`. It needs `defaultCommand`. */
  timeoutMs?(state: State): number | undefined;
  /** Played, unchecked by `isCommandLegal`, for a seat that runs out of time. Without it the game has no deadline. */
  defaultCommand?(state: State, participantId: string): Command;
  /** By seat; higher is better. Search bots also ask about unfinished games. */
  scores?(state: State): Record<string, number>;
  /** A faster deep copy for bots. Sessions never use it. */
  clone?(state: State): State;
}

/** A game whose types are not known, as a registry or host holds it. Every game is assignable to it. */
export type AnyGame = GameDefinition<unknown, unknown, unknown, unknown>;

export type RuleName = Exclude<keyof AnyGame, 'id' | 'version'>;

/** A record, so that a rule that is added to games does not compile until it is here. */
export const RULES: Record<RuleName, true> = {
  create: true,
  seats: true,
  participants: true,
  observe: true,
  legalCommands: true,
  isCommandLegal: true,
  sampleCommand: true,
  whyIllegal: true,
  resolveTurn: true,
  legalInterrupts: true,
  resolveInterrupt: true,
  timeoutMs: true,
  defaultCommand: true,
  scores: true,
  clone: true,
};

/** Throws unless the game has a name, each rule that it has is a function, and each optional one has what it needs. */
export function assertGame(game: AnyGame): void {
  assertText(game?.id, 'game.id');
  assertText(game.version, 'game.version');
  for (const name of Object.keys(RULES) as RuleName[]) {
    const rule = (game as Record<RuleName, unknown>)[name];
    if (rule !== undefined) assertFunction(rule, `game.${name}`);
  }
  for (const [member, needed] of [
    ['legalInterrupts', 'resolveInterrupt'],
    ['resolveInterrupt', 'legalInterrupts'],
    ['timeoutMs', 'defaultCommand'],
  ] as const) {
    if (game[member] === undefined || game[needed] !== undefined) continue;
    throw new TypeError(`game ${describeValue(game.id)} has ${member}, so it needs ${needed} too`);
  }
}
