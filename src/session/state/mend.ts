/** The rules that only read a large state share one copy of it, which is compared with the tapes before each use. */
import { equalJson } from '../../base/json/equal.js';
import { isContainer, isPlain } from '../../base/json/value.js';
import { matches } from './tape.js';
import { assemble, cloneTree, renewCopies, type Run, type Tree } from './tree.js';

/** What differs is replaced and never changed back, so a rule that remembers something by identity is not misled. */
export function mend(tree: Tree): object {
  const { keys, runs } = tree;
  // Slicing is quicker still than comparing.
  if (keys === undefined && runs.every((run) => run.slice)) return cloneTree(tree);

  for (const run of runs) if (run.tree) run.copies = [mend(run.tree)];
  const copy = tree.copy ?? assemble(keys, runs, copiesOf);
  const found = keys && Object.keys(copy);
  const values = found?.map((key) => (copy as Record<string, unknown>)[key]) ?? (copy as unknown[]);
  let isIntact = values.length === tree.count && equalJson(found, keys) && !isMarked(copy);
  let index = 0;
  for (const run of runs) {
    if (run.tree) isIntact &&= values[index] === run.copies[0];
    else if (!matches(values, index, run.values.length, run.tape, true) || isMarked(values[index])) {
      renewCopies(run);
      isIntact = false;
    }
    index += run.values.length;
  }
  return (tree.copy = isIntact ? copy : assemble(keys, runs, copiesOf));
}

const copiesOf = (run: Run): Run['copies'] => run.copies;

/** Changed in a way that no tape shows. Asking takes longer than copying, so a run's first value answers for all. */
function isMarked(value: unknown): boolean {
  return isContainer(value) && !(Object.isExtensible(value) && isPlain(value));
}
