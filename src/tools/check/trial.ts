import { createRandom } from '../../mechanics/random/seed.js';
import type { RandomState } from '../../mechanics/random/state.js';
import type { AnyGame } from '../../protocol/game.js';
import type { TurnRecord } from '../../session/session.js';
import type { Ambient } from './ambient.js';
import type { Budget } from './budget.js';
import type { GameCheckCode } from './error.js';
import type { Frame } from './frame.js';
import type { Secrets } from './secrets.js';
import type { Violation } from './violation.js';

/** What all the trials of one `checkGame` call share. Only the budget differs between its parts. */
export interface Subject {
  /** Guarded: see `guardGame`. */
  game: AnyGame;
  config: unknown;
  invariant: ((state: unknown) => unknown) | undefined;
  secrets: Secrets | undefined;
  ignore: readonly GameCheckCode[];
  ambient: Ambient;
  budget: Budget;
}

/** A state to play on from, which has passed the quick checks. It is never changed. */
export interface SavedGame {
  frame: Frame;
  revision: number;
}

/** Where a trial begins: at the first turn, unless it has a saved game. */
export interface Origin {
  seed: number;
  saved?: SavedGame | undefined;
}

/** One game, played from its origin to its end or to its first violation. */
export interface Trial {
  seed: number;
  turns: TurnRecord[];
  /** The last state that was reached. */
  state: unknown;
  isOver: boolean;
  violation: Violation | undefined;
}

export interface FailedTrial extends Trial {
  violation: Violation;
}

export function openTrial({ seed }: Origin): Trial {
  return { seed, turns: [], state: undefined, isOver: false, violation: undefined };
}

export function hasFailed(trial: Trial): trial is FailedTrial {
  return trial.violation !== undefined;
}

/** A place in a game, which a replay that ends there comes back to. */
export interface Moment {
  seed: number;
  revision: number;
}

/** What a law draws depends on the moment alone, so a pinned replay draws it again. */
export function randomAt({ seed, revision }: Moment, purpose: string): RandomState {
  return createRandom(`${seed} ${revision} ${purpose}`);
}

/** How much was played without a fault. */
export interface CheckGameResult {
  /** How many were begun. One that is explored counts once, however many lines of it are played. */
  games: number;
  /** In all games together. */
  turns: number;
  /** The games that got every check at every turn played. */
  examined: number;
  /** The games that were played to their end. */
  finished: number;
  /** Whether the clock stopped the check before its work was done. */
  cutShort: boolean;
}

export interface Plan {
  seed: number;
  games: number | undefined;
  effort: number;
  maxTurns: number;
}

/** Plays a little at each step, adds that to the result, and yields what failed. */
export type Activity = Generator<FailedTrial | undefined, never>;
