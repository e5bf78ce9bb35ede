/** Receipts and drafts are kept in order of seat, so the receipts of the open turn are its batch as it stands. */
import { makeTurnId, type SessionCursor } from '../protocol/cursor.js';
import type { CollectedIntent } from '../protocol/game.js';
import type { TurnProgress } from '../protocol/window.js';
import { changeSession, type Draft, INTERRUPTS_FORMAT, PLAIN_FORMAT, type Receipt, type Session } from './session.js';

export function cursorOf({ sessionId }: Session, revision: number): SessionCursor {
  return { sessionId, turnId: makeTurnId(sessionId, revision), revision };
}

export function receiptOf({ receipts }: Session, seat: string): Receipt | undefined {
  return entryOf(receipts, seat);
}

export function draftOf({ drafts }: Session, seat: string): Draft | undefined {
  return drafts && entryOf(drafts, seat);
}

function entryOf<Entry extends Receipt>(entries: readonly Entry[], seat: string): Entry | undefined {
  const entry = entries[positionOf(entries, seat, seatOf)];
  return entry?.participantId === seat ? entry : undefined;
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

/** The session with this intent in, which ends its seat's draft. */
export function withIntent(session: Session, receipt: Receipt): Session {
  return changeSession(session, {
    format: receipt.timeLeftMs === undefined ? PLAIN_FORMAT : INTERRUPTS_FORMAT,
    receipts: withEntry(session.receipts, receipt),
    drafts: session.drafts?.filter((draft) => draft.participantId !== receipt.participantId) ?? [],
  });
}

/** A copy of the list, with `entry` in place of its seat's earlier one. */
export function withEntry<Entry extends Receipt>(entries: readonly Entry[], entry: Entry): Entry[] {
  const position = positionOf(entries, entry.participantId, seatOf);
  const next = entries.slice();
  const isTaken = position < next.length && next[position]!.participantId !== entry.participantId;
  if (isTaken) next.splice(position, 0, entry);
  else next[position] = entry;
  return next;
}

export function openIntents<Command>(session: Session<unknown, Command>): Receipt<Command>[] {
  const start = turnStart(session);
  return session.receipts.filter((receipt) => receipt.revision >= start);
}

/** Who has submitted and who is awaited, in one pass: receipts and participants are both in order of seat. */
export function sessionProgress(session: Session): TurnProgress {
  const start = turnStart(session);
  const submitted: string[] = [];
  for (const { participantId, revision } of session.receipts) if (revision >= start) submitted.push(participantId);
  const awaiting: string[] = [];
  let next = 0;
  for (const seat of session.participants) {
    if (submitted[next] === seat) next++;
    else awaiting.push(seat);
  }
  return { submittedParticipants: submitted, awaitingParticipants: awaiting };
}

export function awaitedSeats(session: Session): string[] {
  return sessionProgress(session).awaitingParticipants;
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
  return participants[positionOf(participants, seat, itself)] === seat;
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
