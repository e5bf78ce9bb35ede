import { BrandedError } from '../../base/brand.js';
import type { Replay } from '../../session/session.js';

/** The law that a game broke. */
export type GameCheckCode =
  | 'nondeterministic'
  | 'not_json'
  | 'impure'
  | 'leaks_random'
  | 'leaks_seed'
  | 'leaks_secret'
  | 'illegal_listed'
  | 'illegal_accepted'
  | 'stuck'
  | 'threw'
  | 'invariant'
  | 'bad_clone'
  | 'never_happened';

/** A fault that `checkGame` found. Where something was thrown, that is the `cause`. */
export class GameCheckError extends BrandedError {
  static override readonly brand = 'quiesce.GameCheckError';
  override readonly name = 'GameCheckError';
  readonly code: GameCheckCode;
  /** The seed of the game in `replay`, which need not be the one that `checkGame` was given. */
  readonly seed: number;
  /** The turn that failed or led to the faulty state, from 0. Also 0 if the first state is faulty. */
  readonly revision: number;
  /** Plain JSON that ends with that turn, or has no turns. Pin it with `checkGame(game, { replay })`. */
  readonly replay: Replay;

  constructor(code: GameCheckCode, problem: string, replay: Replay, options?: { cause?: unknown }) {
    const revision = replay.turns.at(-1)?.revision;
    const when = revision === undefined ? 'at the start, before turn 0' : `turn ${revision}`;
    const where = code === 'never_happened' ? '' : `, seed ${replay.seed}, ${when}`;
    super(`${code} in ${JSON.stringify(replay.game)}${where}: ${problem}`, options);
    this.code = code;
    this.seed = replay.seed;
    this.revision = revision ?? 0;
    this.replay = replay;
  }
}
