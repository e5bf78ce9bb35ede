import { describeValue } from '../../base/describe.js';
import { mustBe } from '../../base/guards.js';
import { isContainer } from '../../base/json/value.js';
import type { Cell, Mover } from './types.js';

/**
 * The movers' fields, read once, by index: an object for each would cost a large call more than all its work. A held
 * cell is known by its holder's index, so one that stays is its own target. Empty cells take the numbers that follow.
 */
export interface Board {
  ids: string[];
  priorities: number[];
  targets: number[];
  cellCount: number;
}

export function readBoard(movers: readonly Mover[]): Board {
  const { length } = movers;
  const ids = new Array<string>(length);
  const priorities = new Array<number>(length);
  const wanted = new Array<Cell | undefined>(length);
  const numbers = new Map<Cell, number>();
  for (let index = 0; index < length; index++) {
    const mover = movers[index];
    if (!isContainer(mover)) throw new TypeError(mustBe(`movers[${index}]`, 'an object', mover));
    const { id, from, to, priority = 0 } = mover;
    if (typeof id !== 'string') throw badField(index, 'id', 'a string', id);
    if (!isCell(from)) throw badField(index, 'from', 'a string or a number', from);
    if (to !== undefined && !isCell(to)) throw badField(index, 'to', 'a string or a number, or left out to stay', to);
    if (!isNumber(priority)) throw badField(index, 'priority', 'a number', priority);
    if (numbers.set(from, index).size === index) throw sharedCell(movers, id, from);
    ids[index] = id;
    priorities[index] = priority;
    wanted[index] = to;
  }

  const targets = new Array<number>(length);
  for (let index = 0; index < length; index++) {
    const to = wanted[index];
    let target = to === undefined ? index : numbers.get(to);
    if (target === undefined) numbers.set(to!, (target = numbers.size));
    targets[index] = target;
  }
  return { ids, priorities, targets, cellCount: numbers.size };
}

function isCell(value: unknown): boolean {
  return typeof value === 'string' || isNumber(value);
}

function isNumber(value: unknown): boolean {
  return typeof value === 'number' && !Number.isNaN(value);
}

function badField(index: number, field: string, expected: string, value: unknown): TypeError {
  return new TypeError(mustBe(`movers[${index}].${field}`, expected, value));
}

function sharedCell(movers: readonly Mover[], id: string, cell: Cell): TypeError {
  const both = `${describeValue(movers.find(({ from }) => from === cell)?.id)} and ${describeValue(id)}`;
  return new TypeError(`movers ${both} are both from ${describeValue(cell)}; a cell holds one mover`);
}
