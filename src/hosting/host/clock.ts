/**
 * When a deadline starts, moves and has passed. A stored deadline leaves outages out: they are added whenever it is
 * read, so that no session is written for one.
 */
import { describeValue } from '../../base/describe.js';
import type { AnyGame } from '../../protocol/game.js';
import { awaitedSeats } from '../../session/receipts.js';
import type { Session, TurnRecord } from '../../session/session.js';
import type { Clock, HostRecord } from './formats.js';
import type { Pulse } from './pulse.js';

export class Clocks {
  readonly now: () => number;
  readonly #pulse: Pulse;

  constructor(now: () => number, pulse: Pulse) {
    this.now = now;
    this.#pulse = pulse;
  }

  /** The clock of a turn that opens now. `turnMs` is the answer of the game's `timeoutMs`. */
  start(game: AnyGame, session: Session, turnTimeoutMs: number | null, turnMs: number | undefined): Clock {
    if (!canExpire(game, session)) return { turnTimeoutMs, deadline: null };
    const duration = turnMs ?? turnTimeoutMs;
    return { turnTimeoutMs, deadline: duration === null ? null : this.now() + duration, turnMs };
  }

  /** The clock of the revision that `turn` made. */
  after(game: AnyGame, record: HostRecord, session: Session, turn: TurnRecord, turnMs: number | undefined): Clock {
    if (!canExpire(game, session) || restartsClock(record.session, session, turn)) {
      return this.start(game, session, record.turnTimeoutMs, turnMs);
    }
    const wasAsked = turn.interrupt !== undefined || turn.amended !== undefined;
    return wasAsked ? withAnswer(record, turnMs, turn.interrupt !== undefined) : record;
  }

  /** With what outages have added. */
  deadlineOf(clock: Clock): number | null {
    return clock.deadline === null ? null : clock.deadline + this.#pulse.lostBetween(startOf(clock), Infinity);
  }

  /** How long before `time` the turn ran out; negative if it had not. */
  overdueMs(clock: Clock, time: number): number {
    return clock.deadline === null ? -Infinity : time - this.#pulse.lostBetween(startOf(clock), time) - clock.deadline;
  }

  /** Never more than the turn's length, though another host's clock may be ahead. */
  timeLeft(clock: Clock, time: number): number | undefined {
    const { deadline, since, leftMs } = clock;
    if (deadline === null) return leftMs;
    const length = since === undefined ? (durationOf(clock) ?? Infinity) : deadline - since;
    return Math.max(0, Math.min(-this.overdueMs(clock, time), length));
  }

  /** The clock with this deadline, which earlier outages do not move; or stopped, with what was left. */
  set(clock: Clock, deadline: number | null): Clock {
    const { turnTimeoutMs, turnMs } = clock;
    return deadline === null
      ? { turnTimeoutMs, deadline, turnMs, leftMs: this.timeLeft(clock, this.now()) }
      : { turnTimeoutMs, deadline, turnMs, since: this.now() };
  }
}

/** The same clock, once `timeoutMs` has been asked again in its turn. If `mayGrow`, it gains what the answer gained. */
function withAnswer(clock: Clock, turnMs: number | undefined, mayGrow: boolean): Clock {
  const { turnTimeoutMs, deadline, leftMs } = clock;
  const [before, after] = [durationOf(clock), turnMs ?? turnTimeoutMs];
  if (before === null || after === null || before === after) return clock;
  const gainMs = mayGrow ? Math.max(0, after - before) : 0;
  if (deadline === null) {
    return { turnTimeoutMs, deadline, turnMs, leftMs: leftMs === undefined ? undefined : leftMs + gainMs };
  }
  const moved = { turnTimeoutMs, deadline: deadline + gainMs, turnMs };
  return startOf(moved) === startOf(clock) ? moved : { ...moved, since: startOf(clock) };
}

/** Whether the revision that `turn` made gets a clock of its own. No seat can restart its own by interrupting. */
function restartsClock(before: Session, after: Session, { intents, interrupt, amended, voided }: TurnRecord): boolean {
  if (intents.length > 0 || voided || amended?.rewindTo !== undefined || before.participants.length === 0) return true;
  if (interrupt === undefined) return false;
  const hadTime = new Set(awaitedSeats(before)).add(interrupt.participantId);
  return awaitedSeats(after).some((seat) => !hadTime.has(seat));
}

function canExpire(game: AnyGame, session: Session): boolean {
  return game.defaultCommand !== undefined && session.participants.length > 0;
}

export function checkCanExpire(game: AnyGame, need: string): void {
  if (game.defaultCommand !== undefined) return;
  throw new TypeError(`game ${describeValue(game.id)} has no defaultCommand, which ${need} needs`);
}

/** A clock that gave NaN or a Date would store a deadline that never comes. */
export function checkedClock(now: () => number): () => number {
  return () => {
    const time = now();
    if (!Number.isFinite(time)) throw new TypeError(`now() must return milliseconds, but gave ${describeValue(time)}`);
    return time;
  };
}

function durationOf({ turnMs, turnTimeoutMs }: Clock): number | null {
  return turnMs ?? turnTimeoutMs;
}

/** Of a clock that runs. A deadline that release 0.2 gave to an untimed turn has no start, and gains every outage. */
function startOf(clock: Clock): number {
  return clock.since ?? clock.deadline! - (durationOf(clock) ?? Infinity);
}
