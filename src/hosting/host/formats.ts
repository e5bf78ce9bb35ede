/** The texts that a host stores: a session with its clock, one for each revision, and those of the pulse. */
import { describeError, describeValue } from '../../base/describe.js';
import { assertArray, checkCount, isDuration, mustBe } from '../../base/guards.js';
import { digestState } from '../../session/digest.js';
import { readRecord } from '../../session/replay.js';
import type { Session, TurnRecord } from '../../session/session.js';
import { checkFormat, checkWholeSession } from '../../session/stored.js';

/** A record is written in the oldest format that holds it, so that older hosts can share the store meanwhile. */
const PLAIN_FORMAT = 1;
/** With `turnMs`. */
const CLOCKED_FORMAT = 2;
/** With `since` or `leftMs`. */
const MOVED_FORMAT = 3;
/** With `drafted`. */
const DRAFTED_FORMAT = 4;
const PULSE_FORMAT = 1;
/** With a cut among its turns. */
const CUT_PULSE_FORMAT = 2;

/** Every commit writes the state once, so checkpoints add at most one part in this many. */
export const CHECKPOINT_EVERY = 16;

export interface Clock {
  /** The session's own timeout. */
  readonly turnTimeoutMs: number | null;
  /** Without outages. `null` while no clock runs. */
  readonly deadline: number | null;
  /** The last answer of the game's `timeoutMs` in the open turn, if any. */
  readonly turnMs?: number | undefined;
  /** When the clock was started or set. Absent if that was the turn's duration before its deadline. */
  readonly since?: number | undefined;
  /** What was left when the clock was stopped. */
  readonly leftMs?: number | undefined;
}

/** How many of a session's commits held only drafts: in all, and with one of each seat, in the order of `seats`. */
export interface Drafted {
  readonly all: number;
  readonly bySeat: readonly number[];
}

export interface HostRecord extends Clock {
  readonly format: number;
  readonly drafted?: Drafted | undefined;
  readonly session: Session;
}

/** A session at one version. */
export interface Versioned {
  readonly version: number;
  readonly record: HostRecord;
}

export interface Loaded extends Versioned {
  readonly text: string;
}

/** A time in which no host that serves players could write to the store. */
export interface Outage {
  readonly from: number;
  readonly to: number;
}

/** Ends the outages before it by this time. A wrong clock had ended them in the future. */
export interface Cut {
  readonly cutAt: number;
}

/** One of the pulse's turns. */
export type PulseEntry = Outage | Cut;

/** Now and then a turn is stored with the state that it led to, so that history need not start from the beginning. */
export interface StoredTurn extends TurnRecord {
  checkpoint?: { digest: string; state: unknown };
}

export function hostRecord(session: Session, clock: Clock, drafted: Drafted | undefined): HostRecord {
  const { turnTimeoutMs, deadline, turnMs, since, leftMs } = clock;
  let format = turnMs === undefined ? PLAIN_FORMAT : CLOCKED_FORMAT;
  if (since !== undefined || leftMs !== undefined) format = MOVED_FORMAT;
  if (drafted !== undefined) format = DRAFTED_FORMAT;
  return { format, turnTimeoutMs, deadline, turnMs, since, leftMs, drafted, session };
}

/** A seat's stamp counts every commit but those that held only other seats' drafts, of which it must learn nothing. */
export function stampOf({ version, record: { drafted, session } }: Versioned, seat: string): number {
  return drafted === undefined ? version : version - drafted.all + (drafted.bySeat[session.seats.indexOf(seat)] ?? 0);
}

/** What to store for the turn that led to `session`. */
export function toStoredTurn(turn: TurnRecord, { revision, state }: Session): StoredTurn {
  if (revision % CHECKPOINT_EVERY !== 0) return turn;
  return { ...turn, checkpoint: { digest: turn.digest ?? digestState(state), state } };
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
  return readStored({ sessionId }, () => {
    const record = parseJson(text) as HostRecord;
    checkFormat(record, 'record', DRAFTED_FORMAT);
    if (record.turnTimeoutMs !== null) checkTimeout(record.turnTimeoutMs ?? NaN);
    checkDeadline(record.deadline);
    if (record.format === CLOCKED_FORMAT || record.turnMs !== undefined) checkDuration(record.turnMs, 'turnMs');
    if (record.leftMs !== undefined) checkDuration(record.leftMs, 'leftMs');
    if (record.since !== undefined) checkTime(record.since, 'since');
    if (record.drafted !== undefined) checkDrafted(record.drafted);
    checkWholeSession(record.session);
    if (record.session.sessionId !== sessionId) throw new TypeError('it holds another session');
    return record;
  });
}

/** The records of the revisions from `from` and before `to`. `texts` starts at `from`, and may go on past `to`. */
export function parseTurns(session: Session, texts: readonly string[], from: number, to: number): StoredTurn[] {
  return readStored(session, () => {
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

/** The pulse's text: the time of its last beat, and how many turns it has. */
export function writeBeat(at: number, entries: readonly PulseEntry[]): string {
  const format = entries.some((entry) => 'cutAt' in entry) ? CUT_PULSE_FORMAT : PULSE_FORMAT;
  return JSON.stringify({ format, at, outages: entries.length });
}

export function parseBeat(text: string): { at: number; entries: number } {
  return readStored('the stored pulse', () => {
    const beat = parseJson(text) as { at: unknown; outages: unknown };
    checkFormat(beat, 'pulse', CUT_PULSE_FORMAT);
    return { at: checkTime(beat.at, 'at'), entries: checkCount(beat.outages, 'outages') };
  });
}

export function parsePulseEntry(text: string): PulseEntry {
  return readStored('a stored outage', () => {
    const { from, to, cutAt } = parseJson(text) as Partial<Outage & Cut>;
    if (cutAt !== undefined) return { cutAt: checkTime(cutAt, 'cutAt') };
    return { from: checkTime(from, 'from'), to: checkTime(to, 'to') };
  });
}

function checkDrafted(drafted: Drafted): void {
  checkCount(drafted?.all, 'drafted.all');
  assertArray(drafted.bySeat, 'drafted.bySeat');
  for (const count of drafted.bySeat) checkCount(count, 'each of drafted.bySeat', 0, drafted.all);
}

function checkTime(time: unknown, name: string): number {
  if (Number.isFinite(time)) return time as number;
  throw new TypeError(mustBe(name, 'a finite number', time));
}

function checkDuration(milliseconds: unknown, name: string): void {
  if (!isDuration(milliseconds)) throw new TypeError(mustBe(name, 'a finite number from 0', milliseconds));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    // The engine's own message quotes the text, and so the game's secrets.
    throw new SyntaxError('its text is not JSON', { cause });
  }
}

function readStored<Value>(what: string | { sessionId: string }, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    const name = typeof what === 'string' ? what : `stored session ${describeValue(what.sessionId)}`;
    throw new Error(`${name} is corrupt or unreadable, and was left as it is: ${describeError(cause)}`, { cause });
  }
}
