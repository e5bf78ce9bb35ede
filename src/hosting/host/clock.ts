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
    const { intents, interrupt, amended, voided } = turn;
    const start = (): Clock => this.start(game, session, record.turnTimeoutMs, turnMs);
    if (intents.length > 0 || voided || !canExpire(game, session)) return start();
    if (interrupt !== undefined) {
      // No seat can restart its own clock by interrupting, or take time from another.
      return awaitsAnother(record.session, session, interrupt.participantId) ? start() : withAnswer(record, turnMs, 0);
    }
    if (amended === undefined) return record;
    const duration = turnMs ?? record.turnTimeoutMs;
    const hadNone = record.deadline === null && record.leftMs === undefined && record.turnMs === undefined;
    if (hadNone || (duration === null && durationOf(record) !== null)) return start();
    const goesOn = amended.rewindTo === undefined && !awaitsAnother(record.session, session);
    if (goesOn) return withAnswer(record, turnMs, -Infinity);
    return record.deadline === null ? { ...start(), deadline: null, leftMs: duration ?? record.leftMs } : start();
  }

  /** With what outages have added. */
  deadlineOf(clock: Clock): number | null {
    return clock.deadline === null ? null : clock.deadline + this.#pulse.lostBetween(startOf(clock), Infinity);
  }

  /** How long before `time` the turn ran out; negative if it had not. */
  overdueMs(clock: Clock, time: number): number {
    return clock.deadline === null ? -Infinity : time - this.#pulse.lostBetween(startOf(clock), time) - clock.deadline;
  }

  /** Whether the turn had run out at `time`, and this host can tell that it was served until then. */
  mayExpire(clock: Clock, time: number): boolean {
    return this.overdueMs(clock, Math.min(time, this.#pulse.servedUntil())) >= 0;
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

/** The same clock, once `timeoutMs` has been asked again in its turn. It moves as the answer did, but by `leastMs` at least. */
function withAnswer(clock: Clock, turnMs: number | undefined, leastMs: number): Clock {
  const { turnTimeoutMs, deadline, leftMs } = clock;
  const [before, after] = [durationOf(clock), turnMs ?? turnTimeoutMs];
  if (before === null || after === null || before === after) return clock;
  const gainMs = Math.max(leastMs, after - before);
  if (deadline === null) {
    return { turnTimeoutMs, deadline, turnMs, leftMs: leftMs === undefined ? undefined : Math.max(0, leftMs + gainMs) };
  }
  const moved = { turnTimeoutMs, deadline: deadline + gainMs, turnMs };
  return startOf(moved) === startOf(clock) ? moved : { ...moved, since: startOf(clock) };
}

function awaitsAnother(before: Session, after: Session, sender?: string): boolean {
  const hadTime = new Set([...awaitedSeats(before), sender]);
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

/** Of a clock that runs. A stored deadline with neither a start nor a duration gains every outage. */
export function startOf(clock: Clock): number {
  return clock.since ?? clock.deadline! - (durationOf(clock) ?? Infinity);
}
