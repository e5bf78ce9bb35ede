/** Checks on sessions and replays that come back from storage. */
import { describeError, describeValue, quoteJson } from '../base/describe.js';
import { assertArray, assertRecord, assertText, checkCount, isCount, isDuration, mustBe } from '../base/guards.js';
import { equalJson } from '../base/json/equal.js';
import { assertRevision } from '../protocol/cursor.js';
import type { AnyGame, CollectedIntent } from '../protocol/game.js';
import { firstOutOfOrder, sortParticipantIds } from '../protocol/participants.js';
import { copyIntent } from '../protocol/submission.js';
import { acts, openIntentOf, turnStart } from './receipts.js';
import { checkSeed } from './rules.js';
import { AMENDMENTS_FORMAT, type Receipt, type Session } from './session.js';

/** Every format from 1 to `known` passes. */
export function checkFormat(stored: unknown, label: string, known: number): void {
  assertRecord(stored, label);
  const { format } = stored as { format?: unknown };
  if (isCount(format, 1) && format <= known) return;
  if (stored instanceof Promise) throw new TypeError(`${label} is a promise; await it first`);
  if (format === undefined && label in (stored as object)) {
    throw new TypeError(`${label} is a whole outcome; pass its .${label}`);
  }
  throw new TypeError(
    typeof format === 'number' && format > known
      ? `${label} has format ${format}, which is newer than the ${known} that this release reads; upgrade quiesce`
      : mustBe(`${label}.format`, `an integer from 1 to ${known}`, format),
  );
}

export function checkSameGame(
  game: AnyGame,
  stored: { game: string; version: string },
  label: string,
  advice: string = '',
): void {
  if (stored.game === game.id && stored.version === game.version) return;
  const name = (id: string, version: string): string => `${describeValue(id)} version ${describeValue(version)}`;
  throw new TypeError(
    `${label} belongs to ${name(stored.game, stored.version)}, not to ${name(game.id, game.version)}${stored.game === game.id ? advice : ''}`,
  );
}

/** For what may be of another version. */
export function checkSameId(game: AnyGame, stored: { game: string; version: string }, label: string): void {
  if (stored.game !== game.id) checkSameGame(game, stored, label);
}

export function checkSession(game: AnyGame, session: Session): void {
  checkSessionOutline(session);
  checkSameGame(game, session, 'session', '; play it under its own version, or move it with amendSession');
}

/** A session lists who acts beside its state, and would let the wrong seat play if only one of them were changed. */
export function checkNotReplaced(game: AnyGame, { participants }: Session, copy: unknown): void {
  const acting = game.participants(copy);
  if (equalJson(acting, participants) || equalJson([...acting].sort(), participants)) return;
  throw new TypeError(
    `session.participants is ${quoteJson(participants)}, but participants(state) gives ${quoteJson(acting)}; the state or the rules were replaced by hand, so use amendSession`,
  );
}

/** What every call checks: its cost does not depend on the size of the session. */
export function checkSessionOutline(session: Session): void {
  checkFormat(session, 'session', AMENDMENTS_FORMAT);
  assertText(session.sessionId, 'session.sessionId');
  assertRevision(session.revision, 'session.revision');
  if (session.state === undefined) throw new TypeError('session.state is missing');
  assertArray(session.seats, 'session.seats');
  assertArray(session.participants, 'session.participants');
  assertArray(session.receipts, 'session.receipts');
  if (session.interrupts !== undefined) assertArray(session.interrupts, 'session.interrupts');
  if (session.drafts !== undefined) assertArray(session.drafts, 'session.drafts');
  if (session.eras !== undefined) assertArray(session.eras, 'session.eras');
  if (session.openedAt !== undefined && !(isCount(session.openedAt) && session.openedAt < session.revision)) {
    throw new TypeError(mustBe('session.openedAt', 'an earlier revision', session.openedAt));
  }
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
  const awaited = new Set(session.participants);
  checkReceipts(
    session.receipts,
    'session.receipts',
    ({ participantId, revision }) =>
      revision < turnStart(session) ||
      (revision <= session.revision && awaited.delete(participantId) && awaited.size > 0),
  );
  checkReceipts(
    session.interrupts ?? [],
    'session.interrupts',
    ({ participantId, revision }) => seats.has(participantId) && revision < session.revision,
  );
  const { drafts = [], eras = [] } = session;
  checkSeatList(
    drafts.map((draft) => draft?.participantId),
    'session.drafts',
  );
  checkReceipts(drafts, 'session.drafts', ({ participantId: seat, calls }) => {
    assertArray(calls, 'calls');
    return acts(session, seat) && openIntentOf(session, seat) === undefined;
  });
  for (const [index, era] of eras.entries()) {
    assertText(era?.version, `session.eras[${index}].version`);
    checkCount(era.until, `session.eras[${index}].until`, 0, session.revision - 1);
    checkCount(era.seats, `session.eras[${index}].seats`, 1, seats.size);
  }
}

function checkReceipts<Entry extends Receipt>(
  receipts: readonly Entry[],
  label: string,
  fits: (receipt: Entry) => boolean,
): void {
  for (const [index, receipt] of receipts.entries()) {
    try {
      readStoredIntent(receipt);
      assertRevision(receipt.revision, 'revision');
      if (!fits(receipt)) throw new TypeError('revision does not fit the open turn');
    } catch (cause) {
      throw new TypeError(`${label}[${index}].${describeError(cause)}`, { cause });
    }
  }
}

/** A checked copy. Unlike a submission, it may have `timeLeftMs`. */
export function readStoredIntent(stored: CollectedIntent): CollectedIntent {
  assertRecord(stored, 'an intent');
  const intent = copyIntent(stored);
  const { timeLeftMs } = stored;
  if (timeLeftMs === undefined) return intent;
  if (!isDuration(timeLeftMs)) throw new TypeError(mustBe('timeLeftMs', 'a finite number from 0', timeLeftMs));
  return { ...intent, timeLeftMs };
}
