import { describePath } from '../base/describe.js';
import { assertRecord, mustBe } from '../base/guards.js';
import type { AnyGame } from '../protocol/game.js';

/** The final scores, if the game keeps any. People are ranked by them, so each must be finite, and each of `seats` have one. */
export function readScores(
  game: AnyGame,
  state: unknown,
  seats?: readonly string[],
): Record<string, number> | undefined {
  if (game.scores === undefined) return undefined;
  const scores = game.scores(state);
  assertRecord(scores, 'scores()');
  const unscored = (seats ?? Object.keys(scores)).find((seat) => !Number.isFinite(scores[seat]));
  if (unscored === undefined) return scores;
  throw new TypeError(mustBe(describePath('scores', [unscored]), 'a finite number', scores[unscored]));
}
