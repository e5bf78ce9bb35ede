/** A submission, and the checks on it that windows and sessions share. Each of those has its own order for them. */
import { describeError, describeValue } from '../base/describe.js';
import { assertText } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { checkJsonObject, copyJson } from '../base/json/copy.js';
import { equalJson } from '../base/json/equal.js';
import { WIRE } from '../base/json/rules.js';
import type { JsonObject } from '../base/json/value.js';
import type { SessionCursor, TurnCursor } from './cursor.js';
import { IntentCollectionError } from './errors.js';
import type { CollectedIntent } from './game.js';
import { headerProblem, PROTOCOL_ID, PROTOCOL_VERSION, type ProtocolHeader } from './version.js';

const MAX_SUBMISSION_ID_LENGTH = 1024;

/** Anything beyond protocol v1, in a submission or an envelope. */
export type ProtocolExtensions = JsonObject;

/** One seat's command for one turn. Sending it again is always safe. */
export interface CommandSubmission<Command = unknown> extends ProtocolHeader, SessionCursor {
  participantId: string;
  /** Chosen by the sender: new for each command, the same for each retry. At most 1,024 characters. */
  submissionId: string;
  command: Command;
  extensions?: ProtocolExtensions;
}

/** Addresses a command to the turn of an envelope or window. Whoever receives it does the checking. */
export function createSubmission<const Command>(
  cursor: SessionCursor,
  participantId: string,
  submissionId: string,
  command: Command,
  extensions?: object,
): CommandSubmission<Command> {
  const submission: CommandSubmission<Command> = {
    protocol: PROTOCOL_ID,
    protocolVersion: PROTOCOL_VERSION,
    sessionId: cursor.sessionId,
    turnId: cursor.turnId,
    revision: cursor.revision,
    participantId,
    submissionId,
    command,
  };
  if (extensions !== undefined) submission.extensions = extensions as JsonObject;
  return submission;
}

export function checkProtocol(submission: unknown): void {
  const problem = headerProblem(submission, 'submission', '; wrap a command with createSubmission');
  if (problem !== undefined) throw new IntentCollectionError('invalid_protocol', problem);
}

export function checkSessionId(sessionId: string, submission: CommandSubmission): void {
  if (submission.sessionId === sessionId) return;
  const message = `submission.sessionId is ${describeValue(submission.sessionId)}, but this is session ${describeValue(sessionId)}`;
  throw new IntentCollectionError('wrong_session', message);
}

export function isForTurn({ turnId, revision }: TurnCursor, submission: CommandSubmission): boolean {
  return submission.revision === revision && submission.turnId === turnId;
}

export function checkTurn(open: TurnCursor, submission: CommandSubmission): void {
  if (isForTurn(open, submission)) return;
  const field = submission.revision === open.revision ? 'turnId' : 'revision';
  const message = `submission.${field} is ${describeValue(submission[field])}, but the open turn has ${describeValue(open[field])}; that turn is over or was never open, so read again`;
  throw new IntentCollectionError('stale_turn', message);
}

export function unknownParticipant(participantId: unknown, place: string): IntentCollectionError {
  const message = `participantId ${describeValue(participantId)} is not a seat in this ${place}`;
  return new IntentCollectionError('unknown_participant', message);
}

export function conflictingIntent({ participantId, submissionId }: CollectedIntent): IntentCollectionError {
  const message = `seat "${participantId}" has already submitted ${describeValue(submissionId)}, and this is not its exact retry; an intent is final, and a new turn needs a new submissionId`;
  return new IntentCollectionError('conflicting_intent', message);
}

/** Marks a snapshot whose intent has been checked and copied, so that this is not done twice. */
const IS_READ = /* @__PURE__ */ Symbol('isRead');

type Snapshot<Command> = CommandSubmission<Command> & { [IS_READ]?: boolean };

/** The intent in a submission, with a copy of the command that its sender does not have. */
export function readIntent<Command>(submission: Snapshot<Command>): CollectedIntent<Command> {
  const { participantId, submissionId, command } = submission;
  if (submission[IS_READ]) return { participantId, submissionId, command };
  try {
    const intent = copyIntent(submission);
    checkExtensions(submission.extensions);
    return intent;
  } catch (error) {
    throw new IntentCollectionError('invalid_submission', describeError(error));
  }
}

/** A copy for a receiver that gets to it later, by when the sender may have reused its objects. */
export function snapshotSubmission(sent: CommandSubmission): CommandSubmission {
  const snapshot: Snapshot<unknown> = createSubmission(
    sent,
    sent.participantId,
    sent.submissionId,
    sent.command,
    sent.extensions,
  );
  try {
    snapshot.command = readIntent(snapshot).command;
    if (snapshot.extensions !== undefined) snapshot.extensions = cloneJson(snapshot.extensions);
    snapshot[IS_READ] = true;
  } catch {
    // It is refused when it is read again, after the refusals that come first.
  }
  return snapshot;
}

/** Checks the id and the command of an intent from outside. The seat is the caller's to check. */
export function copyIntent<Command>(intent: CollectedIntent<Command>): CollectedIntent<Command> {
  const { participantId, submissionId, command } = intent;
  if (typeof submissionId === 'string' && submissionId.length > MAX_SUBMISSION_ID_LENGTH) {
    throw new TypeError(`submissionId has ${submissionId.length} characters; the limit is ${MAX_SUBMISSION_ID_LENGTH}`);
  }
  assertText(submissionId, 'submissionId');
  return { participantId, submissionId, command: copyJson(command, 'command', WIRE) };
}

/** A copy to hand out: a game may change its commands, and the kept one must still match a retry. */
export function cloneIntent<Command>(intent: CollectedIntent<Command>): CollectedIntent<Command> {
  const { participantId, submissionId, command, timeLeftMs } = intent;
  const clone: CollectedIntent<Command> = { participantId, submissionId, command: cloneJson(command) };
  if (timeLeftMs !== undefined) clone.timeLeftMs = timeLeftMs;
  return clone;
}

export function isSameIntent(a: CollectedIntent, b: CollectedIntent): boolean {
  return a.submissionId === b.submissionId && equalJson(a.command, b.command);
}

export function checkExtensions(extensions: unknown): void {
  if (extensions !== undefined) checkJsonObject(extensions, 'extensions', WIRE);
}
