/** The user's `invariant` and `sometimes`. Each may change the state that it is given, but few do, and copies are dear. */
import { describeError, describeValue } from '../../base/describe.js';
import { dismissPromise } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { copyJson } from '../../base/json/copy.js';
import { equalJson } from '../../base/json/equal.js';
import { STATE } from '../../base/json/rules.js';
import { Violation } from './violation.js';

type Test = (state: unknown) => unknown;

interface Condition {
  /** Its key in `sometimes`. The invariant has none. */
  name: string | undefined;
  test: Test;
  needsCopy: boolean;
  held: number;
}

export class Conditions {
  private readonly all: Condition[];

  constructor(invariant?: Test, sometimes: Record<string, Test> = {}) {
    const tests = [[undefined, invariant] as const, ...Object.entries(sometimes)];
    this.all = tests.flatMap(([name, test]) => (test ? [{ name, test, needsCopy: false, held: 0 }] : []));
  }

  /** How many states each thing of `sometimes` has held in. */
  get counts(): Record<string, number> {
    return Object.fromEntries(this.all.flatMap(({ name, held }) => (name === undefined ? [] : [[name, held]])));
  }

  /** Gives each its own copy, and learns which of them change it. */
  checkApart(state: unknown): void {
    for (const condition of this.all) {
      const copy = cloneJson(state);
      ask(condition, copy);
      condition.needsCopy ||= !equalJson(state, copy);
    }
  }

  /** Those of `sometimes` may be many, so they share one copy, unless they are known to change it. */
  checkCopy(state: unknown): void {
    let shared: unknown;
    for (const condition of this.all) {
      const isApart = condition.needsCopy || condition.name === undefined;
      ask(condition, isApart ? cloneJson(state) : (shared ??= cloneJson(state)));
    }
  }

  /** Gives the very state to each that is not known to need a copy. */
  checkInPlace(state: unknown): void {
    for (const condition of this.all) ask(condition, condition.needsCopy ? copyJson(state, 'state', STATE) : state);
  }

  /** Whether any thing of `sometimes` held for the first time in `play`. That is not counted, and must be seen again. */
  findsNews(play: () => void): boolean {
    const unseen = this.all.filter(({ name, held }) => name !== undefined && held === 0);
    play();
    const hasNews = unseen.some(({ held }) => held > 0);
    for (const condition of unseen) condition.held = 0;
    return hasNews;
  }

  /** Returns whether any had been going without. */
  giveCopies(): boolean {
    const wasInPlace = this.all.some(({ needsCopy }) => !needsCopy);
    for (const condition of this.all) condition.needsCopy = true;
    return wasInPlace;
  }
}

function ask(condition: Condition, state: unknown): void {
  const { name, test } = condition;
  let verdict: unknown;
  try {
    verdict = test(state);
  } catch (cause) {
    throw blame(name, `threw: ${describeError(cause)}`, { cause });
  }
  if (dismissPromise(verdict)) throw blame(name, `returned ${describeValue(verdict)}, but must be synchronous`);
  if (verdict === false && name === undefined) throw blame(name, 'returned false');
  if (verdict) condition.held++;
}

function blame(name: string | undefined, fact: string, details?: { cause: unknown }): Violation {
  return name === undefined
    ? new Violation('invariant', `the invariant ${fact}`, details)
    : new Violation('threw', `sometimes ${describeValue(name)} ${fact}`, details);
}
