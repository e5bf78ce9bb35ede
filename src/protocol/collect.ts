/** Collecting as a pure function, for a host that stores the window between requests. */
import { hasOwn, setOwn } from '../base/json/value.js';
import type { SessionCursor } from './cursor.js';
import type { CollectedIntent } from './game.js';
import {
  checkProtocol,
  checkSessionId,
  checkTurn,
  cloneIntent,
  type CommandSubmission,
  conflictingIntent,
  isSameIntent,
  readIntent,
  unknownParticipant,
} from './submission.js';
import { type IntentWindow, progressOf, type TurnProgress } from './window.js';

/** The window to keep, with who is still awaited or else the whole batch in lexical order of seat. */
export type IntentCollectionResult<Command = unknown> =
  | ({ status: 'pending'; window: IntentWindow<Command> } & TurnProgress)
  | { status: 'ready'; window: IntentWindow<Command>; intents: CollectedIntent<Command>[] };

/** Throws the `IntentCollectionError` that `collectIntent` would, and collects nothing. */
export function validateIntentSubmission(window: IntentWindow, submission: CommandSubmission): void {
  admit(window, seatsOf(window), submission);
}

/**
 * Adds a submission to a copy of the window, or throws an `IntentCollectionError`. An exact retry returns the very
 * window it was given: resolve the turn only when the status is `ready` and the window is a new one.
 */
export function collectIntent<Command>(
  window: IntentWindow<Command>,
  submission: CommandSubmission<Command>,
): IntentCollectionResult<Command> {
  const intent = admit(window, seatsOf(window), submission);
  const isIn = (seat: string): boolean => seat === intent?.participantId || hasOwn(window.intents, seat);
  const { submittedParticipants, awaitingParticipants } = progressOf(window.participants, isIn);
  const next = intent === undefined ? window : withIntent(window, intent, submittedParticipants);
  if (awaitingParticipants.length > 0) {
    return { status: 'pending', window: next, submittedParticipants, awaitingParticipants };
  }
  return { status: 'ready', window: next, intents: next.participants.map((seat) => cloneIntent(next.intents[seat]!)) };
}

/** A turn's seats: `get` gives a seat's intent, `null` while it is awaited, and `undefined` for a stranger. */
interface Seats<Command> {
  get(participantId: string): CollectedIntent<Command> | null | undefined;
}

/** A window's refusals, in order. Returns the intent to keep, or `undefined` for an exact retry. */
export function admit<Command>(
  cursor: SessionCursor,
  seats: Seats<Command>,
  submission: CommandSubmission<Command>,
): CollectedIntent<Command> | undefined {
  checkProtocol(submission);
  checkSessionId(cursor.sessionId, submission);
  checkTurn(cursor, submission);
  const earlier = seats.get(submission.participantId);
  if (earlier === undefined) throw unknownParticipant(submission.participantId, 'turn');
  const intent = readIntent(submission);
  if (earlier === null) return intent;
  if (isSameIntent(earlier, intent)) return undefined;
  throw conflictingIntent(earlier);
}

function seatsOf<Command>({ participants, intents }: IntentWindow<Command>): Seats<Command> {
  return { get: (seat) => (!participants.includes(seat) ? undefined : hasOwn(intents, seat) ? intents[seat] : null) };
}

function withIntent<Command>(
  window: IntentWindow<Command>,
  intent: CollectedIntent<Command>,
  submitted: readonly string[],
): IntentWindow<Command> {
  const { sessionId, turnId, revision, participants, intents } = window;
  // In order of seat, so that the window's JSON does not tell, or depend on, who was first.
  const next: Record<string, CollectedIntent<Command>> = {};
  for (const seat of submitted) setOwn(next, seat, seat === intent.participantId ? intent : intents[seat]!);
  return { sessionId, turnId, revision, participants, intents: next };
}
