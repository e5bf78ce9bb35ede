export { type AmendOutcome, amendSession } from './amend.js';
export { diffReplay, type DiffReplayOptions, type ReplayDifference } from './diff-replay.js';
export { SessionError, type SessionErrorCode } from './error.js';
export { readSession, type SubmitOutcome, submitToSession } from './play.js';
export { createReplay } from './replay.js';
export type { Replay, Session, TurnRecord } from './session.js';
export { type SessionOptions, startSession } from './start.js';
export { type ReplayVerdict, verifyReplay, type VerifyReplayOptions } from './verify-replay.js';
export type { SeatReceipt, SessionResult, SessionStatus } from './view.js';
