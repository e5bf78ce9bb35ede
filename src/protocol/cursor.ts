import { assertText, isCount, mustBe } from '../base/guards.js';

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

export function assertRevision(value: unknown, field: string): asserts value is number {
  if (!isCount(value)) throw new TypeError(mustBe(field, 'a safe integer from 0', value));
}
