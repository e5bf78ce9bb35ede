import type { AnyGame } from '../../protocol/game.js';

export type Rule = (...values: unknown[]) => unknown;
export type RuleName = Exclude<keyof AnyGame, 'id' | 'version'>;

/** A record, so that a rule that is added to games does not compile until it is here. */
const RULES: Record<RuleName, true> = {
  create: true,
  seats: true,
  participants: true,
  observe: true,
  legalCommands: true,
  isCommandLegal: true,
  sampleCommand: true,
  whyIllegal: true,
  resolveTurn: true,
  legalInterrupts: true,
  resolveInterrupt: true,
  timeoutMs: true,
  defaultCommand: true,
  scores: true,
  clone: true,
};

/** The same game, with each rule that it has replaced. */
export function wrapRules(game: AnyGame, wrap: (name: RuleName, rule: Rule) => Rule): AnyGame {
  const rules = game as unknown as Record<string, Rule | undefined>;
  const wrapped: Record<string, unknown> = { id: game.id, version: game.version };
  for (const name of Object.keys(RULES) as RuleName[]) {
    if (rules[name]) wrapped[name] = wrap(name, rules[name].bind(game));
  }
  return wrapped as unknown as AnyGame;
}
