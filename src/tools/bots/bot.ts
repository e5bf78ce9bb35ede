import { randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';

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

/** A bot that plays any of the listed commands, each equally likely. One such bot serves every game. */
export function randomBot(): <Command>(view: BotView<unknown, Command>) => Command {
  return pickAtRandom;
}

export function pickAtRandom<Command>(view: Omit<BotView<unknown, Command>, 'observation'>): Command {
  assertHasCommands(view.legalCommands, view.participantId);
  return randomPick(view.random, view.legalCommands);
}

export function assertHasCommands(commands: readonly unknown[] | undefined, seat: string): void {
  if (!commands?.length) {
    throw new Error(`seat "${seat}" must act, but legalCommands lists nothing for it; give it a command that passes`);
  }
}
