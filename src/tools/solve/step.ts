import { cloneJson } from '../../base/json/clone.js';
import type { CollectedIntent } from '../../protocol/game.js';

/** The last turn of a line of play. A line that leads nowhere is referred to by nothing, and is collected. */
export interface Step {
  /** Absent at the start, which has no seats or commands either. */
  readonly before: Step | undefined;
  /** The length of the line. */
  readonly turns: number;
  readonly seats: readonly string[];
  /** A lone seat's command, since an array would double the size of a step; or else an array of each seat's. */
  played: unknown;
  /** The state after it, while it waits to be explored and there is room to keep it. */
  state: unknown;
}

/** The batch of this number, counting with the last seat's command as the last digit. */
export function playedIn(lists: readonly (readonly unknown[])[], batch: number): unknown {
  if (lists.length === 1) return lists[0]![batch];
  const commands = new Array<unknown>(lists.length);
  for (let place = lists.length - 1; place >= 0; place--) {
    const list = lists[place]!;
    commands[place] = list[batch % list.length];
    batch = Math.floor(batch / list.length);
  }
  return commands;
}

/** A step's batch, for the game to keep or change. */
export function intentsOf({ turns, seats, played }: Step): CollectedIntent[] {
  const intents = new Array<CollectedIntent>(seats.length);
  for (let place = 0; place < seats.length; place++) {
    const command = cloneJson(seats.length === 1 ? played : (played as unknown[])[place]);
    intents[place] = { participantId: seats[place]!, submissionId: `${turns - 1}`, command };
  }
  return intents;
}

/** The turns that lead to a step, from the first, and the step itself. */
export function lineTo(last: Step): Step[] {
  const line = [];
  for (let step = last; step.before !== undefined; step = step.before) line.push(step);
  return line.reverse();
}
