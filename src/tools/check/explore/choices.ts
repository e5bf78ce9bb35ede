/**
 * The turns to try from a state: first what the same seats did last time, then other commands and interrupts. Those go
 * first that have seldom been tried, such as one that a new tool has just allowed, or that have often led somewhere.
 */
import { equalJson } from '../../../base/json/equal.js';
import { randomFloat, randomInt, randomPick } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { AnyGame } from '../../../protocol/game.js';
import type { TurnRecord } from '../../../session/session.js';
import { type Frame, viewOf } from '../frame.js';
import { batchOf, interruptsOf, type Player } from '../players.js';

/** While one seat tries a command, another repeats its last this often, as one who holds a plate down for a friend. */
const REPEAT_CHANCE = 0.8;

/** How many listed commands `sampleCommand` counts for. */
const SAMPLES = 8;

/** Of a state's choices only this many are weighed, and a game's commands are remembered up to this many. */
const MOST_WEIGHED = 100;
const MOST_REMEMBERED = 10_000;

/** A prime, so that stepping by it meets every choice, and spreads over a long list. */
const STRIDE = 7919;

/** How a command has fared: how often it was tried, and how often the state that it led to was kept. */
export interface CommandStats {
  tries: number;
  kept: number;
}

export interface Choice {
  choose: Player;
  stats: CommandStats | undefined;
}

export class Choices {
  private readonly known = new Map<unknown, CommandStats>();

  constructor(
    private readonly game: AnyGame,
    private readonly random: RandomState,
  ) {}

  /** At least one. */
  from(frame: Frame, last: TurnRecord | undefined, most: number): Choice[] {
    const { game, random } = this;
    const lists = frame.participants.map((seat) => viewOf(frame, seat).legalCommands);
    const habits = lists.map((list, place) => list.findIndex((one) => equalJson(one, last?.intents[place]?.command)));
    const batches = lists.reduce((product, { length }) => product * length, 1);
    const listed = batches > 0 ? ([] as unknown[]).concat(...lists) : [];
    let others = game.sampleCommand
      ? SAMPLES
      : Number(game.defaultCommand !== undefined || game.timeoutMs !== undefined);
    for (const { legalInterrupts } of frame.views.values()) others += legalInterrupts.length;

    /** Choices are numbered: each seat's commands, then the interrupts, and then some that are left to chance. */
    const playerOf =
      (choice: number, repeatChance: number): Player =>
      () => {
        if (choice >= listed.length) return interruptsOf(frame)[choice - listed.length];
        let left = choice;
        const commands = lists.map((list, place) => {
          const index = left;
          left -= list.length;
          if (index >= 0 && left < 0) return list[index];
          const habit = habits[place]!;
          return habit >= 0 && randomFloat(random) < repeatChance ? list[habit] : randomPick(random, list);
        });
        return batchOf(game, frame, commands);
      };

    const choices = listed.length + others;
    const first = listed.length > 0 && habits[0]! >= 0 ? habits[0]! : randomInt(random, 0, choices - 1);
    const tries: Choice[] = [{ choose: playerOf(first, 1), stats: undefined }];
    const count = Math.min(most, batches + others);
    const ranked = count > 1 ? this.rank(listed, choices, first) : [];
    while (tries.length < count) {
      const { choice, stats } = ranked[(tries.length - 1) % ranked.length]!;
      stats.tries++;
      // Once every command has had its turn, only a new mix can show more.
      tries.push({ choose: playerOf(choice, tries.length < choices ? REPEAT_CHANCE : 0), stats });
    }
    return tries;
  }

  /** The choices but `first`, drawn in order with chances that follow how they have fared. */
  private rank(listed: readonly unknown[], choices: number, first: number): { choice: number; stats: CommandStats }[] {
    const offset = randomInt(this.random, 0, choices);
    const ranked: { choice: number; stats: CommandStats; wait: number }[] = [];
    for (let place = 0; place < Math.min(choices - 1, MOST_WEIGHED); place++) {
      const choice = (first + 1 + ((offset + place * STRIDE) % (choices - 1))) % choices;
      const stats = this.statsOf(listed[choice]);
      const chance = ((stats.kept + 2) / (stats.tries + 5)) ** 1.5 / (stats.tries + 5);
      ranked.push({ choice, stats, wait: -Math.log(1 - randomFloat(this.random)) / chance });
    }
    return ranked.sort((a, b) => a.wait - b.wait);
  }

  private statsOf(command: unknown): CommandStats {
    const key = typeof command === 'object' ? JSON.stringify(command) : command;
    const found = this.known.get(key);
    const stats = found ?? { tries: 0, kept: 0 };
    if (!found && this.known.size < MOST_REMEMBERED) this.known.set(key, stats);
    return stats;
  }
}
