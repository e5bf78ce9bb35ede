// What a seat sends.
import { DIRECTIONS, neighbour, boardOf, type Direction } from './board.js';
import { thiefOf, unitAt, type View } from './world.js';

const AIMED_VERBS = ['step', 'push', 'throw'] as const;

export type Command = { verb: (typeof AIMED_VERBS)[number]; direction: Direction } | { verb: 'wait' };

export const COMMANDS: readonly Command[] = [
  ...AIMED_VERBS.flatMap((verb) => DIRECTIONS.map((direction) => ({ verb, direction }))),
  { verb: 'wait' },
];

/** Whether a value, which may be any JSON at all, is exactly one of the commands. */
export function isCommand(value: unknown): value is Command {
  if (typeof value !== 'object' || value === null) return false;
  const { verb, direction } = value as { verb: never; direction: never };
  const fields = Object.keys(value).length;
  return verb === 'wait' ? fields === 1 : fields === 2 && AIMED_VERBS.includes(verb) && DIRECTIONS.includes(direction);
}

/** What an arrow key means: a push if there is something to push that way, else a step. */
export function commandToward(view: View, seat: string, direction: Direction): Command {
  const ahead = unitAt(view, neighbour(boardOf(view), thiefOf(view, seat)!.cell, direction));
  return { verb: ahead && ahead.kind !== 'thief' ? 'push' : 'step', direction };
}
