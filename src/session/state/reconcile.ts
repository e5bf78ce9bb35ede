/** Cuts what a rule returned into runs. Those of the state before that it still holds are shared; the rest is checked and copied. */
import { copyJson, keyLength } from '../../base/json/copy.js';
import { nestedIn, type Room, STATE } from '../../base/json/rules.js';
import { isContainer, isPlain } from '../../base/json/value.js';
import { matches } from './tape.js';
import { createRun, createTree, type Entries, entriesOf, type Run, RUN_LENGTH, type Tree } from './tree.js';

/** How far from its expected place a run is looked for, in case entries were added or removed before it. */
const NEAR = [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6, -7, 7, -8, 8];

/** An array or object that is being cut. Its entries before `done` are in `runs`. */
interface Cut extends Entries {
  readonly runs: Run[];
  done: number;
  /** How many arrays and objects it lies in. */
  readonly depth: number;
  /** Pays only for what is copied, and is there to stop early. */
  readonly room: Room;
}

/** `undefined` unless `returned` is an array or object that is fit to store. `copyJson` can say what is wrong. */
export function reconcile(returned: unknown, before: Tree | undefined): { tree: Tree; copied: number } | undefined {
  if (!canCut(returned)) return undefined;
  const room = { lengthLeft: STATE.maxLength };
  try {
    const tree = toTree(returned, before, 0, room);
    return tree.length <= STATE.maxLength ? { tree, copied: STATE.maxLength - room.lengthLeft } : undefined;
  } catch {
    return undefined;
  }
}

function toTree(value: object, before: Tree | undefined, depth: number, room: Room): Tree {
  const { keys, values } = entriesOf(value);
  const cut: Cut = { keys, values, runs: [], done: 0, depth, room };
  if (before === undefined || (before.keys === undefined) !== (keys === undefined)) copyUntil(cut, values.length, 1);
  else if (follow(cut, before)) return before;
  return createTree(keys, cut.runs);
}

/** Looks for each run of `before` in turn, and copies what lies between those that it finds. True if nothing changed. */
function follow(cut: Cut, before: Tree): boolean {
  const { values } = cut;
  let expected = 0;
  let countLeft = before.count;
  let lastCount = 1;
  for (const run of before.runs) {
    const near = NEAR.find((by) => isAt(cut, run, expected + by));
    const fromEnd = values.length - countLeft;
    const found = near !== undefined ? expected + near : isAt(cut, run, fromEnd) ? fromEnd : undefined;
    copyUntil(cut, found ?? Math.min(expected, fromEnd), lastCount);
    if (found !== undefined) add(cut, run.tree ? largeRun(cut, run) : run);
    lastCount = run.values.length;
    expected = (found ?? expected) + lastCount;
    countLeft -= lastCount;
  }
  copyUntil(cut, values.length, lastCount);
  return cut.runs.length === before.runs.length && cut.runs.every((run, index) => run === before.runs[index]);
}

/** Whether the entries from `index` are those of the run; or, if it is of a large value, may have been made from that. */
function isAt({ keys, values, done }: Cut, run: Run, index: number): boolean {
  if (index < done) return false;
  if (run.keys?.some((key, at) => key !== keys![index + at])) return false;
  if (run.tree) return run.length >= RUN_LENGTH && canCut(values[index]);
  return matches(values, index, run.values.length, run.tape, false);
}

/** An entry's length is known only once it is copied, so `count`, how many make a run, is a guess that is corrected. */
function copyUntil(cut: Cut, end: number, count: number): void {
  while (cut.done < end) {
    const { done, depth, room } = cut;
    count = Math.min(count, end - done);
    const keys = cut.keys?.slice(done, done + count);
    const trial = { lengthLeft: room.lengthLeft };
    const values = copyJson(cut.values.slice(done, done + count), 'state', nestedIn(STATE, depth), trial);
    const length = room.lengthLeft - trial.lengthLeft - (count + 1) + lengthOfPlaces(keys, count);
    if (count === 1 && length >= RUN_LENGTH && isContainer(values[0])) add(cut, largeRun(cut, undefined));
    else if (count === 1 || length <= 2 * RUN_LENGTH) {
      room.lengthLeft -= length;
      add(cut, createRun(keys, values, length));
    }
    count = Math.max(1, Math.min(2 * count, Math.floor((count * RUN_LENGTH) / length)));
  }
}

/** The run of the next entry alone. */
function largeRun(cut: Cut, before: Run | undefined): Run {
  const { done, depth, room } = cut;
  const tree = toTree(cut.values[done] as object, before?.tree, depth + 1, room);
  if (tree === before?.tree) return before;
  const keys = cut.keys?.slice(done, done + 1);
  return createRun(keys, [tree.value], tree.length + lengthOfPlaces(keys, 1), tree);
}

/** Joins short neighbours, or a growing list would come to have a run for each item. */
function add(cut: Cut, run: Run): void {
  const { runs } = cut;
  const last = runs.at(-1);
  cut.done += run.values.length;
  if (last === undefined || last.tree || run.tree || last.length + run.length > RUN_LENGTH) runs.push(run);
  else
    runs[runs.length - 1] = createRun(
      last.keys?.concat(run.keys!),
      last.values.concat(run.values),
      last.length + run.length,
    );
}

/** What entries count towards the limit, beside their values. */
function lengthOfPlaces(keys: Run['keys'], count: number): number {
  return keys?.reduce((length, key) => length + keyLength(key), 0) ?? count;
}

function canCut(value: unknown): value is object {
  return isContainer(value) && isPlain(value);
}
