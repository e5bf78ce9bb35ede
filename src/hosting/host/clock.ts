/** When a deadline starts, stays and has passed. */
import { cloneJson } from '../../base/json/clone.js';
import { describeValue } from '../../base/describe.js';
import type { AnyGame } from '../../protocol/game.js';
import { awaitedSeats } from '../../session/progress.js';
import { readTimeoutMs } from '../../session/rules.js';
import type { Session, TurnRecord } from '../../session/session.js';
import type { Clock } from './formats.js';

export function checkCanExpire(game: AnyGame, need: string): void {
  if (game.defaultCommand !== undefined) return;
  throw new TypeError(`game ${describeValue(game.id)} has no defaultCommand, which ${need} needs`);
}

/** The clock of a turn that opens now. It does not run without `defaultCommand`, or once the game is over. */
export function startClock(game: AnyGame, session: Session, turnTimeoutMs: number | null, now: () => number): Clock {
  const canExpire = game.defaultCommand !== undefined && session.participants.length > 0;
  const turnMs = canExpire && game.timeoutMs ? readTimeoutMs(game, cloneJson(session.state)) : undefined;
  const duration = turnMs ?? turnTimeoutMs;
  return { turnTimeoutMs, deadline: canExpire && duration !== null ? now() + duration : null, turnMs };
}

/** Whether the revision that `turn` made gets a clock of its own. No seat can win time for itself by interrupting. */
export function restartsClock(before: Session, after: Session, { intents, interrupt, voided }: TurnRecord): boolean {
  if (intents.length > 0 || voided || after.participants.length === 0) return true;
  if (interrupt === undefined) return false;
  const hadTime = new Set(awaitedSeats(before)).add(interrupt.participantId);
  return awaitedSeats(after).some((seat) => !hadTime.has(seat));
}

export function isOverdue({ deadline }: Clock, time: number): boolean {
  return deadline !== null && time >= deadline;
}

/** Never more than the turn's time, whether the deadline was moved or another host's clock is ahead. */
export function timeLeft({ deadline, turnMs, turnTimeoutMs }: Clock, time: number): number | undefined {
  return deadline === null ? undefined : Math.max(0, Math.min(deadline - time, turnMs ?? turnTimeoutMs ?? Infinity));
}

/** A clock that gave NaN or a Date would store a deadline that never comes. */
export function checkedClock(now: () => number): () => number {
  return () => {
    const time = now();
    if (!Number.isFinite(time)) throw new TypeError(`now() must return milliseconds, but gave ${describeValue(time)}`);
    return time;
  };
}
