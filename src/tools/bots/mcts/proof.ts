/**
 * In a world with nothing hidden and no dice, a command that ends the game has a certain result. So has a choice whose
 * commands are all proven, or one of them as a win. But a win is only the best score so far, so a proof that rests on
 * one lapses when a better score turns up: it holds for one era of the tree.
 */
import type { Player, Result } from './player.js';
import { type Arm, byVisits, type Choice, type Proof, type Proven } from './tree.js';

/** The era of a proof that takes nothing for granted. */
export const FOREVER = 1_000_000_000;

/** An era in which no proof holds. */
export const NEVER = 1_000_000_001;

/** A copy, since the scores may be part of a state that is played on. */
export function proofOfEnd({ scores, turns }: Result): Proof {
  return { scores: { ...scores }, turns, era: FOREVER };
}

export function prove<Command>(arm: Arm<Command>, proof: Proof): void {
  if (arm.proof === proof) return;
  arm.proof = proof;
  arm.choice.settledIn = 0;
}

/** Brings a choice's `sure` and `proof` up to date. */
export function settle<Command>(choice: Choice<Command>, era: number): void {
  if (choice.settledIn >= era) return;
  const { arms, player } = choice;
  let sure: Proven<Command> | undefined;
  let holds = FOREVER;
  for (const arm of arms) {
    holds = Math.min(holds, arm.proof?.era ?? 0);
    if (arm.isProvenIn(era) && (!sure || player.compare(arm.proof, sure.proof) < 0)) sure = arm;
  }
  choice.settledIn = era;
  choice.sure = sure;
  choice.proof = sure && proofOfChoice(player, sure.proof, holds, era);
}

/** From the best of its proven commands, and the last era in which all its commands are proven. */
export function proofOfChoice(player: Player, best: Result, holds: number, era: number): Proof | undefined {
  if (holds < era && player.verdictOn(best) !== 'win') return undefined;
  return { scores: best.scores, turns: best.turns, era: Math.max(holds, era) };
}

/** Best first: what is proven to beat the best of the open arms, then those, then the rest. */
export function rank<Command>(arms: readonly Arm<Command>[], era: number): Arm<Command>[] {
  const { player } = arms[0]!.choice;
  const open = arms.filter((arm) => !arm.isProvenIn(era)).sort(byVisits);
  const proven = arms.filter((arm) => arm.isProvenIn(era)).sort((a, b) => player.compare(a.proof, b.proof));
  const cut = proven.filter(({ proof }) => {
    const verdict = player.verdictOn(proof);
    return verdict === undefined ? player.rewardOf(proof) > (open[0]?.mean ?? 0) : verdict === 'win';
  }).length;
  return [...proven.slice(0, cut), ...open, ...proven.slice(cut)];
}
