/** A fact is one value of one variable. This is what exploration remembers of each. */

/** A kind with more facts than this is rounded if it can be, and otherwise muted. */
const MOST_FACTS = 1000;

/** A variable of a few values that changes in fewer turns than one of these shares is part of that tier. */
export const TIER_RATES = [0.1, 0.5];

export class Fact {
  /** How many turns have made it true. */
  arrivals = 0;
  /** The first round in which one did, in the last beam where one did. */
  arrivedIn = -1;
  /** How many of the states that were played on from held it. */
  holders = 0;
  /** What holding it is worth, and what news beside it is, in the round when that was last worked out. */
  rarity = 0;
  surprise = 0;
  round = -1;
  /** How many of the states chosen in that round hold it. */
  picks = 0;

  constructor(
    readonly variable: Variable,
    readonly value: unknown,
    /** Stands for it in a hash. */
    readonly code: number,
  ) {}
}

/** One sort of news, such as that of a hero's cell beside a key. The more of it has been seen, the less it counts. */
export class Topic {
  /** How much of it has been taken as seen, and in which beam. */
  marks = 0;
  beam = 0;
}

/** The variables that are judged together: those at one path, where the items of a list count as the same place. */
export class Kind {
  /** From 0, given when one of them first changes. */
  id = -1;
  /** How many of them have changed, and how many facts they have. */
  variables = 0;
  facts = 0;
  mostFacts = MOST_FACTS;
  /** In how many turns one of them changed, and in which one last. */
  changes = 0;
  changedAt = -1;
  /** How many facts turns have made true, and how many of those were so in an earlier round of the same beam. */
  arrivals = 0;
  repeats = 0;
  /** The changes from one number to another, and their total size. */
  steps = 0;
  distance = 0;
  /** Numbers are rounded to a multiple of this, unless it is 0. */
  grain = 0;
  /** It has too many values to keep: text, hashes, a generator's number. */
  isMuted = false;
  /** The topics of its facts alone, beside each tier, and beside the facts of other kinds. */
  readonly alone = new Topic();
  readonly inTier = TIER_RATES.map(() => new Topic());
  readonly beside: Topic[] = [];

  constructor(readonly role: 'value' | 'item' | 'count') {}
}

export class Variable {
  /** These are absent until the value first changes, so that the still parts of a large state cost little. */
  fact: Fact | undefined;
  first: Fact | undefined;
  facts: Map<unknown, Fact> | undefined;
  /** Its place in a snapshot. */
  index = -1;
  /** How often it changed under one of two turns from the same state, and how often not alike under both. */
  forks = 0;
  steered = 0;
  /** What a change of it counts for: its `steering` when last reviewed, or 0 if the beam does not attend to it. */
  weight = 1;
  /** As `weight`, but also near 0 if its values seldom come again, as in a log. */
  worth = 1;
  /** The first tier that it is part of, if any. */
  tier = 0;
  /** How often a number went each way. */
  rises = 0;
  falls = 0;

  constructor(
    readonly kind: Kind,
    public value: unknown,
    /** Stands for the object that it is a field of. */
    readonly owner?: object,
  ) {}

  /** Near 0 if it goes its own way whatever is played, like a clock or a wandering monster, and at most 1. */
  get steering(): number {
    return Math.min(1, 0.05 + (2 * (this.steered + 1)) / (this.forks + 2));
  }

  get rounded(): unknown {
    const { value, kind } = this;
    return kind.grain > 0 && typeof value === 'number' ? Math.round(value / kind.grain) : value;
  }
}

/** The facts of a state, by `Variable.index`. A variable that it lacks still had its first value. */
export type Snapshot = readonly Fact[];

export function factIn(snapshot: Snapshot, { index, first }: Variable): Fact {
  return index < snapshot.length ? snapshot[index]! : first!;
}

/** Spreads a number over the 31 bits that an engine keeps without boxing. */
export function scramble(number: number): number {
  const half = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
  return Math.imul(half ^ (half >>> 15), 0xc2b2ae35) >> 1;
}
