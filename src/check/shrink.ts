/**
 * Looks for a shorter game from the same seed that breaks the same law: first by cutting out runs of turns, then by
 * random edits, which find what no single cut can, such as a detour or two small steps where one large one would do.
 * Only a game that was seen to fail is kept, so a failure that comes and goes just shrinks less.
 */
import { randomInt } from '../random/draw.js';
import { createRandom } from '../random/seed.js';
import type { RandomState } from '../random/state.js';
import { examine, REPEATS_IF_SUSPECTED } from './examine.js';
import { type Cue, playExactly, playLoosely } from './players.js';
import { skim } from './skim.js';
import { type FailedTrial, hasFailed, type Subject, type Trial } from './trial.js';

/** Random edits stop after this many for each turn of the game have not made it shorter. */
const PATIENCE = 300;

export function shrink(subject: Subject, failure: FailedTrial): FailedTrial {
  const { game, budget } = subject;
  const { seed, violation } = failure;
  const isAlike = (trial: Trial): trial is FailedTrial =>
    hasFailed(trial) &&
    trial.violation.code === violation.code &&
    kindOf(trial.violation.cause) === kindOf(violation.cause);
  const repeats = violation.code === 'nondeterministic' ? REPEATS_IF_SUSPECTED : 0;
  const skimmingShowsIt = repeats === 0 && isAlike(skim(subject, seed, playExactly(game, failure.turns)));
  let best = failure;
  // As long as the best, but free to drift: a game that cannot be cut may be one edit from a game that can.
  let current = failure.turns;

  /** Whether these cues make a shorter game that fails. */
  const improves = (cues: readonly Cue[]): boolean => {
    const player = playLoosely(game, cues);
    const trial = skimmingShowsIt ? skim(subject, seed, player) : examine(subject, seed, player, repeats);
    if (!isAlike(trial) || trial.turns.length > current.length) return false;
    if (trial.turns.length === current.length) {
      current = trial.turns;
      return false;
    }
    const confirmed = skimmingShowsIt ? examine(subject, seed, playExactly(game, trial.turns)) : trial;
    if (!isAlike(confirmed)) return false;
    best = confirmed;
    current = confirmed.turns;
    return true;
  };

  for (let size = current.length; size > 0; size = size > 4 ? size >> 1 : size - 1) {
    const stride = Math.ceil(size / 4);
    for (let from = 0; from + size <= current.length && !budget.isSpent;) {
      if (!improves([...current.slice(0, from), ...current.slice(from + size)])) from += stride;
    }
  }
  const random = createRandom('shrink');
  for (let misses = 0; misses < PATIENCE * current.length && !budget.isSpent; misses++) {
    if (improves(edit(current, random))) misses = 0;
  }
  return best;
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
