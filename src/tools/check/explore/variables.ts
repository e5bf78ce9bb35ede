/**
 * Learns, from how a state's variables change, which of them tell states apart. A fact is one value of one variable.
 * Clocks, tallies, dice and logs make every state look new, so they are recognised and set aside.
 */

/** A kind with more facts than this is rounded if it can be, and otherwise muted. */
const MOST_FACTS = 1000;

/** Enough for a few short stacks, and too few for a shuffled deck or a log. */
const MOST_UNORDERED_FACTS = 100;

/** A variable that only ever moves one way, through more values than this, is a tally rather than a stage. */
const MOST_STAGES = 10;

/** One combined variable for each: it is made of all that change in no more than this share of turns. */
const SLOW_RATES = [0.01, 0.07];

/** Kinds are judged after this many turns, and again each time the turns have grown by half. */
const FIRST_REVIEW = 64;

/** Sums of codes stay small integers. */
const CODE_MASK = 0x3fffffff;

export class Fact {
  /** How many turns have made it true. */
  arrivals = 0;
  /** For how many turns it has been true, up to when it last stopped being so. */
  held = 0;

  constructor(
    readonly variable: Variable,
    /** What it adds to a combined variable. */
    readonly code: number,
  ) {}
}

/** The variables that are judged together: those at one path, where the items of a list count as the same place. */
export class Kind {
  variables = 0;
  facts = 0;
  /** In how many turns one of them changed, and in which one last. */
  changes = 0;
  changedAt = -1;
  /** The changes other than from absent. */
  edits = 0;
  /** The changes from one number to another, and their total size. */
  rises = 0;
  falls = 0;
  distance = 0;
  hasFractions = false;
  /** Numbers are rounded to a multiple of this, unless it is 0. */
  grain = 0;
  /** It has too many values to keep: text, hashes, a generator's number. */
  isMuted = false;
  /** It only counts up, or only down. */
  isTally = false;
  /** Its changes mostly give values never seen before, as when a log notes the turn. */
  isStamp = false;
  /** Of the items of a list that grows, where what is there matters more than where it is. */
  isUnordered = false;

  constructor(readonly role: 'value' | 'item' | 'point' | 'count' | 'combined') {}
}

export class Variable {
  /** Both are absent until the value first changes, so that the still parts of a large state cost little. */
  fact: Fact | undefined;
  facts: Map<unknown, Fact> | undefined;
  /** The turn at which `fact` became true. */
  since = 0;
  changes = 0;
  /** How often it changed under one of two commands from the same state, and how often not alike under both. */
  forks = 0;
  steered = 0;
  /** Another variable says all that this one does. */
  isRedundant = false;
  /** The first of the combined variables that it is part of, if any. */
  level = SLOW_RATES.length;

  constructor(
    readonly kind: Kind,
    public value: unknown,
  ) {
    kind.variables++;
  }

  /** It goes its own way whatever is played, like weather or a wandering monster. */
  get isAmbient(): boolean {
    return this.forks >= 12 && this.steered < 0.2 * this.forks;
  }

  get isNoise(): boolean {
    const { isMuted, isTally, isStamp } = this.kind;
    return isMuted || isTally || isStamp;
  }

  /** Whether its facts tell where the players have got to. */
  get isTelling(): boolean {
    return !this.isNoise && !this.isAmbient && !this.kind.isUnordered;
  }

  get rounded(): unknown {
    const { value, kind } = this;
    return kind.grain > 0 && typeof value === 'number' ? Math.round(value / kind.grain) : value;
  }
}

export class Variables {
  /** The facts that became true in the last state that was read. */
  fresh: Fact[] = [];
  turns = 0;
  /** False while reading a state that does not follow from the one before, which says nothing about change. */
  isTurn = false;
  /** Those that have ever changed. */
  private readonly live: Variable[] = [];
  private slow: Variable[] = [];
  private gauges: Variable[] = [];
  private readonly combined = SLOW_RATES.map(() => new Variable(new Kind('combined'), 0));
  private readonly sums = SLOW_RATES.map(() => 0);
  private lastCode = 0;
  private reviewAt = FIRST_REVIEW;

  open(isTurn: boolean): void {
    this.fresh = [];
    this.isTurn = isTurn;
    if (isTurn && ++this.turns >= this.reviewAt) this.review();
  }

  set(variable: Variable, value: unknown): void {
    const { kind, value: before } = variable;
    if (value === before) return;
    if (!variable.facts && !kind.isMuted) this.enliven(variable);
    variable.value = value;
    if (this.isTurn) this.noteChange(variable, before);
    const fact = kind.isMuted ? undefined : this.factOf(variable);
    const { fact: last, level } = variable;
    if (fact === last) return;
    const now = this.turns - Number(this.isTurn);
    if (last) last.held += now - variable.since;
    variable.since = now;
    variable.fact = fact;
    if (level < this.sums.length) this.addCode(level, (fact?.code ?? 0) - (last?.code ?? 0));
    if (!fact) return;
    if (this.isTurn) fact.arrivals++;
    if (!variable.isRedundant) this.fresh.push(fact);
  }

  close(): void {
    let sum = 0;
    for (const [level, combined] of this.combined.entries()) {
      this.set(combined, (sum = (sum + this.sums[level]!) & CODE_MASK));
    }
  }

  /** Learns from what two different turns from one state made true. */
  compare(one: readonly Fact[], other: readonly Fact[]): void {
    const both = new Set(one);
    for (const fact of [...one, ...other]) fact.variable.forks++;
    for (const fact of other) if (!both.delete(fact)) fact.variable.steered++;
    for (const fact of both) fact.variable.steered++;
  }

  turnsHeld(fact: Fact): number {
    const { variable } = fact;
    return fact.held + (variable.fact === fact ? this.turns - variable.since : 0);
  }

  /** The logarithm of how likely the parts of a combined variable would be to meet as they do now, by chance alone. */
  likelihoodOf(combined: Variable): number {
    const level = this.combined.indexOf(combined);
    let sum = 0;
    for (const { fact, level: own } of this.slow) {
      if (fact && own <= level) sum += Math.log((this.turnsHeld(fact) + 10) / (this.turns + 10));
    }
    return sum;
  }

  /** How far the gauges have run, in turns, from some fixed point. */
  get wear(): number {
    let wear = 0;
    for (const { kind, value } of this.gauges) {
      if (typeof value === 'number') wear += (value * 2 * (kind.rises - kind.falls)) / kind.distance;
    }
    return wear;
  }

  /** Its first fact adds nothing to a sum, so that what was combined before it first changed stays valid. */
  private enliven(variable: Variable): void {
    const first = (variable.fact = new Fact(variable, 0));
    // Every game starts with it, so it is no achievement.
    first.arrivals = 1000;
    variable.facts = new Map([[variable.rounded, first]]);
    this.live.push(variable);
    this.assignLevel(variable);
  }

  private noteChange(variable: Variable, before: unknown): void {
    const { kind, value } = variable;
    variable.changes++;
    if (kind.changedAt !== this.turns) kind.changes++;
    kind.changedAt = this.turns;
    if (before !== undefined) kind.edits++;
    if (typeof value !== 'number' || typeof before !== 'number') return;
    if (value > before) kind.rises++;
    else kind.falls++;
    kind.distance += Math.abs(value - before);
    kind.hasFractions ||= !Number.isInteger(value);
  }

  private factOf(variable: Variable): Fact {
    const { kind, facts, rounded } = variable;
    let fact = facts!.get(rounded);
    if (fact) return fact;
    this.lastCode = (Math.imul(this.lastCode, 1664525) + 1013904223) | 0;
    facts!.set(rounded, (fact = new Fact(variable, this.lastCode >>> 2)));
    kind.facts++;
    if (kind.isUnordered) kind.isMuted ||= kind.facts > MOST_UNORDERED_FACTS;
    else if (kind.facts > MOST_FACTS && kind.role !== 'combined') coarsen(kind);
    return fact;
  }

  private addCode(level: number, code: number): void {
    this.sums[level] = (this.sums[level]! + code) & CODE_MASK;
  }

  /** Judges each kind afresh, by all that has been seen. */
  private review(): void {
    this.reviewAt = this.turns * 1.5;
    const judged = this.live.filter(({ kind }) => kind.role !== 'combined');
    for (const { kind } of judged) {
      if (kind.hasFractions && kind.grain === 0) coarsen(kind);
      kind.isTally = false;
      kind.isStamp = kind.facts > Math.max(20, 0.4 * kind.changes) && kind.rises + kind.falls < kind.changes / 2;
      kind.isUnordered ||= kind.role === 'item' && kind.edits === 0 && kind.changes > 8;
    }
    for (const { kind, facts } of judged) {
      kind.isTally ||= facts!.size > MOST_STAGES && (kind.rises === 0) !== (kind.falls === 0);
    }
    this.gauges = judged.filter(isGauge);
    this.slow = [];
    this.sums.fill(0);
    for (const variable of judged) this.assignLevel(variable);
  }

  private assignLevel(variable: Variable): void {
    const { kind, fact } = variable;
    // Each cell of a board changes seldom, but together they are not slow.
    const rate = (kind.variables > 16 ? kind.changes : variable.changes) / (this.turns + 1);
    const isPart = variable.isTelling && kind.role !== 'point' && kind.role !== 'combined';
    variable.level = isPart ? SLOW_RATES.filter((most) => rate > most).length : SLOW_RATES.length;
    if (variable.level === SLOW_RATES.length) return;
    this.slow.push(variable);
    this.addCode(variable.level, fact?.code ?? 0);
  }
}

/** Numbers are rounded to twice their usual step. Anything else, and numbers that are still too many, are muted. */
function coarsen(kind: Kind): void {
  const steps = kind.rises + kind.falls;
  const canRound = (kind.role === 'value' || kind.role === 'item') && steps > kind.changes / 2 && kind.grain === 0;
  if (canRound) kind.grain = (2 * kind.distance) / steps;
  else kind.isMuted = true;
  kind.facts = 0;
}

/** Hunger or fuel: it runs one way by itself, and now and then a command puts it back. */
function isGauge({ kind: { role, rises, falls }, isAmbient, steered }: Variable): boolean {
  const seldom = Math.min(rises, falls);
  return role !== 'count' && role !== 'point' && isAmbient && steered > 0 && seldom > 0 && rises + falls > 9 * seldom;
}
