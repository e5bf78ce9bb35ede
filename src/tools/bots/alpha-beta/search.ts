/**
 * Minimax with alpha-beta pruning, one turn deeper at a time. The earlier the best command is tried, the more is pruned,
 * so each pass orders commands by what the passes before it found. None of this changes a value.
 */
import { quoteJson } from '../../../base/describe.js';
import { dismissPromise, mustBe } from '../../../base/guards.js';
import { shuffle } from '../../../mechanics/random/draw.js';
import { assertHasCommands } from '../../direct/calls.js';
import type { CommandAnalysis } from '../bot.js';
import type { Decision, Scores } from '../decision.js';
import { Memory } from './memory.js';
import { finished, HIGHEST, isAbove, LOWEST, nextTo, unfinished, type Worth } from './worth.js';

interface Candidate<Command> {
  readonly command: Command;
  /** Its place in a shuffle, which breaks ties. */
  readonly lot: number;
  readonly worth: Worth;
}

export class Search<State, Command> {
  private readonly root: State;
  private readonly memory: Memory;
  /** How many turns this pass looks ahead. */
  private depth = 0;
  private isCutShort = true;
  /** Once this is set, every worth on its way up is void. */
  private isOutOfTime = false;

  constructor(
    private readonly decision: Decision<State, Command>,
    private readonly maxDepth: number,
    private readonly evaluate: ((state: State, seat: string) => number) | undefined,
  ) {
    this.root = decision.imagine();
    if (!decision.isCertain) throw this.unsuited('dice or hidden information, but imagine drew or kept a random state');
    this.whoActs(this.root);
    this.memory = new Memory(this.root);
  }

  choose(): Command {
    return this.rank('the best')[0]!.command;
  }

  analyze(): CommandAnalysis<Command>[] {
    const ranked = this.rank('all');
    return ranked.map(({ command, worth }) => ({ command, value: worth.value, share: 1 / ranked.length }));
  }

  /** The seat's commands, best first. Only the worths that are wanted are exact. */
  private rank(wanted: 'the best' | 'all'): Candidate<Command>[] {
    const { legalCommands, random, participantId } = this.decision.view;
    assertHasCommands(legalCommands, participantId);
    const worth = this.estimate(this.root);
    let ranked = shuffle(random, legalCommands).map((command, lot) => ({ command, lot, worth }));
    while (this.isCutShort && this.depth < this.maxDepth && !this.isOutOfTime) {
      this.depth++;
      this.isCutShort = false;
      const searched = this.pass(ranked, wanted);
      // Part of a pass is enough to better the best command, but would leave the values of two depths in one list.
      if (wanted === 'all' && this.depth > 1 && searched.length < ranked.length) break;
      ranked = [...searched, ...ranked.slice(searched.length)];
    }
    return ranked;
  }

  /** Those that there was time for, best first. */
  private pass(candidates: readonly Candidate<Command>[], wanted: 'the best' | 'all'): Candidate<Command>[] {
    const searched: Candidate<Command>[] = [];
    let best: Candidate<Command> | undefined;
    for (const { command, lot } of candidates) {
      if (this.isOutOfTime) break;
      const floor = best && wanted === 'the best' ? nextTo(best.worth, lot < best.lot ? -1 : 1) : LOWEST;
      const worth = this.play(this.root, this.decision.seat, command, 0, floor, HIGHEST);
      if (this.isOutOfTime && this.depth > 1) break;
      searched.push({ command, lot, worth });
      if (isAbove(worth, floor)) best = searched.at(-1);
    }
    return searched.sort((a, b) => +isAbove(b.worth, a.worth) - +isAbove(a.worth, b.worth) || a.lot - b.lot);
  }

  private play(state: State, seat: string, command: Command, turns: number, floor: Worth, ceiling: Worth): Worth {
    const { decision } = this;
    decision.turns = turns;
    const next = decision.after(state, seat, command);
    this.isOutOfTime = decision.isOutOfTime();
    return this.search(next, ++decision.turns, floor, ceiling);
  }

  /** The worth of a state if that lies between the bounds, and otherwise a worth between it and the bound that it passes. */
  private search(state: State, turns: number, floor: Worth, ceiling: Worth): Worth {
    const { decision, memory } = this;
    const seat = this.whoActs(state);
    if (seat === undefined) return this.result(state, turns);
    if (turns === this.depth || this.isOutOfTime) {
      this.isCutShort = true;
      return this.estimate(state);
    }
    const turnsLeft = this.depth - turns;
    decision.calls.to('resolveTurn');
    const position = memory.positionOf(state, turns, turnsLeft);
    if (position && !isAbove(position.atMost, floor)) return position.atMost;
    if (position && !isAbove(ceiling, position.atLeast)) return position.atLeast;
    if (position && position.atLeast === position.atMost) return position.atLeast;

    const isOwn = seat === decision.seat;
    const commands = decision.calls.legalCommands(state, seat);
    assertHasCommands(commands, seat);
    const promise = memory.promiseOf(commands, isOwn, position);
    let best = isOwn ? LOWEST : HIGHEST;
    let bestPlace = 0;
    let low = floor;
    let high = ceiling;
    for (let tried = 0; tried < commands.length && isAbove(high, low) && !this.isOutOfTime; tried++) {
      const place = takeHighest(promise);
      const worth = this.play(state, seat, commands[place] as Command, turns, low, high);
      if (isOwn ? !isAbove(worth, best) : !isAbove(best, worth)) continue;
      best = worth;
      bestPlace = place;
      if (isOwn && isAbove(best, low)) low = best;
      if (!isOwn && isAbove(high, best)) high = best;
    }

    if (position && isAbove(best, floor)) position.atLeast = best;
    if (position && isAbove(ceiling, best)) position.atMost = best;
    // Where every command fell short of the bound, the best of them is unknown.
    if (low !== floor || high !== ceiling) {
      memory.praise(commands[bestPlace], isOwn, turnsLeft);
      if (position) position.bestPlace = bestPlace;
    }
    return best;
  }

  private whoActs(state: State): string | undefined {
    const seats = this.decision.calls.participants(state);
    if (seats.length < 2) return seats[0];
    throw this.unsuited(`a simultaneous turn, but ${quoteJson(seats)} act at once`);
  }

  private estimate(state: State): Worth {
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

/** The place of the highest number, which is then struck out. Most searches need only the first, so a sort would not pay. */
function takeHighest(numbers: number[]): number {
  let highest = 0;
  for (let place = 1; place < numbers.length; place++) if (numbers[place]! > numbers[highest]!) highest = place;
  numbers[highest] = -1;
  return highest;
}
