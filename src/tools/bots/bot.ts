import { randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { assertHasCommands } from '../direct/calls.js';

/** All that a bot is given for one decision. */
export interface BotView<Observation, Command> {
  /** What the game's `observe` shows this seat. */
  observation: Observation;
  /** What the game's `legalCommands` lists for this seat. */
  legalCommands: readonly Command[];
  participantId: string;
  /** The bot's own generator, independent of the game's. Draw from it, and the same seed gives the same game. */
  random: RandomState;
}

/** Chooses one seat's command for one turn. */
export type Bot<Observation = unknown, Command = unknown> = (view: BotView<Observation, Command>) => Command;

/** What a search made of one command. */
export interface CommandAnalysis<Command> {
  command: Command;
  /** What the seat can expect from it: in the units of `scores` for `mctsBot`, and of `evaluate` for `alphaBetaBot`. */
  value: number;
  /** Its part of the search, or in a mixed choice its chance of being played. The shares add up to 1. */
  share: number;
}

/** A bot that can also say what it thinks. */
export interface SearchBot<Observation = unknown, Command = unknown> {
  (view: BotView<Observation, Command>): Command;
  /** Searches as for a decision, and lists the seat's commands, best first. */
  analyze(this: void, view: BotView<Observation, Command>): CommandAnalysis<Command>[];
}

/** A bot that plays any of the listed commands, each equally likely. One such bot serves every game. */
export function randomBot(): <Command>(view: BotView<unknown, Command>) => Command {
  return ({ legalCommands, participantId, random }) => {
    assertHasCommands(legalCommands, participantId);
    return randomPick(random, legalCommands);
  };
}

/** Any type at all. Naming the primitives keeps the result of `() => 'pass'` from being widened to `string`. */
export type AnyCommand = string | number | NonNullable<unknown> | null | undefined;

export function assertHasScores(game: { id: string; scores?: unknown }, caller: string): void {
  if (game.scores !== undefined) return;
  throw new TypeError(`${caller} needs game "${game.id}" to define scores(state): a number by seat, higher is better`);
}
