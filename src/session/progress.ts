/**
 * Who has submitted and who is awaited. Among many seats, working that out for each submission would take most of its
 * time, so the lists are kept beside the session, and each intent moves its seat from one to the other.
 */
import type { TurnProgress } from '../protocol/window.js';
import { placeOf, turnStart } from './receipts.js';
import type { Session } from './session.js';

const MANY_SEATS = 32;

/** The progress of the sessions that have these very receipts. */
interface Tally extends TurnProgress {
  receipts: Session['receipts'];
  readonly idsLength: number;
}

/** By a session's list of participants, which lasts for a turn. */
const tallies = /* @__PURE__ */ new WeakMap<readonly string[], Tally>();

/** New lists, which are the caller's. */
export function sessionProgress(session: Session): TurnProgress {
  const { participants, receipts } = session;
  if (participants.length < MANY_SEATS) return countProgress(session);
  let tally = tallyOf(session);
  if (tally === undefined) {
    tally = { ...countProgress(session), receipts, idsLength: lengthOfIds(participants) };
    tallies.set(participants, tally);
  }
  return {
    submittedParticipants: tally.submittedParticipants.slice(),
    awaitingParticipants: tally.awaitingParticipants.slice(),
  };
}

/** The progress of `after`, which is `before` with an intent of the awaited `seat`. */
export function progressAfter(before: Session, seat: string, after: Session): TurnProgress {
  const tally = tallyOf(before);
  if (tally !== undefined) {
    const { submittedParticipants: submitted, awaitingParticipants: awaiting } = tally;
    submitted.splice(placeOf(submitted, seat), 0, seat);
    awaiting.splice(placeOf(awaiting, seat), 1);
    tally.receipts = after.receipts;
  }
  return sessionProgress(after);
}

export function awaitedSeats(session: Session): string[] {
  return sessionProgress(session).awaitingParticipants;
}

/** As a JSON list. */
export function lengthOfIds(participants: readonly string[]): number {
  const known = participants.length < MANY_SEATS ? undefined : tallies.get(participants);
  return known?.idsLength ?? participants.reduce((length, seat) => length + seat.length + 3, 0);
}

function tallyOf(session: Session): Tally | undefined {
  const tally = tallies.get(session.participants);
  return tally?.receipts === session.receipts ? tally : undefined;
}

/** Receipts and participants are both in order of seat. */
function countProgress(session: Session): TurnProgress {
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
