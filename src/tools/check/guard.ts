import { describeError } from '../../base/describe.js';
import type { AnyGame } from '../../protocol/game.js';
import { wrapRules } from '../direct/wrap.js';
import type { Ambient } from './ambient.js';
import { Violation } from './violation.js';

/** Its rules run under the ambient stand-ins, and their throws are violations that name the rule. */
export function guardGame(game: AnyGame, ambient: Ambient): AnyGame {
  return wrapRules(game, (name, rule) => (...values) => {
    ambient.isActive = true;
    try {
      return rule(...values);
    } catch (cause) {
      throw new Violation('threw', `${name} threw: ${describeError(cause)}`, { cause });
    } finally {
      ambient.isActive = false;
    }
  });
}
