/** The turns to try from a state: first what the same seats did last time, then other commands and interrupts. */
import { equalJson } from '../../../base/json/equal.js';
import { randomFloat, randomInt, randomPick } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { AnyGame } from '../../../protocol/game.js';
import type { TurnRecord } from '../../../session/session.js';
import { type Moment, viewOf } from '../moment.js';
import { batchOf, interruptsOf, type Player } from '../players.js';

/** While one seat tries a command, another repeats its last this often, as one who holds a plate down for a friend. */
const REPEAT_CHANCE = 0.8;

/** How many listed commands `sampleCommand` counts for. */
const SAMPLES = 8;

/** A prime, so that stepping by it meets every choice, and spreads over a long list. */
const STRIDE = 7919;

/** At least one, and at most `most`. */
export function choicesFrom(
  game: AnyGame,
  moment: Moment,
  last: TurnRecord | undefined,
  most: number,
  random: RandomState,
): Player[] {
  const lists = moment.participants.map((seat) => viewOf(moment, seat).legalCommands);
  const habits = lists.map((list, place) => list.findIndex((one) => equalJson(one, last?.intents[place]?.command)));
  const batches = lists.reduce((product, { length }) => product * length, 1);
  const listed = batches > 0 ? lists.reduce((sum, { length }) => sum + length, 0) : 0;
  let others = game.sampleCommand ? SAMPLES : Number(game.defaultCommand !== undefined);
  for (const { legalInterrupts } of moment.views.values()) others += legalInterrupts.length;

  /** Choices are numbered: each seat's commands, then the interrupts, and then some that are left to chance. */
  const playerOf =
    (choice: number, repeatChance: number): Player =>
    () => {
      if (choice >= listed) return interruptsOf(moment)[choice - listed];
      let left = choice;
      const commands = lists.map((list, place) => {
        const index = left;
        left -= list.length;
        if (index >= 0 && left < 0) return list[index];
        const habit = habits[place]!;
        return habit >= 0 && randomFloat(random) < repeatChance ? list[habit] : randomPick(random, list);
      });
      return batchOf(game, moment, commands);
    };

  const choices = listed + others;
  const first = listed > 0 && habits[0]! >= 0 ? habits[0]! : randomInt(random, 0, choices - 1);
  const offset = randomInt(random, 0, choices);
  const tries = [playerOf(first, 1)];
  while (tries.length < Math.min(most, batches + others)) {
    const choice = (first + 1 + ((offset + tries.length * STRIDE) % (choices - 1))) % choices;
    // Once every command has had its turn, only a new mix can show more.
    tries.push(playerOf(choice, tries.length < choices ? REPEAT_CHANCE : 0));
  }
  return tries;
}
