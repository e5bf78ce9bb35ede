/**
 * Looks for a shorter game that breaks the same law. Only a game that was seen to fail is kept, so a failure that comes
 * and goes just shrinks less.
 */
import { randomInt } from '../../mechanics/random/draw.js';
import { createRandom } from '../../mechanics/random/seed.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { isSameJson } from './difference.js';
import { examine, REPEATS_IF_SUSPECTED } from './examine.js';
import { type Cue, playExactly, playLoosely } from './players.js';
import { skim } from './skim.js';
import { type FailedTrial, hasFailed, type Subject, type Trial } from './trial.js';

/** For each stage, in the units of `Budget`. */
const STAGE_EFFORT = 6_000_000;

/** A random stage stops after this many tries, for each turn of the game, that have not made it shorter. */
const PATIENCE = 300;

export function shrink(subject: Subject, failure: FailedTrial): FailedTrial {
  subject.budget.open();
  const shrinker = new Shrinker(subject, failure);
  shrinker.cutRuns();
  shrinker.editAtRandom();
  if (shrinker.tryOtherSeeds()) {
    shrinker.cutRuns();
    shrinker.editAtRandom();
  }
  return shrinker.best;
}

class Shrinker {
  private readonly random = createRandom('shrink');
  private readonly repeats: number;
  private readonly skimmingShowsIt: boolean;
  /** As long as the best, but free to drift: a game that cannot be cut may be one edit from a game that can. */
  private current: readonly Cue[];

  constructor(
    private readonly subject: Subject,
    public best: FailedTrial,
  ) {
    this.current = best.turns;
    this.repeats = best.violation.code === 'nondeterministic' ? REPEATS_IF_SUSPECTED : 0;
    this.skimmingShowsIt =
      this.repeats === 0 && this.isAlike(skim(subject, best.seed, playExactly(subject.game, best.turns)));
  }

  /** Cuts out long runs of turns, then ever shorter ones. */
  cutRuns(): void {
    const { budget } = this.subject;
    budget.allow(STAGE_EFFORT);
    for (let size = this.current.length; size > 0; size = size > 4 ? size >> 1 : size - 1) {
      for (let from = 0; from + size <= this.current.length && !budget.isSpent;) {
        const cues = [...this.current.slice(0, from), ...this.current.slice(from + size)];
        if (!this.improves(this.best.seed, cues)) from += Math.ceil(size / 4);
      }
    }
  }

  /** Finds what no single cut can, such as a detour, or two small steps where a large one would do. */
  editAtRandom(): void {
    this.persist(() => this.improves(this.best.seed, edit(this.current, this.random)));
  }

  /** A fault that waits for the dice comes sooner under another seed. It takes half the length to give up the old one. */
  tryOtherSeeds(): boolean {
    const { seed } = this.best;
    const startOf = (other: number): unknown => examine(this.subject, other, () => undefined).state;
    if (this.current.length < 2 || isSameJson(startOf(seed), startOf(seed + 1))) return false;
    this.persist(() => {
      const length = randomInt(this.random, 1, Math.max(1, this.current.length >> 1));
      return this.improves(randomInt(this.random, 0, 999_999), this.current.slice(-length));
    });
    return this.best.seed !== seed;
  }

  private persist(improve: () => boolean): void {
    const { budget } = this.subject;
    budget.allow(STAGE_EFFORT);
    for (let misses = 0; misses < PATIENCE * this.current.length && !budget.isSpent; misses++) {
      if (improve()) misses = 0;
    }
  }

  /** Whether these cues make a shorter game that fails, which is then the best. */
  private improves(seed: number, cues: readonly Cue[]): boolean {
    const { subject, skimmingShowsIt } = this;
    const player = playLoosely(subject.game, cues);
    const trial = skimmingShowsIt ? skim(subject, seed, player) : examine(subject, seed, player, this.repeats);
    if (!this.isAlike(trial)) return false;
    if (trial.turns.length >= this.current.length) {
      if (seed === this.best.seed && trial.turns.length === this.current.length) this.current = trial.turns;
      return false;
    }
    const confirmed = skimmingShowsIt ? examine(subject, seed, playExactly(subject.game, trial.turns)) : trial;
    if (!this.isAlike(confirmed)) return false;
    this.best = confirmed;
    this.current = confirmed.turns;
    return true;
  }

  private isAlike(trial: Trial): trial is FailedTrial {
    const { code, cause } = this.best.violation;
    return hasFailed(trial) && trial.violation.code === code && kindOf(trial.violation.cause) === kindOf(cause);
  }
}

/** Keeps a trigger loop from shrinking into some other error. */
function kindOf(cause: unknown): string | undefined {
  return cause instanceof Error ? cause.name : undefined;
}

/** One to three edits, each of which cuts a run of turns, puts a random turn in its place, or moves a turn. */
function edit(turns: readonly Cue[], random: RandomState): Cue[] {
  const cues = [...turns];
  const anyTurn = (): Cue => randomInt(random, 0, 99_999);
  const anyPlace = (): number => randomInt(random, 0, Math.max(0, cues.length - 1));
  for (let left = randomInt(random, 1, 3); left > 0; left--) {
    const length = randomInt(random, 0, 1) === 0 ? 1 : 1 + anyPlace();
    const kind = randomInt(random, 0, 4);
    if (kind < 2) cues.splice(anyPlace(), length);
    else if (kind < 4) cues.splice(anyPlace(), length, anyTurn());
    else cues.splice(anyPlace(), 0, ...cues.splice(anyPlace(), 1));
  }
  // An edit may leave the game a turn or two short of failing.
  for (let left = 2; left > 0 && cues.length < turns.length; left--) cues.push(anyTurn());
  return cues;
}
