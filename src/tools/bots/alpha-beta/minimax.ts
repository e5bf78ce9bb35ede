/**
 * Minimax with alpha-beta pruning, to one depth. The earlier the best command is tried, the more is pruned, so commands
 * are ordered by what the search has found so far. None of this changes a value.
 */
import { quoteJson } from '../../../base/describe.js';
import { dismissPromise, mustBe } from '../../../base/guards.js';
import { log } from '../../../mechanics/math/powers.js';
import { assertHasCommands } from '../../direct/calls.js';
import type { Decision, Scores } from '../decision.js';
import { Memory } from './memory.js';
import { finished, HIGHEST, isAbove, LOWEST, nextTo, unfinished, type Worth } from './worth.js';

/** Counting the replies to each command costs a turn each, which only a search of this length repays. */
const TURNS_TO_COUNT_REPLIES = 5;

/** Half as many replies outweigh the whole range of a command's history. */
const WEIGHT_OF_REPLIES = 3;

/** Most searches need only the first command, so each is picked when needed. Past this many, they come as listed. */
const MOST_PICKED = 32;

/** The promise of a command that has been searched. */
const TAKEN = -Infinity;

export class Minimax<State, Command> {
  readonly root: State;
  private readonly memory: Memory;
  /** How many turns it looks ahead, and whether a line went on past that. */
  depth = 0;
  isCutShort = true;
  turnsPlayed = 0;
  /** Once this is set, every worth on its way up is void. */
  isOutOfTime = false;

  constructor(
    private readonly decision: Decision<State, Command>,
    private readonly evaluate: ((state: State, seat: string) => number) | undefined,
  ) {
    this.root = decision.imagine();
    if (!decision.isCertain) throw this.unsuited('dice or hidden information, but imagine drew or kept a random state');
    this.whoActs(this.root);
    this.memory = new Memory(this.root);
  }

  deepenTo(depth: number): void {
    this.depth = depth;
    this.isCutShort = false;
  }

  /** Of a command at the root: exact between the bounds, and otherwise between that and the bound that it passes. */
  worthOf(command: Command, floor: Worth, ceiling: Worth): Worth {
    const next = this.play(this.root, this.decision.seat, command, 0);
    return floor === LOWEST ? this.search(next, 1, floor, ceiling) : this.challenge(next, 1, floor, ceiling, true);
  }

  private play(state: State, seat: string, command: Command, turns: number): State {
    const { decision } = this;
    this.turnsPlayed++;
    decision.turns = turns;
    const next = decision.after(state, seat, command);
    this.isOutOfTime = decision.isOutOfTime();
    return next;
  }

  /** As `search`, after a command that is unlikely to better the best so far. To ask only whether it does prunes more. */
  private challenge(state: State, turns: number, floor: Worth, ceiling: Worth, isOwn: boolean): Worth {
    if (turns + 1 >= this.depth) return this.search(state, turns, floor, ceiling);
    const worth = isOwn
      ? this.search(state, turns, floor, nextTo(floor, 1))
      : this.search(state, turns, nextTo(ceiling, -1), ceiling);
    return isAbove(worth, floor) && isAbove(ceiling, worth) ? this.search(state, turns, floor, ceiling) : worth;
  }

  private search(state: State, turns: number, floor: Worth, ceiling: Worth): Worth {
    const { decision, memory } = this;
    decision.turns = turns;
    const seat = this.whoActs(state);
    if (seat === undefined) return this.result(state, turns);
    if (turns === this.depth || this.isOutOfTime) {
      this.isCutShort = true;
      return this.estimate(state);
    }
    const turnsLeft = this.depth - turns;
    decision.calls.to('resolveTurn');
    const bounds = memory.boundsOf(state, turns, turnsLeft);
    if (bounds && !isAbove(bounds.atMost, floor)) return bounds.atMost;
    if (bounds && !isAbove(ceiling, bounds.atLeast)) return bounds.atLeast;
    if (bounds && bounds.atLeast === bounds.atMost) return bounds.atLeast;

    const isOwn = seat === decision.seat;
    const commands = decision.calls.legalCommands(state, seat);
    assertHasCommands(commands, seat);
    const promise = memory.promiseOf(commands, isOwn, bounds);
    if (turnsLeft >= TURNS_TO_COUNT_REPLIES) this.favourFewReplies(state, seat, commands, promise);
    let best = isOwn ? LOWEST : HIGHEST;
    let bestPlace = 0;
    let low = floor;
    let high = ceiling;
    for (let tried = 0, listed = 0; tried < commands.length && isAbove(high, low) && !this.isOutOfTime; tried++) {
      while (promise[listed] === TAKEN) listed++;
      const place = tried < MOST_PICKED ? placeOfHighest(promise) : listed;
      promise[place] = TAKEN;
      const next = this.play(state, seat, commands[place] as Command, turns);
      const worth =
        tried === 0 ? this.search(next, turns + 1, low, high) : this.challenge(next, turns + 1, low, high, isOwn);
      if (isOwn ? !isAbove(worth, best) : !isAbove(best, worth)) continue;
      best = worth;
      bestPlace = place;
      if (isOwn && isAbove(best, low)) low = best;
      if (!isOwn && isAbove(high, best)) high = best;
    }

    if (bounds && isAbove(best, floor)) bounds.atLeast = best;
    if (bounds && isAbove(ceiling, best)) bounds.atMost = best;
    // Where every command fell short of the bound, the best of them is unknown.
    if (low !== floor || high !== ceiling) {
      for (let place = 0; place < commands.length; place++) {
        if (promise[place] === TAKEN) memory.learn(commands[place], isOwn, place === bestPlace);
      }
      if (bounds) bounds.bestPlace = bestPlace;
    }
    return best;
  }

  /** Of two commands that both refute a line, the one that leaves the other side less to try is quicker to search. */
  private favourFewReplies(state: State, seat: string, commands: readonly Command[], promise: number[]): void {
    const { calls, seat: own, turns } = this.decision;
    for (let place = 0; place < commands.length && commands.length > 1 && !this.isOutOfTime; place++) {
      const next = this.play(state, seat, commands[place] as Command, turns);
      this.decision.turns++;
      const replier = this.whoActs(next);
      if (replier === undefined || (replier === own) === (seat === own)) continue;
      promise[place]! -= WEIGHT_OF_REPLIES * log(calls.legalCommands(next, replier).length || 1);
    }
  }

  private whoActs(state: State): string | undefined {
    const seats = this.decision.calls.participants(state);
    if (seats.length < 2) return seats[0];
    throw this.unsuited(`a simultaneous turn, but ${quoteJson(seats)} act at once`);
  }

  estimate(state: State): Worth {
    const { decision, evaluate } = this;
    if (evaluate === undefined) return unfinished(this.lead(decision.scores(state)));
    decision.calls.to('evaluate');
    const value = evaluate(state, decision.seat);
    if (typeof value === 'number' && !Number.isNaN(value)) return unfinished(value);
    dismissPromise(value);
    throw new TypeError(mustBe('evaluate()', 'a number', value));
  }

  /** A lone seat's score below 0 may be a cost, such as its moves. Were that a loss, it would put the end off for ever. */
  private result(state: State, turns: number): Worth {
    const { decision } = this;
    const scores = decision.scores(state);
    const lead = this.lead(scores);
    const isCost = lead < 0 && !this.evaluate && decision.leadOf(scores, decision.seat) === undefined;
    return isCost ? unfinished(lead) : finished(lead, turns);
  }

  /** A lone seat leads by its score. */
  private lead(scores: Scores): number {
    const { decision } = this;
    return decision.leadOf(scores, decision.seat) ?? decision.scoreOf(scores, decision.seat);
  }

  private unsuited(what: string): Error {
    return this.decision.misuse(`alphaBetaBot cannot search ${what}; use mctsBot`);
  }
}

function placeOfHighest(numbers: readonly number[]): number {
  let highest = 0;
  for (let place = 1; place < numbers.length; place++) if (numbers[place]! > numbers[highest]!) highest = place;
  return highest;
}
