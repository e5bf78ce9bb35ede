/**
 * The states that wait to be explored are most of a search's memory. They are kept while there is room, and any other
 * is played again from its line. Neighbours in a breadth-first search share all but their last turns, so that is cheap.
 */
import type { Calls } from '../direct/calls.js';
import { weighJson } from '../direct/weight.js';
import { intentsOf, type Step } from './step.js';

const MAX_BYTES = 200_000_000;

/** One state in this many is weighed, and stands for those that follow it. */
const SAMPLED = 256;

export class States {
  private added = 0;
  private kept = 0;
  private bytesEach = 0;
  /** The line that was last played again, by turn. */
  private readonly line: { step?: Step; state: unknown }[];

  constructor(
    private readonly calls: Calls<unknown, unknown, unknown>,
    first: unknown,
  ) {
    this.line = [{ state: first }];
  }

  /** Returns the state, or `undefined` if there is no room for it. */
  keep(state: unknown): unknown {
    // The first state shares everything with itself, so the count starts at the second.
    if (this.added++ % SAMPLED === 1) this.bytesEach = weighJson(state, this.line[0]!.state);
    if (this.kept * this.bytesEach > MAX_BYTES) return undefined;
    this.kept++;
    return state;
  }

  /** The state after a step, which must not be changed. */
  take(step: Step): unknown {
    const { state } = step;
    if (state === undefined) return this.playAgain(step);
    step.state = undefined;
    this.kept--;
    return state;
  }

  private playAgain(last: Step): unknown {
    const { calls, line } = this;
    const missing = [];
    for (let step = last; step.before && line[step.turns]?.step !== step; step = step.before) missing.push(step);
    for (const step of missing.reverse()) {
      line[step.turns] = { step, state: calls.resolveTurn(calls.clone(line[step.turns - 1]!.state), intentsOf(step)) };
    }
    return line[last.turns]!.state;
  }
}
