/** The text that a host stores for a session: the session and its clock, under a format version. */
import { describeError, describeValue } from '../../base/describe.js';
import type { AnyGame } from '../../protocol/game.js';
import { readRecord } from '../../session/replay.js';
import type { Session, TurnRecord } from '../../session/session.js';
import { checkFormat, checkWholeSession } from '../../session/stored.js';

const RECORD_FORMAT = 1;

export interface HostRecord {
  readonly format: number;
  readonly turnTimeoutMs: number | null;
  /** `null` without a timeout, without `defaultCommand`, and once the game is over. */
  readonly deadline: number | null;
  readonly session: Session;
}

/** The record of a session whose turn opens now. */
export function openTurn(game: AnyGame, session: Session, turnTimeoutMs: number | null, now: () => number): HostRecord {
  const isTimed = turnTimeoutMs !== null && game.defaultCommand !== undefined && session.participants.length > 0;
  return { format: RECORD_FORMAT, turnTimeoutMs, deadline: isTimed ? now() + turnTimeoutMs : null, session };
}

/** The record of a session whose turn stays open. */
export function withSession({ turnTimeoutMs, deadline }: HostRecord, session: Session): HostRecord {
  return { format: RECORD_FORMAT, turnTimeoutMs, deadline, session };
}

export function isOverdue({ deadline }: HostRecord, time: number): boolean {
  return deadline !== null && time >= deadline;
}

/** A clock that gave NaN or a Date would store a deadline that never comes. */
export function checkedClock(now: () => number): () => number {
  return () => {
    const time = now();
    if (!Number.isFinite(time)) throw new TypeError(`now() must return milliseconds, but gave ${describeValue(time)}`);
    return time;
  };
}

export function checkTimeout(turnTimeoutMs: number | undefined): void {
  if (turnTimeoutMs === undefined || (Number.isFinite(turnTimeoutMs) && turnTimeoutMs > 0)) return;
  throw new RangeError(`turnTimeoutMs must be a positive finite number, but is ${describeValue(turnTimeoutMs)}`);
}

export function parseRecord(sessionId: string, text: string): HostRecord {
  return readStored(sessionId, () => {
    const record = parseJson(text) as HostRecord;
    checkFormat(record, 'record', RECORD_FORMAT);
    if (record.turnTimeoutMs !== null) checkTimeout(record.turnTimeoutMs ?? NaN);
    if (record.deadline !== null && !Number.isFinite(record.deadline)) {
      throw new TypeError(`deadline must be a number or null, but is ${describeValue(record.deadline)}`);
    }
    checkWholeSession(record.session);
    if (record.session.sessionId !== sessionId) throw new TypeError('it holds another session');
    return record;
  });
}

/** The records up to the session's open turn. Others may have been committed since the session was loaded. */
export function parseTurns({ sessionId, revision }: Session, texts: readonly string[]): TurnRecord[] {
  return readStored(sessionId, () => {
    if (texts.length < revision) throw new TypeError(`it is at revision ${revision}, but has ${texts.length} turns`);
    return texts.slice(0, revision).map((text, index) => {
      const turn = parseJson(text) as TurnRecord;
      readRecord(turn, index);
      return turn;
    });
  });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    // The engine's own message quotes the text, and so the game's secrets.
    throw new SyntaxError('its text is not JSON', { cause });
  }
}

function readStored<Value>(sessionId: string, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    const message = `stored session ${describeValue(sessionId)} is corrupt or unreadable, and was left as it is`;
    throw new Error(`${message}: ${describeError(cause)}`, { cause });
  }
}
