import { describeError } from '../../base/describe.js';
import type { AnyGame } from '../../protocol/game.js';
import type { Ambient } from './ambient.js';
import { Violation } from './violation.js';

type Rule = (...values: unknown[]) => unknown;

const RULES = [
  'create',
  'seats',
  'participants',
  'observe',
  'legalCommands',
  'isCommandLegal',
  'sampleCommand',
  'whyIllegal',
  'resolveTurn',
  'legalInterrupts',
  'resolveInterrupt',
  'timeoutMs',
  'defaultCommand',
  'scores',
  'clone',
] as const;

/** The same game, whose rules run under the ambient stand-ins, and whose throws are violations that name the rule. */
export function guardGame(game: AnyGame, ambient: Ambient): AnyGame {
  const rules = game as unknown as Record<string, Rule | undefined>;
  const guarded: Record<string, unknown> = { id: game.id, version: game.version };
  for (const name of RULES) {
    const rule = rules[name];
    if (!rule) continue;
    guarded[name] = (...values: unknown[]): unknown => {
      ambient.isActive = true;
      try {
        return rule.apply(game, values);
      } catch (cause) {
        throw new Violation('threw', `${name} threw: ${describeError(cause)}`, { cause });
      } finally {
        ambient.isActive = false;
      }
    };
  }
  return guarded as unknown as AnyGame;
}
