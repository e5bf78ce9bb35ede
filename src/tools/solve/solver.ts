/**
 * A* search, which without an estimate is breadth first. The state with the lowest bound (its turns so far, plus its
 * estimate) is explored next. A state that is no goal needs at least one more turn, so no estimate counts for less than
 * 1; then the first goal that is seen is a nearest one, and need not wait its turn.
 */
import { dismissPromise, mustBe } from '../../base/guards.js';
import { checkJson } from '../../base/json/copy.js';
import { equalJson } from '../../base/json/equal.js';
import { STATE } from '../../base/json/rules.js';
import type { Calls } from '../direct/calls.js';
import { Fingerprint, signatureOf } from '../direct/fingerprint.js';
import { Frontier } from './frontier.js';
import { Seen } from './seen.js';
import { States } from './states.js';
import { intentsOf, playedIn, type Step } from './step.js';

export interface Problem {
  goal(this: void, state: unknown): boolean;
  key: ((state: unknown) => unknown) | undefined;
  estimate: ((state: unknown) => number) | undefined;
  maxTurns: number;
  maxStates: number;
}

export type Status = 'solved' | 'unsolvable' | 'gave_up';

/** Stands for an estimate of `Infinity`: after every other, and still in order of turns. */
const HOPELESS = 1e12;

export class Solver {
  /** What is being looked at: in the end the solution, or the place of an error. */
  step: Step = { before: undefined, turns: 0, seats: [], played: undefined, state: undefined };
  private readonly fingerprint: Fingerprint;
  private readonly seen = new Seen();
  private readonly frontier: Frontier<Step>;
  private states!: States;
  private hasLeftSomeOut: boolean;

  constructor(
    private readonly calls: Calls<unknown, unknown, unknown>,
    private readonly problem: Problem,
  ) {
    this.fingerprint = new Fingerprint(problem.key ? 'is ignored' : 'counts');
    this.frontier = new Frontier(problem.estimate ? 'newest first' : 'oldest first');
    this.hasLeftSomeOut = calls.game.sampleCommand !== undefined;
  }

  get keys(): number {
    return Math.min(this.seen.size, this.problem.maxStates);
  }

  run(first: unknown): Status {
    this.states = new States(this.calls, first);
    let status = this.reach(first);
    for (let count = 1, nextWatched = 1; status === undefined; count++) {
      const step = this.frontier.take();
      if (step === undefined) return this.hasLeftSomeOut ? 'gave_up' : 'unsolvable';
      this.step = step;
      const state = this.states.take(step);
      if (count < nextWatched) status = this.explore(step, state);
      else {
        status = this.exploreWatching(step, state);
        nextWatched += 1 + (count >> 2);
      }
    }
    return status;
  }

  /** Plays every batch of listed commands. Returns a status if that ends the search. */
  private explore(from: Step, state: unknown): Status | undefined {
    const { calls } = this;
    const acting = calls.participants(state);
    if (acting.length === 0) return undefined;
    const seats = equalJson(acting, from.seats) ? from.seats : acting;
    const lists = seats.map((seat) => calls.legalCommands(state, seat));
    const batches = lists.reduce((product, list) => product * list.length, 1);
    // Most batches lead nowhere new, so one step serves them all, and is copied for those that do.
    const step: Step = { before: from, turns: from.turns + 1, seats, played: undefined, state: undefined };
    this.step = step;
    for (let batch = 0; batch < batches; batch++) {
      step.played = playedIn(lists, batch);
      const status = this.reach(calls.resolveTurn(calls.clone(state), intentsOf(step)));
      if (status !== undefined) return status;
    }
    return undefined;
  }

  /** A state that is not JSON, or a `clone` that shares too much, would give a wrong answer in silence. Both are looked for, ever more rarely. */
  private exploreWatching(from: Step, state: unknown): Status | undefined {
    this.calls.to('resolveTurn');
    checkJson(state, 'state', STATE);
    const before = signatureOf(state);
    const status = this.explore(from, state);
    if (signatureOf(state) === before) return status;
    this.calls.to('clone');
    throw new Error(
      'a state changed while its copies were played; either clone shares too much, or a rule other than resolveTurn changes the state',
    );
  }

  /** Takes in the state after `step`. Returns a status if that ends the search. */
  private reach(state: unknown): Status | undefined {
    const { step, problem } = this;
    if (!this.isNewOrNearer(state, step.turns)) return undefined;
    if (this.seen.size > problem.maxStates) return 'gave_up';
    if (this.isGoal(state)) return 'solved';
    const bound = step.turns + this.turnsLeft(state);
    if (bound > problem.maxTurns) this.hasLeftSomeOut ||= this.calls.participants(state).length > 0;
    else {
      const { before, turns, seats, played } = step;
      this.frontier.add({ before, turns, seats, played, state: this.states.keep(state) }, bound);
    }
    return undefined;
  }

  private isNewOrNearer(state: unknown, turns: number): boolean {
    const { fingerprint } = this;
    const { key } = this.problem;
    if (key) this.calls.to('key');
    const identity = key ? key(state) : state;
    try {
      fingerprint.take(identity);
    } catch (error) {
      // The full check says where.
      checkJson(identity, key ? 'key' : 'state', STATE);
      throw error;
    }
    return this.seen.improve(fingerprint.high, fingerprint.low, turns);
  }

  isGoal(state: unknown): boolean {
    this.calls.to('goal');
    const verdict = this.problem.goal(state);
    if (typeof verdict === 'boolean') return verdict;
    dismissPromise(verdict);
    throw new TypeError(mustBe('goal()', 'a boolean', verdict));
  }

  private turnsLeft(state: unknown): number {
    const { estimate } = this.problem;
    if (estimate === undefined) return 1;
    this.calls.to('estimate');
    const turns = estimate(state);
    // Rounded, not raised: 3.0000000000000004 is no reason to rule out 3.
    if (typeof turns === 'number' && !Number.isNaN(turns)) return Math.max(1, Math.min(HOPELESS, Math.round(turns)));
    dismissPromise(turns);
    throw new TypeError(mustBe('estimate()', 'a number', turns));
  }
}
