import { describeValue } from '../../base/describe.js';
import { mustBe } from '../../base/guards.js';
import { isContainer } from '../../base/json/value.js';
import type { BlockReason, Cell, Mover } from './types.js';

/** A mover's fields, read once, and what has been found out about it. */
export interface Piece<M = unknown> {
  readonly mover: M;
  readonly id: string;
  readonly from: Cell;
  /** Equal to `from` if it stays. */
  readonly to: Cell;
  readonly priority: number;
  /** The best of those who want its cell. */
  follower: Piece<M> | undefined;
  reason: BlockReason | undefined;
  by: Piece<M> | undefined;
}

export function readPiece<M extends Mover>(mover: M | undefined, index: number): Piece<M> {
  if (!isContainer(mover)) throw new TypeError(mustBe(`movers[${index}]`, 'an object', mover));
  const { id, from, to = from, priority = 0 } = mover;
  if (typeof id !== 'string') throw badField(index, 'id', 'a string', id);
  if (!isCell(from)) throw badField(index, 'from', 'a string or a number', from);
  if (!isCell(to)) throw badField(index, 'to', 'a string or a number, or left out to stay', to);
  if (!isNumber(priority)) throw badField(index, 'priority', 'a number', priority);
  return { mover, id, from, to, priority, follower: undefined, reason: undefined, by: undefined };
}

export function repeatedId({ id }: Piece): TypeError {
  return new TypeError(`two movers have the id ${describeValue(id)}; each may make one move`);
}

export function sharedCell(first: Piece, second: Piece): TypeError {
  const both = `${describeValue(first.id)} and ${describeValue(second.id)}`;
  return new TypeError(`movers ${both} are both from ${describeValue(first.from)}; a cell holds one mover`);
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
