/**
 * Reads any state as variables: each scalar, each list's length, and how often each value occurs among the items of a
 * list or board. It mirrors the last state, so that only what changed costs more than a look.
 */
import { isContainer } from '../../../base/json/value.js';
import { isRandomState } from '../../../mechanics/random/state.js';
import { Counts, PathCounts } from './counts.js';
import { Kind, Variable } from './facts.js';
import { Variables } from './variables.js';

/** An object with more keys than this is a dictionary, whose other entries are items. */
const MOST_FIELDS = 40;

/** For the places in a list that grows and shrinks: enough for a few stacks, and too few for a shuffled deck. */
const MOST_UNORDERED_FACTS = 300;

/** A text such as `#..@.x#` is read as a list of its characters, up to this many. */
const LONGEST_TEXT_BOARD = 10_000;
const CELLS = /([\W_0])\1\1/;

/** A path, where the items of a list count as the same place. */
class Field {
  readonly values: Kind;
  readonly counts = new PathCounts();
  private readonly fields = new Map<string, Field>();
  private items: Field | undefined;
  /** `NaN` once its texts have differed in length. */
  private textLength: number | undefined;
  private hasCells = false;

  constructor(isOfItem: boolean) {
    this.values = new Kind(isOfItem ? 'item' : 'value');
  }

  /** Texts that are all of one length, and have shown empty cells or a wall, are a board or its rows. */
  isTextBoard(text: string): boolean {
    if (text.length !== (this.textLength ??= text.length)) this.textLength = NaN;
    return this.textLength <= LONGEST_TEXT_BOARD && (this.hasCells ||= CELLS.test(text));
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
  textBoard: string | undefined;
  /** The scalar, or the length of a list. */
  variable: Variable | undefined;
  /** All that it has ever had. The first `size` are there now, in this order. */
  children: Slot[] | undefined;
  size = 0;
  byKey: Map<string, Slot> | undefined;

  constructor(
    readonly field: Field,
    readonly key: string | number,
    public index: number,
    readonly parent?: Slot,
  ) {}
}

export class StateReader {
  readonly variables = new Variables();
  /** How many values the last state had. */
  size = 0;
  private readonly root = new Slot(new Field(false), '', 0);
  private readonly counts = new Counts();
  private isFirst = true;

  read(state: unknown): void {
    this.size = 0;
    this.visit(this.root, state);
    this.counts.settle(this.variables, this.isFirst);
    this.isFirst = false;
  }

  private visit(slot: Slot, value: unknown): void {
    slot.textBoard = typeof value === 'string' && slot.field.isTextBoard(value) ? value : undefined;
    if (slot.textBoard) value = slot.textBoard.split('');
    const scalar = isContainer(value) ? undefined : value;
    if (scalar !== slot.scalar && slot.field.values.role === 'item') {
      this.recount(slot, slot.scalar, -1);
      this.recount(slot, scalar, 1);
    }
    slot.scalar = scalar;
    const own = Array.isArray(value) ? value.length : scalar;
    if (own !== undefined || slot.variable) this.set(slot, own);

    let size = 0;
    if (Array.isArray(value)) {
      for (; size < value.length; size++) this.visitChild(slot, size, size, value[size]);
      if (size !== slot.size && !this.isFirst) slot.field.at(0).values.mostFacts = MOST_UNORDERED_FACTS;
    } else if (isContainer(value) && !isRandomState(value)) {
      for (const key in value) this.visitChild(slot, key, size++, value[key]);
    }
    for (let index = size; index < slot.size; index++) this.visit(slot.children![index]!, undefined);
    slot.size = size;
    this.size += size;
  }

  private visitChild(parent: Slot, key: string | number, index: number, value: unknown): void {
    const expected = parent.children?.[index];
    const child = expected?.key === key ? expected : bringForward(parent, key, index);
    if (value !== (child.textBoard ?? child.scalar)) this.visit(child, value);
  }

  /** What is absent counts as 0, since a pack without rope has none. */
  private set(slot: Slot, value: unknown = 0): void {
    slot.variable ??= new Variable(slot.field.values, this.isFirst ? value : 0, slot.parent);
    this.variables.set(slot.variable, value);
  }

  private recount({ field, key }: Slot, value: unknown, change: number): void {
    // A number in a named field, such as each unit's cell, says more by whose it is.
    if (value === undefined || (typeof value === 'number' && typeof key === 'string')) return;
    this.counts.add(field.counts, value, change);
  }
}

/** Puts the child with this key, made if need be, at this index. The one that was there takes its place. */
function bringForward(parent: Slot, key: string | number, index: number): Slot {
  const children = (parent.children ??= []);
  let child = typeof key === 'string' ? parent.byKey?.get(key) : undefined;
  if (!child) {
    children.push((child = new Slot(parent.field.at(key), key, children.length, parent)));
    if (typeof key === 'string') (parent.byKey ??= new Map()).set(key, child);
  }
  const displaced = children[index]!;
  // It may be gone from the state, and must then still be among those that are cleared.
  if (index < parent.size) parent.size = Math.max(parent.size, child.index + 1);
  children[(displaced.index = child.index)] = displaced;
  children[(child.index = index)] = child;
  return child;
}
