/** What an agent is given, and what is told of its answers. */
import { assertFunction, checkCount, isDuration, MAX_DELAY_MS, mustBe } from '../base/guards.js';
import { checkSignal, type Signal } from '../base/signal.js';
import { type BotView, randomBot } from '../tools/bots/bot.js';

/** A bot that may take its time, be wrong or fail. Every `Bot` is one. */
export type Agent<Observation = unknown, Command = unknown> = (
  view: AgentView<Observation, Command>,
) => Command | PromiseLike<Command>;

/** All that an agent is given for one attempt at a decision, which is one seat on one revision. */
export interface AgentView<Observation = unknown, Command = unknown> extends BotView<Observation, Command> {
  sessionId: string;
  revision: number;
  /** What the seat may send instead of a command. */
  legalInterrupts: readonly Command[];
  /** The seat's observation of each earlier revision, oldest first and frozen. */
  readonly history: readonly Observation[];
  /** The refused answers to this decision, oldest first. `command` is `undefined` for one that was not JSON. */
  refusals: readonly { command: unknown; reason: string }[];
  /** Aborts when this attempt is late, or no longer wanted. */
  signal: Signal;
}

/** What became of asking an agent, or its fallback, once. */
export interface AgentAttempt {
  sessionId: string;
  participantId: string;
  revision: number;
  /** `overtaken`: the game went on without this answer. `fallback`: the fallback's answer was played. */
  outcome: 'played' | 'refused' | 'late' | 'threw' | 'overtaken' | 'fallback';
  /** The answer, if one came in time and was JSON. */
  command?: unknown;
  /** Why it was refused. */
  reason?: string;
  /** What was thrown. */
  error?: unknown;
  /** How long the agent was waited for. */
  ms: number;
}

/** How much patience an agent is shown. */
export interface AttemptOptions<Observation, Command> {
  /** The refused or late answers to one decision after which `fallback` plays. As many throws reject the call. Default 3. */
  tries?: number | undefined;
  /** The milliseconds for one attempt. It cannot stop synchronous work. Default: no limit. */
  timeMs?: number | undefined;
  /** Asked once, untimed, when the tries are used up. Default `randomBot()`. */
  fallback?: Agent<Observation, Command> | undefined;
  /** Awaited for each attempt, as it ends. */
  onAttempt?: ((attempt: AgentAttempt) => unknown) | undefined;
  /** Ends the call, which rejects with the signal's reason. */
  signal?: Signal | undefined;
}

export const ATTEMPT_OPTIONS = ['tries', 'timeMs', 'fallback', 'onAttempt', 'signal'];

export interface Patience {
  tries: number;
  timeMs: number | undefined;
  fallback: Agent;
  onAttempt(this: void, attempt: AgentAttempt): unknown;
}

export function readPatience(options: AttemptOptions<unknown, unknown>, caller: string): Patience {
  const { tries = 3, timeMs, fallback = randomBot(), onAttempt = () => {}, signal } = options;
  checkCount(tries, `${caller} tries`, 1);
  if (timeMs !== undefined && !(isDuration(timeMs) && timeMs > 0 && timeMs <= MAX_DELAY_MS)) {
    throw new RangeError(mustBe(`${caller} timeMs`, `a number above 0, up to ${MAX_DELAY_MS}`, timeMs));
  }
  assertFunction(fallback, `${caller} fallback`);
  assertFunction(onAttempt, `${caller} onAttempt`);
  checkSignal(signal, `${caller} signal`);
  return { tries, timeMs, fallback, onAttempt };
}
