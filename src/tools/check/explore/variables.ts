/**
 * Clocks, dice and logs make every state look new, so each variable is weighed by how it has behaved: whether commands
 * steer it, whether its values ever come again, and whether it only counts.
 */
import { Fact, factIn, type Kind, scramble, type Snapshot, TIER_RATES, type Variable } from './facts.js';

/** Fractions are rounded once this many steps have shown their usual size. */
const STEPS_TO_MEASURE = 50;

const MOST_VALUES_IN_TIER = 12;

/** The cells of a board, or the lines of a log, are together worth no more than this many variables. */
const FEW_VARIABLES = 6;

/** A number that goes one way only is a tally if it has more values than this, and changes in this share of turns. */
const MOST_STAGES = 5;
const TALLY_RATE = 0.003;

/** With less steering than this, a variable goes its own way. */
const LEAST_STEERING = 0.2;

/**
 * What a beam attends to. A score may be the way to a fault or may hide it, as may whatever goes its own way. So a beam
 * attends to `everything`, or only to what is `steered` by commands and is no tally.
 */
export type Focus = 'everything' | 'steered';

export class Variables {
  /** Those that have ever changed and are attended to, the most telling first. */
  ranked: Variable[] = [];
  turns = 0;
  /** Counted through all beams. */
  round = 0;
  private firstRound = 0;
  private focus: Focus = 'steered';
  private tracked: Variable[] = [];
  private kinds = 0;
  private facts = 0;

  set(variable: Variable, value: unknown): void {
    if (value === variable.value) return;
    const { isMuted } = variable.kind;
    if (!variable.facts && !isMuted) this.track(variable);
    variable.value = value;
    if (!isMuted) variable.fact = this.factOf(variable);
  }

  /** The facts of the state last read. */
  snapshot(): Snapshot {
    return this.tracked.map((variable) => variable.fact!);
  }

  /** Voids the snapshots that were taken, since it makes them shorter. */
  beginBeam(focus: Focus): void {
    this.focus = focus;
    this.firstRound = this.round + 1;
    this.tracked = this.tracked.filter(({ kind }) => !kind.isMuted);
    for (const [index, variable] of this.tracked.entries()) variable.index = index;
  }

  beginRound(): void {
    if ((++this.round - this.firstRound) % 4 === 0) this.review();
  }

  /** Learns from a turn, and from what another turn made of the same state. Returns the facts that it made true. */
  learn(before: Snapshot, after: Snapshot, other: Snapshot | undefined): Fact[] {
    const fresh: Fact[] = [];
    this.turns++;
    for (const fact of after) {
      const { variable } = fact;
      const last = factIn(before, variable);
      const rival = other ? factIn(other, variable) : fact;
      if (other && (fact !== last || rival !== last)) variable.forks++;
      if (rival !== fact) variable.steered++;
      if (fact === last || variable.kind.isMuted) continue;
      this.noteChange(last, fact);
      fresh.push(fact);
    }
    return fresh;
  }

  /** The share of turns in which it changes. */
  rateOf({ changes }: Kind): number {
    return changes / (this.turns + 1);
  }

  /** Weighs each variable afresh, by all that has been seen. */
  private review(): void {
    for (const variable of this.tracked) {
      const { kind, steering, facts } = variable;
      const recurrence = 0.02 + (kind.repeats + 10) / (kind.arrivals + 10);
      const rate = this.rateOf(kind);
      const isInTier = steering > 0.4 && facts!.size <= MOST_VALUES_IN_TIER;
      variable.weight = this.attendsTo(variable) ? steering : 0;
      variable.worth = variable.weight * recurrence * recurrence * Math.min(1, FEW_VARIABLES / kind.variables);
      variable.tier = isInTier ? TIER_RATES.filter((most) => rate > most).length : TIER_RATES.length;
    }
    this.ranked = this.tracked.filter(({ weight }) => weight > 0).sort((a, b) => b.worth - a.worth);
  }

  private attendsTo({ kind, steering, facts, rises, falls }: Variable): boolean {
    if (kind.isMuted) return false;
    if (this.focus === 'everything') return true;
    const isOneWay = rises === 0 || falls === 0;
    const isTally = isOneWay && facts!.size > MOST_STAGES && rises + falls > TALLY_RATE * this.turns;
    return steering >= LEAST_STEERING && !isTally;
  }

  private track(variable: Variable): void {
    const { kind } = variable;
    if (kind.id < 0) kind.id = this.kinds++;
    kind.variables++;
    variable.facts = new Map();
    variable.first = this.factOf(variable);
    variable.index = this.tracked.length;
    this.tracked.push(variable);
    this.ranked.push(variable);
  }

  private noteChange({ value: before }: Fact, fact: Fact): void {
    const { value } = fact;
    const { kind } = fact.variable;
    fact.arrivals++;
    kind.arrivals++;
    if (fact.arrivedIn < this.firstRound) fact.arrivedIn = this.round;
    else if (fact.arrivedIn < this.round) kind.repeats++;
    if (kind.changedAt !== this.turns) kind.changes++;
    kind.changedAt = this.turns;
    if (typeof value !== 'number' || typeof before !== 'number') return;
    if (value > before) fact.variable.rises++;
    else fact.variable.falls++;
    if (kind.grain > 0) return;
    kind.distance += Math.abs(value - before);
    if (++kind.steps > STEPS_TO_MEASURE && !Number.isInteger(value)) coarsen(kind);
  }

  private factOf(variable: Variable): Fact {
    const { kind, facts, rounded } = variable;
    let fact = facts!.get(rounded);
    if (fact) return fact;
    facts!.set(rounded, (fact = new Fact(variable, rounded, scramble(++this.facts))));
    if (++kind.facts > kind.mostFacts) coarsen(kind);
    return fact;
  }
}

/** Numbers are rounded to twice their usual step. Anything else, and numbers that are still too many, are muted. */
function coarsen(kind: Kind): void {
  const canRound = kind.role !== 'count' && kind.steps > kind.changes / 2 && kind.grain === 0;
  if (canRound) kind.grain = (2 * kind.distance) / kind.steps;
  else kind.isMuted = true;
  kind.facts = 0;
}
