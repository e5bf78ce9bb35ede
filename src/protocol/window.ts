/** The intents of one open turn, as plain JSON. */
import { describeError, describePath, describeValue } from '../base/describe.js';
import { hasOwn, isPlain, isRecord } from '../base/json/value.js';
import { assertCursor, makeTurnId, type SessionCursor } from './cursor.js';
import type { CollectedIntent } from './game.js';
import { sortParticipantIds } from './participants.js';
import { copyIntent } from './submission.js';

/** Who acts in one turn, and what they have submitted. It holds every seat's command, so it stays on the host. */
export interface IntentWindow<Command = unknown> extends SessionCursor {
  /** In lexical order; never empty. */
  participants: readonly string[];
  /** By seat. */
  intents: Readonly<Record<string, CollectedIntent<Command>>>;
}

/** Who has submitted and who has not, each in lexical order. */
export interface TurnProgress {
  submittedParticipants: string[];
  awaitingParticipants: string[];
}

/** Opens a turn for these seats, given in any order. Throws unless there is at least one, all valid and different. */
export function createIntentWindow<Command = unknown>(
  sessionId: string,
  revision: number,
  participantIds: readonly string[],
): IntentWindow<Command> {
  const turnId = makeTurnId(sessionId, revision);
  return { sessionId, turnId, revision, participants: sortParticipants(participantIds, 'participantIds'), intents: {} };
}

export function progressOf(participants: readonly string[], hasSubmitted: (seat: string) => boolean): TurnProgress {
  const submittedParticipants: string[] = [];
  const awaitingParticipants: string[] = [];
  for (const seat of participants) (hasSubmitted(seat) ? submittedParticipants : awaitingParticipants).push(seat);
  return { submittedParticipants, awaitingParticipants };
}

export function windowProgress({ participants, intents }: IntentWindow): TurnProgress {
  return progressOf(participants, (seat) => hasOwn(intents, seat));
}

/** Checks a window that came from storage. Returns its seats in lexical order, with a copy of each one's intent or `null`. */
export function readStoredWindow<Command>(window: IntentWindow<Command>): Map<string, CollectedIntent<Command> | null> {
  if (!isRecord(window)) throw new TypeError(`window must be an object, but is ${describeValue(window)}`);
  assertCursor(window);
  const seats = new Map<string, CollectedIntent<Command> | null>();
  for (const seat of sortParticipants(window.participants, 'window.participants')) seats.set(seat, null);
  if (!isRecord(window.intents) || !isPlain(window.intents)) {
    throw new TypeError(`window.intents must be a plain object, but is ${describeValue(window.intents)}`);
  }
  for (const seat of Object.keys(window.intents)) {
    const intent = window.intents[seat];
    try {
      if (!seats.has(seat)) throw new TypeError('that seat is not among the participants');
      if (intent?.participantId !== seat) throw new TypeError('participantId must be the seat that it is filed under');
      seats.set(seat, copyIntent(intent));
    } catch (cause) {
      throw new TypeError(`${describePath('window.intents', [seat])}: ${describeError(cause)}`, { cause });
    }
  }
  return seats;
}

function sortParticipants(ids: unknown, label: string): string[] {
  const sorted = sortParticipantIds(ids, label);
  if (sorted.length === 0) throw new TypeError(`${label} is empty, but a turn needs one or more participant ids`);
  return sorted;
}
