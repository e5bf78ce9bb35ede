/** Receipts are kept in order of seat, so those of the open revision are its batch as it stands. */
import { makeTurnId, type SessionCursor } from '../protocol/cursor.js';
import { progressOf, type TurnProgress } from '../protocol/window.js';
import type { Receipt, Session } from './session.js';

export function cursorOf({ sessionId }: Session, revision: number): SessionCursor {
  return { sessionId, turnId: makeTurnId(sessionId, revision), revision };
}

export function receiptOf({ receipts }: Session, seat: string): Receipt | undefined {
  const receipt = receipts[positionOf(receipts, seat)];
  return receipt?.participantId === seat ? receipt : undefined;
}

/** The seat's intent in the open turn, if it has one. */
export function openIntentOf(session: Session, seat: string): Receipt | undefined {
  const receipt = receiptOf(session, seat);
  return receipt?.revision === session.revision ? receipt : undefined;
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

export function openIntents<Command>({ receipts, revision }: Session<unknown, Command>): Receipt<Command>[] {
  return receipts.filter((receipt) => receipt.revision === revision);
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
