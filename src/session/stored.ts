/** Checks on sessions and replays that come back from storage. */
import { describeError, describeValue } from '../base/describe.js';
import { assertArray, assertText } from '../base/guards.js';
import { isRecord } from '../base/json/value.js';
import { assertRevision } from '../protocol/cursor.js';
import type { AnyGame } from '../protocol/game.js';
import { firstOutOfOrder, sortParticipantIds } from '../protocol/participants.js';
import { copyIntent } from '../protocol/submission.js';
import { checkSeed } from './rules.js';
import { type Session, SESSION_FORMAT } from './session.js';

export function checkFormat(stored: unknown, label: string, known: number): void {
  if (!isRecord(stored)) throw new TypeError(`${label} must be an object, but is ${describeValue(stored)}`);
  const { format } = stored;
  if (format === known) return;
  if (stored instanceof Promise) throw new TypeError(`${label} is a promise; await it first`);
  throw new TypeError(
    typeof format === 'number' && format > known
      ? `${label} has format ${format}, which is newer than the ${known} that this release reads; upgrade quiesce`
      : `${label}.format must be ${known}, but is ${describeValue(format)}`,
  );
}

export function checkSameGame(game: AnyGame, stored: { game: string; version: string }, label: string): void {
  if (stored.game === game.id && stored.version === game.version) return;
  const name = (id: string, version: string): string => `${describeValue(id)} version ${describeValue(version)}`;
  throw new TypeError(
    `${label} belongs to ${name(stored.game, stored.version)}, not to ${name(game.id, game.version)}`,
  );
}

/** What every call checks: its cost does not depend on the size of the session. */
export function checkSessionOutline(session: Session): void {
  checkFormat(session, 'session', SESSION_FORMAT);
  assertText(session.sessionId, 'session.sessionId');
  assertRevision(session.revision, 'session.revision');
  if (session.state === undefined) throw new TypeError('session.state is missing');
  assertArray(session.seats, 'session.seats');
  assertArray(session.participants, 'session.participants');
  assertArray(session.receipts, 'session.receipts');
}

/** Everything that can be checked without the game, for a session that was just parsed. */
export function checkWholeSession(session: Session): void {
  checkSessionOutline(session);
  assertText(session.game, 'session.game');
  assertText(session.version, 'session.version');
  checkSeed(session.seed);
  if (typeof session.voided !== 'boolean') throw new TypeError('session.voided must be a boolean');
  const seats = new Set(sortParticipantIds(session.seats, 'session.seats'));
  const checkSeatList = (ids: readonly string[], label: string): void => {
    const wrong = ids.findIndex((id) => !seats.has(id));
    if (wrong !== -1) throw new TypeError(`${label}[${wrong}] is not of a seat in session.seats`);
    if (firstOutOfOrder(ids) !== undefined) throw new TypeError(`${label} is not in order of seat`);
  };
  checkSeatList(session.participants, 'session.participants');
  checkSeatList(
    session.receipts.map((receipt) => receipt?.participantId),
    'session.receipts',
  );
  checkReceipts(session);
}

function checkReceipts({ receipts, revision, participants }: Session): void {
  const awaited = new Set(participants);
  for (const [index, receipt] of receipts.entries()) {
    try {
      copyIntent(receipt);
      assertRevision(receipt.revision, 'revision');
      if (receipt.revision < revision) continue;
      if (receipt.revision > revision || !awaited.delete(receipt.participantId) || awaited.size === 0) {
        throw new TypeError('revision does not fit the open turn');
      }
    } catch (cause) {
      throw new TypeError(`session.receipts[${index}].${describeError(cause)}`, { cause });
    }
  }
}
