import type { AnyGame } from '../../protocol/game.js';
import type { TurnRecord } from '../../session/session.js';
import type { Ambient } from './ambient.js';
import type { Budget } from './budget.js';
import type { Violation } from './violation.js';

/** What all the trials of one `checkGame` call share. */
export interface Subject {
  /** Guarded: see `guardGame`. */
  game: AnyGame;
  config: unknown;
  invariant: ((state: unknown) => unknown) | undefined;
  ambient: Ambient;
  budget: Budget;
}

/** One game, played to its end or to its first violation. */
export interface Trial {
  seed: number;
  turns: TurnRecord[];
  /** The last state that was reached. */
  state: unknown;
  violation: Violation | undefined;
}

export interface FailedTrial extends Trial {
  violation: Violation;
}

export function hasFailed(trial: Trial): trial is FailedTrial {
  return trial.violation !== undefined;
}
