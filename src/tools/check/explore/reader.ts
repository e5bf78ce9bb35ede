/**
 * Reads any state as variables: each scalar, each list's length, each pair of coordinates, and how often each value
 * occurs among the items of a list or board. It mirrors the last state, so that only what changed costs more than a look.
 */
import { isContainer } from '../../../base/json/value.js';
import { isRandomState } from '../../../mechanics/random/state.js';
import { Kind, Variable, Variables } from './variables.js';

/** An object with more keys than this is a dictionary, whose other entries are items. */
const MOST_FIELDS = 40;

/** Items with more different values than this are not counted. */
const MOST_COUNTED = 100;

/** Two numbers side by side with such names are a point, as `x, y`, `heroRow, heroCol` or `[3, 4]` are. */
const COORDINATE = /^[a-z]$|^.[xy]$|[a-z][XY]$|_[xy]$|(?:^|_)(?:row|col|column|file|rank)$|(?:Row|Col|Column)$/;

/** A path, where the items of a list count as the same place. */
class Field {
  readonly values: Kind;
  readonly points = new Kind('point');
  readonly counts = new Kind('count');
  readonly countOf = new Map<unknown, Variable>();
  private readonly fields = new Map<string, Field>();
  private items: Field | undefined;

  constructor(isOfItem: boolean) {
    this.values = new Kind(isOfItem ? 'item' : 'value');
  }

  /** A key with a digit in it is taken for an id or a cell. */
  at(key: string | number): Field {
    let field = typeof key === 'string' ? this.fields.get(key) : undefined;
    if (field) return field;
    if (typeof key === 'number' || /\d/.test(key) || this.fields.size >= MOST_FIELDS) {
      return (this.items ??= new Field(true));
    }
    this.fields.set(key, (field = new Field(this.values.role === 'item')));
    return field;
  }
}

/** An exact path, and what was last read there. */
class Slot {
  scalar: unknown;
  /** The scalar, or the length of a list. */
  variable: Variable | undefined;
  point: Variable | undefined;
  /** All that it has ever had. The first `size` are there now, in this order. */
  children: Slot[] | undefined;
  size = 0;
  byKey: Map<string, Slot> | undefined;
  readonly isCoordinate: boolean;

  constructor(
    readonly field: Field,
    readonly key: string | number,
    public index: number,
  ) {
    this.isCoordinate = typeof key === 'number' ? key < 2 : COORDINATE.test(key);
  }
}

export class StateReader {
  readonly variables = new Variables();
  /** How many values the last state had. */
  size = 0;
  private readonly root = new Slot(new Field(false), '', 0);
  private readonly recounts = new Map<Variable, number>();
  private isFirst = true;

  /** `isTurn` says that the state is one turn on from the last one read. */
  read(state: unknown, isTurn: boolean): void {
    const { variables, recounts } = this;
    variables.open(isTurn);
    this.size = 0;
    this.visit(this.root, state);
    // Only now, so that a piece that moves does not change its count.
    for (const [variable, count] of recounts) {
      if (this.isFirst) variable.value = count;
      else variables.set(variable, count);
    }
    if (recounts.size > 0) recounts.clear();
    variables.close();
    this.isFirst = false;
  }

  private visit(slot: Slot, value: unknown): void {
    const scalar = isContainer(value) ? undefined : value;
    if (scalar !== slot.scalar && slot.field.values.role === 'item') {
      this.recount(slot, slot.scalar, -1);
      this.recount(slot, scalar, 1);
    }
    slot.scalar = scalar;
    const own = Array.isArray(value) ? value.length : scalar;
    if (own !== slot.variable?.value) {
      // One that appears later than the first state is a change from absent.
      slot.variable ??= new Variable(slot.field.values, this.isFirst ? own : undefined);
      this.variables.set(slot.variable, own);
    }

    let size = 0;
    if (Array.isArray(value)) {
      for (; size < value.length; size++) this.visitChild(slot, size, size, value[size]);
      if (size !== slot.size && this.variables.isTurn) slot.field.at(0).values.isUnordered = true;
    } else if (isContainer(value) && !isRandomState(value)) {
      for (const key in value) this.visitChild(slot, key, size++, value[key]);
    }
    for (let index = size; index < slot.size; index++) this.visit(slot.children![index]!, undefined);
    const mayHavePoints = Array.isArray(value) ? size === 2 : true;
    if (mayHavePoints) for (let index = 1; index < Math.max(size, slot.size); index++) this.readPoint(slot, index);
    slot.size = size;
    this.size += size;
  }

  private visitChild(parent: Slot, key: string | number, index: number, value: unknown): void {
    const expected = parent.children?.[index];
    const child = expected?.key === key ? expected : bringForward(parent, key, index);
    if (value !== child.scalar) this.visit(child, value);
  }

  /** In a maze, neither x nor y alone is new when the way turns back. */
  private readPoint({ children }: Slot, index: number): void {
    const second = children![index]!;
    const first = children![index - 1]!;
    if (!second.isCoordinate || !first.isCoordinate) return;
    const isPoint = typeof first.scalar === 'number' && typeof second.scalar === 'number';
    if (!isPoint && !second.point) return;
    const [x, y] = [first.variable, second.variable];
    const value = isPoint && !x!.isNoise && !y!.isNoise ? Number(x!.rounded) * 4099 + Number(y!.rounded) : undefined;
    const { points } = second.field;
    this.variables.set((second.point ??= new Variable(points, this.isFirst ? value : undefined)), value);
    if (isPoint) x!.isRedundant = y!.isRedundant = value !== undefined && !points.isMuted;
  }

  private recount({ field: { counts, countOf }, key }: Slot, value: unknown, change: number): void {
    // A number in a named field, such as each unit's cell, says more by whose it is.
    if (value === undefined || counts.isMuted || (typeof value === 'number' && typeof key === 'string')) return;
    let variable = countOf.get(value);
    if (!variable) countOf.set(value, (variable = new Variable(counts, 0)));
    counts.isMuted = countOf.size > MOST_COUNTED;
    this.recounts.set(variable, (this.recounts.get(variable) ?? (variable.value as number)) + change);
  }
}

/** Puts the child with this key, made if need be, at this index. The one that was there takes its place. */
function bringForward(parent: Slot, key: string | number, index: number): Slot {
  const children = (parent.children ??= []);
  let child = typeof key === 'string' ? parent.byKey?.get(key) : undefined;
  if (!child) {
    children.push((child = new Slot(parent.field.at(key), key, children.length)));
    if (typeof key === 'string') (parent.byKey ??= new Map()).set(key, child);
  }
  const displaced = children[index]!;
  // It may be gone from the state, and must then still be among those that are cleared.
  if (index < parent.size) parent.size = Math.max(parent.size, child.index + 1);
  children[(displaced.index = child.index)] = displaced;
  children[(child.index = index)] = child;
  return child;
}
