/** The texts that a host stores: a session with its clock, under a format version, and one for each revision. */
import { describeError, describeValue } from '../../base/describe.js';
import { checkCount, isDuration, mustBe } from '../../base/guards.js';
import { readRecord } from '../../session/replay.js';
import type { Session, TurnRecord } from '../../session/session.js';
import { checkFormat, checkWholeSession } from '../../session/stored.js';

const PLAIN_FORMAT = 1;
/** Of a record with `turnMs`, which a reader of the plain format would lose. */
const CLOCKED_FORMAT = 2;

export interface Clock {
  /** The session's own timeout. */
  readonly turnTimeoutMs: number | null;
  /** `null` while no clock runs. */
  readonly deadline: number | null;
  /** What the game's `timeoutMs` gave the open turn, if anything. */
  readonly turnMs?: number | undefined;
}

export interface HostRecord extends Clock {
  readonly format: number;
  readonly session: Session;
}

/** Now and then a turn is stored with the state that it led to, so that history need not start from the beginning. */
export interface StoredTurn extends TurnRecord {
  checkpoint?: { digest: string; state: unknown };
}

export function hostRecord(session: Session, { turnTimeoutMs, deadline, turnMs }: Clock): HostRecord {
  return turnMs === undefined
    ? { format: PLAIN_FORMAT, turnTimeoutMs, deadline, session }
    : { format: CLOCKED_FORMAT, turnTimeoutMs, deadline, turnMs, session };
}

export function checkTimeout(turnTimeoutMs: number | undefined): void {
  if (turnTimeoutMs === undefined || (isDuration(turnTimeoutMs) && turnTimeoutMs > 0)) return;
  throw new RangeError(mustBe('turnTimeoutMs', 'a positive finite number', turnTimeoutMs));
}

export function checkDeadline(deadline: number | null): void {
  if (deadline !== null && !Number.isFinite(deadline)) {
    throw new TypeError(mustBe('deadline', 'a number or null', deadline));
  }
}

export function parseRecord(sessionId: string, text: string): HostRecord {
  return readStored(sessionId, () => {
    const record = parseJson(text) as HostRecord;
    checkFormat(record, 'record', CLOCKED_FORMAT);
    if (record.turnTimeoutMs !== null) checkTimeout(record.turnTimeoutMs ?? NaN);
    checkDeadline(record.deadline);
    if (record.format === CLOCKED_FORMAT && !isDuration(record.turnMs)) {
      throw new TypeError(mustBe('turnMs', 'a finite number from 0', record.turnMs));
    }
    checkWholeSession(record.session);
    if (record.session.sessionId !== sessionId) throw new TypeError('it holds another session');
    return record;
  });
}

/** The records of the revisions from `from` and before `to`. `texts` starts at `from`, and may go on past `to`. */
export function parseTurns(session: Session, texts: readonly string[], from: number, to: number): StoredTurn[] {
  return readStored(session.sessionId, () => {
    if (from + texts.length < to) {
      throw new TypeError(`it is at revision ${session.revision}, but turn ${from + texts.length} is missing`);
    }
    return texts.slice(0, to - from).map((text, index) => {
      const turn = parseJson(text) as StoredTurn;
      readRecord(turn, from + index);
      return turn;
    });
  });
}

export function revisionOf(turnText: string): number {
  return checkCount((parseJson(turnText) as TurnRecord).revision, 'revision');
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
