/**
 * A large state is cut into runs: neighbouring entries of one array or object, about `RUN_LENGTH` of JSON together. A
 * state shares with the one before it each run that the turn left alone, and so all the work that was done on that run.
 * That work would be wrong if the stored values were changed afterwards, so they are frozen.
 */
import { cloneJson } from '../../base/json/clone.js';
import { hasOwn, isContainer, setOwn } from '../../base/json/value.js';
import type { Hash } from '../digest.js';
import { record, type Tape } from './tape.js';

/** An array or object that is at least this long has runs of its own. */
export const RUN_LENGTH = 1024;

/** An array or object as two lists. */
export interface Entries {
  /** Absent for an array. */
  readonly keys: readonly string[] | undefined;
  readonly values: readonly unknown[];
}

export interface Tree {
  /** The stored array or object. */
  readonly value: object;
  readonly keys: Entries['keys'];
  readonly runs: readonly Run[];
  /** Of entries. */
  readonly count: number;
  /** As the limit on a state counts it. */
  readonly length: number;
  /** What was last lent to the rules that read. */
  copy: object | undefined;
}

export interface Run extends Entries {
  readonly length: number;
  /** Of its only value, if that is large. It then has no tape. */
  readonly tree: Tree | undefined;
  /** Copies the values, if they are all primitives or all arrays of primitives. */
  readonly slice: (() => readonly unknown[]) | undefined;
  /** What is lent for `values`, and a record of how that was when new. */
  copies: readonly unknown[];
  tape: Tape;
  /** Kept for the digest, and for a host. */
  digested: { before: Hash; after: Hash } | undefined;
  json: string | undefined;
}

export function createTree(keys: Tree['keys'], runs: readonly Run[]): Tree {
  return {
    value: Object.freeze(assemble(keys, runs, (run) => run.values)),
    keys,
    runs,
    count: runs.reduce((count, run) => count + run.values.length, 0),
    length: runs.reduce((length, run) => length + run.length, 1),
    copy: undefined,
  };
}

export function createRun(keys: Run['keys'], values: Run['values'], length: number, tree?: Tree): Run {
  const slice = tree ? undefined : slicerOf(values);
  const run: Run = { keys, values, length, tree, slice, copies: [], tape: [], digested: undefined, json: undefined };
  if (tree === undefined) {
    renewCopies(run);
    values.forEach(freeze);
  }
  return run;
}

function freeze(value: unknown): void {
  if (!isContainer(value)) return;
  if (Array.isArray(value)) value.forEach(freeze);
  else for (const key in value) if (hasOwn(value, key)) freeze(value[key]);
  Object.freeze(value);
}

function slicerOf(values: Run['values']): Run['slice'] {
  if (!values.some(isContainer)) return () => values;
  if (!values.every(isRow)) return undefined;
  // Not the stored rows, which are frozen and so slow to copy.
  const rows = values.map((row) => row.slice());
  return () => rows.map((row) => row.slice());
}

function isRow(value: unknown): value is unknown[] {
  return Array.isArray(value) && !value.some(isContainer);
}

export function renewCopies(run: Run): void {
  run.copies = cloneJson(run.values);
  run.tape = record(run.copies);
}

/** Without the properties that are `undefined`. */
export function entriesOf(container: object): Entries {
  if (Array.isArray(container)) return { keys: undefined, values: container };
  const keys: string[] = [];
  const values: unknown[] = [];
  for (const key of Object.keys(container)) {
    const value = (container as Record<string, unknown>)[key];
    if (value === undefined) continue;
    keys.push(key);
    values.push(value);
  }
  return { keys, values };
}

/** `cloneJson(tree.value)`, without listing the keys of large objects or visiting the items of flat lists. */
export function cloneTree({ keys, runs }: Tree): object {
  return assemble(keys, runs, ({ tree, slice, values }) =>
    tree ? [cloneTree(tree)] : (slice?.() ?? cloneJson(values, true)),
  );
}

/** A new array or object, with these values for each run. */
export function assemble(keys: Tree['keys'], runs: readonly Run[], valuesOf: (run: Run) => Run['values']): object {
  const values = ([] as unknown[]).concat(...runs.map(valuesOf));
  if (keys === undefined) return values;
  const object: Record<string, unknown> = {};
  for (let index = 0; index < keys.length; index++) setOwn(object, keys[index]!, values[index]);
  return object;
}
