import { describeValue } from '../base/describe.js';

/** Names one turn of a session. */
export interface TurnCursor {
  turnId: string;
  /** Counts from 0, and goes up by one for each turn. */
  revision: number;
}

/** A cursor with its session. Every envelope, window and submission is one. */
export interface SessionCursor extends TurnCursor {
  sessionId: string;
}

/** `${sessionId}:${revision}`. Throws for a blank `sessionId`, or a `revision` that is not a safe integer from 0. */
export function makeTurnId(sessionId: string, revision: number): string {
  assertText(sessionId, 'sessionId');
  assertRevision(revision, 'revision');
  return `${sessionId}:${revision}`;
}

export function assertCursor(cursor: Partial<Record<keyof SessionCursor, unknown>>): asserts cursor is SessionCursor {
  assertText(cursor.sessionId, 'sessionId');
  assertText(cursor.turnId, 'turnId');
  assertRevision(cursor.revision, 'revision');
}

export function assertText(value: unknown, field: string): asserts value is string {
  if (typeof value !== 'string' || value.trim() === '') {
    throw new TypeError(`${field} must be a non-blank string, but is ${describeValue(value)}`);
  }
}

export function assertRevision(value: unknown, field: string): asserts value is number {
  if (!Number.isSafeInteger(value) || (value as number) < 0) {
    throw new TypeError(`${field} must be a safe integer from 0, but is ${describeValue(value)}`);
  }
}
