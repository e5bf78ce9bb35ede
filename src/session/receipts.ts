/** Receipts are kept in order of seat, so those of the open turn are its batch as it stands. */
import { makeTurnId, type SessionCursor } from '../protocol/cursor.js';
import type { CollectedIntent } from '../protocol/game.js';
import { changeSession, type Receipt, type Session } from './session.js';

export function cursorOf({ sessionId }: Session, revision: number): SessionCursor {
  return { sessionId, turnId: makeTurnId(sessionId, revision), revision };
}

export function receiptOf({ receipts }: Session, seat: string): Receipt | undefined {
  const receipt = receipts[positionOf(receipts, seat, seatOf)];
  return receipt?.participantId === seat ? receipt : undefined;
}

/** The first revision of the open turn. Interrupts and drops move the revision on, but leave the turn open. */
export function turnStart({ openedAt, revision }: Session): number {
  return openedAt ?? revision;
}

/** The seat's intent in the open turn, if it has one. */
export function openIntentOf(session: Session, seat: string): Receipt | undefined {
  const receipt = receiptOf(session, seat);
  return isOpen(session, receipt) ? receipt : undefined;
}

export function isOpen(session: Session, receipt: Receipt | undefined): boolean {
  return receipt !== undefined && receipt.revision >= turnStart(session);
}

export function withReceipt<Command>(
  receipts: readonly Receipt<Command>[],
  receipt: Receipt<Command>,
): Receipt<Command>[] {
  const position = positionOf(receipts, receipt.participantId, seatOf);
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
  return intents.map(seatOf);
}

export function acts({ participants }: Session, seat: string): boolean {
  return participants[placeOf(participants, seat)] === seat;
}

export function placeOf(seats: readonly string[], seat: string): number {
  return positionOf(seats, seat, itself);
}

const itself = (seat: string): string => seat;
const seatOf = (intent: CollectedIntent): string => intent.participantId;

/** Where the seat's item is, or would go, in a list that is in order of seat. */
function positionOf<Item>(items: readonly Item[], seat: string, seatAt: (item: Item) => string): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (seatAt(items[middle]!) < seat) low = middle + 1;
    else high = middle;
  }
  return low;
}
