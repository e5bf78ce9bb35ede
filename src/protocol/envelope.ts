/** What a host sends to a seat. Only a `turn` envelope advances a renderer or an agent. */
import { describeValue } from '../base/describe.js';
import type { JsonObject } from '../base/json/value.js';
import { makeTurnId, type SessionCursor } from './cursor.js';
import { checkExtensions, type ProtocolExtensions } from './submission.js';
import { PROTOCOL_ID, PROTOCOL_VERSION, type ProtocolHeader } from './version.js';
import { type IntentWindow, type TurnProgress, windowProgress } from './window.js';

interface Envelope<Observation> extends ProtocolHeader, SessionCursor {
  /** What this seat sees of the last resolved state. */
  turn: Observation;
  /** Anything beyond protocol v1. */
  extensions?: ProtocolExtensions;
}

/** A resolved state, and the cursor of the turn that is open on it. */
export interface TurnEnvelope<Observation = unknown> extends Envelope<Observation> {
  kind: 'turn';
}

/** The open turn still awaits someone. It says who has submitted, never what. */
export interface PendingEnvelope<Observation = unknown> extends Envelope<Observation>, TurnProgress {
  kind: 'pending';
  /** The seat whose submission this acknowledges. */
  acceptedParticipantId?: string;
}

/** A host's answer to a read or a submission. Tell the two apart by `kind`. */
export type TurnResult<Observation = unknown> = TurnEnvelope<Observation> | PendingEnvelope<Observation>;

/** Wraps a seat's observation of a resolved state. `extensions` must be a plain JSON object. */
export function turnEnvelope<Observation>(
  sessionId: string,
  revision: number,
  turn: Observation,
  extensions?: object,
): TurnEnvelope<Observation> {
  const cursor = { sessionId, turnId: makeTurnId(sessionId, revision), revision };
  return withExtensions(envelope('turn', cursor, turn), extensions);
}

/** Says who `window` still awaits, beside the last resolved observation. Throws if nobody is awaited. */
export function pendingEnvelope<Observation>(
  window: IntentWindow,
  turn: Observation,
  acceptedParticipantId?: string,
  extensions?: object,
): PendingEnvelope<Observation> {
  const progress = windowProgress(window);
  assertPending(progress, acceptedParticipantId);
  return withExtensions(progressEnvelope(window, turn, progress, acceptedParticipantId), extensions);
}

export function envelope<Kind extends TurnResult['kind'], Observation>(
  kind: Kind,
  { sessionId, turnId, revision }: SessionCursor,
  turn: Observation,
): Envelope<Observation> & { kind: Kind } {
  assertObservation(turn);
  return { protocol: PROTOCOL_ID, protocolVersion: PROTOCOL_VERSION, kind, sessionId, turnId, revision, turn };
}

export function progressEnvelope<Observation>(
  cursor: SessionCursor,
  turn: Observation,
  progress: TurnProgress,
  acceptedParticipantId: string | undefined,
): PendingEnvelope<Observation> {
  const pending = envelope('pending', cursor, turn) as PendingEnvelope<Observation>;
  pending.submittedParticipants = progress.submittedParticipants;
  pending.awaitingParticipants = progress.awaitingParticipants;
  if (acceptedParticipantId !== undefined) pending.acceptedParticipantId = acceptedParticipantId;
  return pending;
}

export function assertObservation(turn: unknown): void {
  if (turn === undefined) throw new TypeError('turn is missing; use null for an empty observation');
}

export function assertPending({ submittedParticipants, awaitingParticipants }: TurnProgress, accepted: unknown): void {
  if (awaitingParticipants.length === 0) {
    throw new TypeError(
      'awaitingParticipants is empty, so the turn is not pending; resolve it and send a turn envelope',
    );
  }
  if (accepted !== undefined && !submittedParticipants.includes(accepted as string)) {
    throw new TypeError(`acceptedParticipantId ${describeValue(accepted)} is not among submittedParticipants`);
  }
}

function withExtensions<Result extends Envelope<unknown>>(result: Result, extensions: object | undefined): Result {
  checkExtensions(extensions);
  if (extensions !== undefined) result.extensions = extensions as JsonObject;
  return result;
}
