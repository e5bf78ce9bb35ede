import { settle } from './cascade.js';
import { checkCall } from './checks.js';
import { restore } from './restore.js';
import type {
  PausedSettlement,
  SettlementJob,
  SettlementOptions,
  SettlementResolver,
  SettlementResult,
} from './types.js';

/**
 * Goes on with a paused cascade as if it had never stopped. The job that paused runs again, and may pause again.
 * `steps`, `trace` and `maxSteps` count from the first call. It works on a copy, so `paused` is never changed.
 *
 * @throws `TypeError`, before any job runs, if `paused` is damaged or holds a job that is not plain JSON.
 * @example
 * game.answer = card;
 * const { paused } = resumeSettlementCascade(game, saved, resolve, { maxSteps: 1000 });
 */
export function resumeSettlementCascade<State, Job extends SettlementJob = SettlementJob>(
  state: State,
  paused: PausedSettlement<Job>,
  resolve: SettlementResolver<State, Job>,
  options: SettlementOptions,
): SettlementResult<State, Job> {
  const { maxSteps, trace: asked = true } = options ?? {};
  checkCall([], resolve, maxSteps, asked);
  return settle(state, [], resolve, maxSteps, restore(paused));
}
