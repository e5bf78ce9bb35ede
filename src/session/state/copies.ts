/**
 * No rule is given a stored state. One that plays gets a new copy, and what it returns is checked and copied in turn.
 * A large state mostly stays as it was, and comparing is quicker than copying, so it is kept with a tree of its runs.
 */
import { cloneJson } from '../../base/json/clone.js';
import { copyJson } from '../../base/json/copy.js';
import { STATE } from '../../base/json/rules.js';
import { isContainer } from '../../base/json/value.js';
import { digestState, digestTree } from '../digest.js';
import { checkReturnedState } from '../rules.js';
import { mend } from './mend.js';
import { reconcile } from './reconcile.js';
import { cloneTree, type Tree } from './tree.js';

/** A tree costs more than it saves below this length of JSON, and when turns change more than this share of it. */
const LARGE = 3072;
const MOST = 0.75;
/** At which of every 256 turns without a gain a tree is tried. Not at 0: a session may be loaded for each request. */
const TRIALS = [1, 8, 64];

interface Known {
  readonly tree: Tree | undefined;
  /** How many turns ago a tree last saved work, or else the session was loaded. */
  readonly age: number;
}

/** By large state that a turn gave. */
const known = /* @__PURE__ */ new WeakMap<object, Known>();

export function treeOf(stored: unknown): Tree | undefined {
  return known.get(stored as object)?.tree;
}

/** A copy of `stored` for the rules that only read. They may spoil it, or keep it. */
export function readingCopy(stored: unknown): unknown {
  const tree = treeOf(stored);
  return tree ? mend(tree) : cloneStored(stored);
}

function cloneStored(stored: unknown): unknown {
  return cloneJson(stored, !Object.isExtensible(stored));
}

/** Lets `rule` play on a copy of `stored`. Throws unless what it returns is fit to store. */
export function playOn(
  stored: unknown,
  ruleName: string,
  rule: (copy: unknown) => unknown,
): { state: unknown; digest: string } {
  const before = known.get(stored as object);
  const returned = rule(before?.tree ? cloneTree(before.tree) : cloneStored(stored));
  checkReturnedState(returned, ruleName);
  const age = before ? before.age + 1 : 0;
  const isTrial = TRIALS.includes(age % 256);
  const cut = before?.tree || isTrial ? reconcile(returned, before?.tree) : undefined;
  if (cut !== undefined) {
    const { tree, copied } = cut;
    // Only the newest state keeps its tree, so that a list of past sessions holds no more than their states.
    known.delete(stored as object);
    known.set(tree.value, copied <= MOST * tree.length ? { tree, age: 0 } : { tree: isTrial ? tree : undefined, age });
    return { state: tree.value, digest: digestTree(tree) };
  }
  const room = { lengthLeft: STATE.maxLength };
  const state = copyJson(returned, 'state', STATE, room);
  if (isContainer(state) && STATE.maxLength - room.lengthLeft >= LARGE) known.set(state, { tree: undefined, age });
  return { state, digest: digestState(state) };
}
