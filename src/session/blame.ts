/**
 * A bad command costs only its sender. When a whole batch fails, an intent is at fault if it also fails alone, among
 * stand-ins for the other seats. Nobody is at fault unless the stand-ins resolve by themselves.
 */
import { cloneJson } from '../base/json/clone.js';
import { describeValue } from '../base/describe.js';
import type { AnyGame, CollectedIntent } from '../protocol/game.js';
import { resolveSoundly } from './advance.js';
import { SessionError } from './error.js';
import { openIntentOf, openIntents, seatsOf } from './receipts.js';
import { readDefaultCommand, readLegalCommands } from './rules.js';
import type { Session } from './session.js';

/** So few intents are tried one by one. */
const FEW = 16;

/**
 * The seats at fault among the open turn's intents. None if `newest` is one: refusing it is then the whole cure. With
 * `newest`, the turn stays open and can be searched again, so a crowd is halved and the halves that resolve are spared.
 */
export function seatsAtFault(game: AnyGame, session: Session, newest?: CollectedIntent): string[] {
  let standIns: CollectedIntent[];
  try {
    standIns = standInsFor(game, session);
    resolveSoundly(game, session, standIns);
  } catch {
    return [];
  }
  const fail = (group: readonly CollectedIntent[]): boolean => {
    const bySeat = new Map(group.map((intent) => [intent.participantId, intent]));
    const batch = standIns.map((standIn) => bySeat.get(standIn.participantId) ?? standIn);
    try {
      resolveSoundly(game, session, batch);
      return false;
    } catch {
      return true;
    }
  };
  const atFault = (group: readonly CollectedIntent[]): string[] => seatsOf(group.filter((intent) => fail([intent])));
  if (newest === undefined) return atFault(openIntents(session));
  if (fail([newest])) return [];

  const earlier = openIntents(session).filter((intent) => intent !== newest);
  const suspects = new Set(narrow(earlier, fail));
  const found = atFault([...suspects]);
  // One command may cover for another in its half.
  return found.length > 0 ? found : atFault(earlier.filter((intent) => !suspects.has(intent)));
}

function narrow(group: CollectedIntent[], fail: (group: CollectedIntent[]) => boolean): CollectedIntent[] {
  if (group.length <= FEW) return group;
  const middle = group.length >> 1;
  return [group.slice(0, middle), group.slice(middle)].filter(fail).flatMap((half) => narrow(half, fail));
}

/** What is played for a seat in place of its own choice. */
export function standInFor(game: AnyGame, session: Session, copy: unknown, seat: string): CollectedIntent {
  const command = game.defaultCommand ? readDefaultCommand(game, copy, seat) : readLegalCommands(game, copy, seat)[0];
  return { participantId: seat, submissionId: `default:${session.revision}`, command };
}

function standInsFor(game: AnyGame, session: Session): CollectedIntent[] {
  const copy = cloneJson(session.state);
  return session.participants.map((seat) => {
    const standIn = standInFor(game, session, copy, seat);
    // The seat's real time, since a flag that fell could end the game before the bad command was reached.
    const timeLeftMs = openIntentOf(session, seat)?.timeLeftMs;
    return timeLeftMs === undefined ? standIn : { ...standIn, timeLeftMs };
  });
}

// The message goes to a player, and even a path in the state can give a secret away, so the detail is in the cause.
export function resolutionFailed({ revision }: Session, cause: unknown, dropped?: readonly string[]): SessionError {
  const outcome = dropped
    ? `the intents of ${dropped.map(describeValue).join(', ')} were dropped`
    : 'nothing was committed';
  return new SessionError('resolution_failed', `the game failed to resolve turn ${revision}, so ${outcome}`, { cause });
}
