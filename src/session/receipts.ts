/** Receipts are kept in order of seat, so those of the open turn are its batch as it stands. */
import { makeTurnId, type SessionCursor } from '../protocol/cursor.js';
import type { CollectedIntent } from '../protocol/game.js';
import { progressOf, type TurnProgress } from '../protocol/window.js';
import { changeSession, type Receipt, type Session } from './session.js';

export function cursorOf({ sessionId }: Session, revision: number): SessionCursor {
  return { sessionId, turnId: makeTurnId(sessionId, revision), revision };
}

export function receiptOf({ receipts }: Session, seat: string): Receipt | undefined {
  const receipt = receipts[positionOf(receipts, seat)];
  return receipt?.participantId === seat ? receipt : undefined;
}

/** The first revision of the open turn. Interrupts and drops move the revision on, but leave the turn open. */
export function turnStart({ openedAt, revision }: Session): number {
  return openedAt ?? revision;
}

/** The seat's intent in the open turn, if it has one. */
export function openIntentOf(session: Session, seat: string): Receipt | undefined {
  const receipt = receiptOf(session, seat);
  return receipt !== undefined && receipt.revision >= turnStart(session) ? receipt : undefined;
}

export function withReceipt<Command>(
  receipts: readonly Receipt<Command>[],
  receipt: Receipt<Command>,
): Receipt<Command>[] {
  const position = positionOf(receipts, receipt.participantId);
  const next = receipts.slice();
  const isTaken = position < next.length && next[position]!.participantId !== receipt.participantId;
  if (isTaken) next.splice(position, 0, receipt);
  else next[position] = receipt;
  return next;
}

export function openIntents<Command>(session: Session<unknown, Command>): Receipt<Command>[] {
  const start = turnStart(session);
  return session.receipts.filter((receipt) => receipt.revision >= start);
}

export function openInterrupts(session: Session): Receipt[] {
  const start = turnStart(session);
  return session.interrupts?.filter((receipt) => receipt.revision >= start) ?? [];
}

/** Takes back these seats' intents with their receipts, so that their retries are stale. */
export function withoutIntents(session: Session, seats: readonly string[]): Session {
  const dropped = new Set(seats);
  return changeSession(session, {
    receipts: session.receipts.filter(({ participantId }) => !dropped.has(participantId)),
  });
}

export function seatsOf(intents: readonly CollectedIntent[]): string[] {
  return intents.map((intent) => intent.participantId);
}

export function sessionProgress(session: Session): TurnProgress {
  const intents = openIntents(session);
  let next = 0;
  return progressOf(session.participants, (seat) => {
    if (next === intents.length || intents[next]!.participantId !== seat) return false;
    next++;
    return true;
  });
}

export function awaitedSeats(session: Session): string[] {
  return sessionProgress(session).awaitingParticipants;
}

/** Where the seat's receipt is, or would go. */
function positionOf(receipts: readonly Receipt[], seat: string): number {
  let low = 0;
  for (let high = receipts.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (receipts[middle]!.participantId < seat) low = middle + 1;
    else high = middle;
  }
  return low;
}
