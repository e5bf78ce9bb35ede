/**
 * Looks for a shorter game that breaks the same law. Only a game that was seen to fail is kept, so a failure that comes
 * and goes just shrinks less.
 */
import { equalJson } from '../../base/json/equal.js';
import { randomInt } from '../../mechanics/random/draw.js';
import { createRandom } from '../../mechanics/random/seed.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { Budget } from './budget.js';
import { narrowTo } from './diagnose.js';
import { CLOSE, examine } from './examine.js';
import { playLoosely, type TurnOrSeed } from './imitate.js';
import { type Failure, hasFailed, playHosted, type Playthrough } from './play.js';
import { type Player, playExactly } from './players.js';
import type { Subject } from './subject.js';

/** A random stage stops after this many tries, for each turn that the game might lose, that have not made it shorter. */
const PATIENCE = 300;

type Run = (subject: Subject, seed: number, player: Player) => Playthrough;

const examineClosely: Run = (subject, seed, player) => examine(subject, seed, player, CLOSE);

/** Each stage may spend `stageEffort`. */
export function shrink(subject: Subject, failure: Failure, stageEffort: number): Failure {
  const budget = new Budget();
  const shrinker = new Shrinker({ ...narrowTo(subject, failure.violation), budget }, failure, stageEffort);
  // A game too large to play once within a stage cannot be shrunk.
  if (budget.isSpent) return failure;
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
  /** The cheapest pass that shows the failure. */
  private readonly run: Run;
  /** As long as the best, but free to drift: a game that cannot be cut may be one edit from a game that can. */
  private current: readonly TurnOrSeed[];

  constructor(
    private readonly subject: Subject,
    public best: Failure,
    private readonly stageEffort: number,
  ) {
    this.current = best.turns;
    this.beginStage();
    const showsIt = (run: Run): boolean =>
      best.violation.code !== 'nondeterministic' &&
      this.isAlike(run(subject, best.seed, playExactly(subject.game, best.turns)));
    this.run = [playHosted, examine].find(showsIt) ?? examineClosely;
  }

  /** Cuts out long runs of turns, then ever shorter ones. */
  cutRuns(): void {
    const { budget } = this.subject;
    this.beginStage();
    for (let size = this.current.length; size > 0; size = size > 4 ? size >> 1 : size - 1) {
      for (let from = 0; from + size <= this.current.length && !budget.isSpent;) {
        const script = [...this.current.slice(0, from), ...this.current.slice(from + size)];
        if (!this.improves(this.best.seed, script)) from += Math.ceil(size / 4);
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
    const startOf = (other: number): unknown => playHosted(this.subject, other, () => undefined).last?.state;
    if (this.current.length < 2 || equalJson(startOf(seed), startOf(seed + 1))) return false;
    this.persist(() => {
      const length = randomInt(this.random, 1, Math.max(1, this.current.length >> 1));
      return this.improves(randomInt(this.random, 0, 999_999), this.current.slice(-length));
    });
    return this.best.seed !== seed;
  }

  private persist(improve: () => boolean): void {
    const { budget } = this.subject;
    this.beginStage();
    for (let misses = 0; misses < PATIENCE * (this.current.length - 1) && !budget.isSpent; misses++) {
      if (improve()) misses = 0;
    }
  }

  private beginStage(): void {
    const { budget } = this.subject;
    budget.limit = budget.spent + this.stageEffort;
  }

  /** Whether this script makes a shorter game that fails, which is then the best. */
  private improves(seed: number, script: readonly TurnOrSeed[]): boolean {
    const { subject, current } = this;
    const played = this.run(subject, seed, playLoosely(subject, script));
    if (!this.isAlike(played)) return false;
    const isShorter = played.turns.length < current.length;
    if (isShorter) this.best = played;
    if (isShorter || (seed === this.best.seed && played.turns.length === current.length)) this.current = played.turns;
    return isShorter;
  }

  private isAlike(played: Playthrough): played is Failure {
    const { code, cause } = this.best.violation;
    return hasFailed(played) && played.violation.code === code && kindOf(played.violation.cause) === kindOf(cause);
  }
}

/** Keeps a trigger loop from shrinking into some other error. */
function kindOf(cause: unknown): string | undefined {
  return cause instanceof Error ? cause.name : undefined;
}

/** One to three edits, each of which cuts a run of turns, puts a random turn in its place, or moves a turn. */
function edit(turns: readonly TurnOrSeed[], random: RandomState): TurnOrSeed[] {
  const script = [...turns];
  const anyTurn = (): TurnOrSeed => randomInt(random, 0, 99_999);
  const anyPlace = (): number => randomInt(random, 0, Math.max(0, script.length - 1));
  for (let left = randomInt(random, 1, 3); left > 0; left--) {
    const length = randomInt(random, 0, 1) === 0 ? 1 : 1 + anyPlace();
    const kind = randomInt(random, 0, 4);
    if (kind < 2) script.splice(anyPlace(), length);
    else if (kind < 4) script.splice(anyPlace(), length, anyTurn());
    else script.splice(anyPlace(), 0, ...script.splice(anyPlace(), 1));
  }
  // An edit may leave the game a turn or two short of failing.
  for (let left = 2; left > 0 && script.length < turns.length; left--) script.push(anyTurn());
  return script;
}
