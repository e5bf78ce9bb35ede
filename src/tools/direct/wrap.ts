import type { AnyGame } from '../../protocol/game.js';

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
