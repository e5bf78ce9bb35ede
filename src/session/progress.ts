import type { TurnProgress } from '../protocol/window.js';
import { turnStart } from './receipts.js';
import type { Session } from './session.js';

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
