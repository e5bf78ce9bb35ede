/**
 * A bad command costs only its sender. When a whole batch fails, an intent is at fault if it also fails alone, among
 * stand-ins for the other seats. Nobody is at fault unless the stand-ins resolve by themselves.
 */
import { cloneJson } from '../base/json/clone.js';
import { describeValue } from '../base/describe.js';
import type { AnyGame, CollectedIntent } from '../protocol/game.js';
import { resolveBatch } from './advance.js';
import { SessionError } from './error.js';
import { openIntentOf, openIntents, seatsOf } from './receipts.js';
import { readDefaultCommand, readLegalCommands } from './rules.js';
import type { Session } from './session.js';

/** The seats at fault among the open turn's intents. None if `newest` is one: refusing it is then the whole cure. */
export function seatsAtFault(game: AnyGame, session: Session, newest?: CollectedIntent): string[] {
  const resolves = (batch: readonly CollectedIntent[]): boolean => {
    try {
      resolveBatch(game, session, batch);
      return true;
    } catch {
      return false;
    }
  };
  const standIns = standInsFor(game, session);
  if (standIns === undefined || !resolves(standIns)) return [];
  const failsAlone = (intent: CollectedIntent): boolean =>
    !resolves(standIns.map((standIn) => (standIn.participantId === intent.participantId ? intent : standIn)));
  if (newest !== undefined && failsAlone(newest)) return [];
  return seatsOf(openIntents(session).filter((intent) => intent !== newest && failsAlone(intent)));
}

/** What is played for a seat in place of its own choice. */
export function standInFor(game: AnyGame, session: Session, copy: unknown, seat: string): CollectedIntent {
  const command = game.defaultCommand ? readDefaultCommand(game, copy, seat) : readLegalCommands(game, copy, seat)[0];
  return { participantId: seat, submissionId: `default:${session.revision}`, command };
}

/** `undefined` if the rules cannot give them. */
function standInsFor(game: AnyGame, session: Session): CollectedIntent[] | undefined {
  const copy = cloneJson(session.state);
  try {
    return session.participants.map((seat) => {
      const standIn = standInFor(game, session, copy, seat);
      // The seat's real time, since a flag that fell could end the game before the bad command was reached.
      const timeLeftMs = openIntentOf(session, seat)?.timeLeftMs;
      return timeLeftMs === undefined ? standIn : { ...standIn, timeLeftMs };
    });
  } catch {
    return undefined;
  }
}

// The message goes to a player, and even a path in the state can give a secret away, so the detail is in the cause.
export function resolutionFailed({ revision }: Session, cause: unknown, dropped?: readonly string[]): SessionError {
  const outcome = dropped
    ? `the intents of ${dropped.map(describeValue).join(', ')} were dropped`
    : 'nothing was committed';
  return new SessionError('resolution_failed', `the game failed to resolve turn ${revision}, so ${outcome}`, { cause });
}
