/** The rules that only read a large state share one copy of it, which is compared with the tapes before each use. */
import { equalJson } from '../../base/json/equal.js';
import { matches } from './tape.js';
import { assemble, renewCopies, type Run, type Tree } from './tree.js';

/** What differs is replaced and never changed back, so a rule that remembers something by identity is not misled. */
export function mend(tree: Tree): object {
  const { value, keys, runs } = tree;
  // Slicing is quicker still than comparing.
  if (holdsOnly(tree, 'primitives')) return (value as unknown[]).slice();
  if (holdsOnly(tree, 'rows')) return (value as unknown[][]).map((row) => row.slice());

  for (const run of runs) if (run.tree) run.copies = [mend(run.tree)];
  const copy = tree.copy ?? assemble(keys, runs, 'copies');
  const found = keys && Object.keys(copy);
  const values = found?.map((key) => (copy as Record<string, unknown>)[key]) ?? (copy as unknown[]);
  let isIntact = values.length === tree.count && equalJson(found, keys) && Object.isExtensible(copy);
  let index = 0;
  for (const run of runs) {
    if (run.tree) isIntact &&= values[index] === run.copies[0];
    else if (!matches(values, index, run.values.length, run.tape, true) || isFrozen(values[index])) {
      renewCopies(run);
      isIntact = false;
    }
    index += run.values.length;
  }
  return (tree.copy = isIntact ? copy : assemble(keys, runs, 'copies'));
}

function holdsOnly({ keys, runs }: Tree, kind: Run['holds']): boolean {
  return keys === undefined && runs.every((run) => run.holds === kind);
}

function isFrozen(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Object.isExtensible(value);
}
