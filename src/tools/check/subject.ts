import type { RandomState } from '../../mechanics/random/state.js';
import type { AnyGame } from '../../protocol/game.js';
import type { Budget } from './budget.js';
import type { Conditions } from './conditions.js';
import type { Ambient } from './machines/ambient.js';
import type { Portability } from './portability.js';
import type { GameCheckCode } from './violation.js';

/** The game under test, and all that one `checkGame` call shares. Only the budget differs between its parts. */
export interface Subject {
  /** Guarded: see `guardGame`. */
  game: AnyGame;
  config: unknown;
  maxTurns: number;
  conditions: Conditions;
  secrets: Secrets | undefined;
  ignore: readonly GameCheckCode[];
  ambient: Ambient;
  portability: Portability;
  budget: Budget;
  played: Omit<CheckGameResult, 'sometimes'>;
}

/** The user's `changeSecrets`, and what it has done so far. */
export interface Secrets {
  change: (state: unknown, seat: string, random: RandomState) => unknown;
  calls: number;
  hasChanged: boolean;
}

/** How much was played without a fault. */
export interface CheckGameResult<Name extends string = string> {
  /** How many were begun. One that is explored counts once, however many lines of it are played. */
  games: number;
  /** In all games together. */
  turns: number;
  /** The games that got every check at every turn played. */
  examined: number;
  /** The states that got every check: those of examined games, and others from all along the rest. */
  examinedTurns: number;
  /** The games that were played to their end. */
  finished: number;
  /** In how many of the states seen each thing of that option held. */
  sometimes: Record<Name, number>;
}
