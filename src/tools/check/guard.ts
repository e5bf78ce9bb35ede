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

/** The same game, with each rule that it has replaced. */
export function wrapRules(game: AnyGame, wrap: (name: string, rule: Rule) => Rule): AnyGame {
  const rules = game as unknown as Record<string, Rule | undefined>;
  const wrapped: Record<string, unknown> = { id: game.id, version: game.version };
  for (const name of RULES) if (rules[name]) wrapped[name] = wrap(name, rules[name].bind(game));
  return wrapped as unknown as AnyGame;
}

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
