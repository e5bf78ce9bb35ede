/** Fetches a session's turns from the store, by revision. */
import { SessionError } from '../../session/error.js';
import type { Session, TurnRecord } from '../../session/session.js';
import type { SessionStore } from '../stores/store.js';
import { CHECKPOINT_EVERY, type Loaded, parseTurns, revisionOf, type StoredTurn } from './formats.js';

/** So few turns are quicker to fetch than to search past. */
const NEAR = 16;

/** Every record up to the session's open turn. Others may have been committed since the session was loaded. */
export async function loadTurns(store: SessionStore, session: Session): Promise<TurnRecord[]> {
  const turns = parseTurns(session, await store.turns(session.sessionId), 0, session.revision);
  for (const turn of turns) delete turn.checkpoint;
  return turns;
}

/** The records before revision `last`, from one whose checkpoint is no later than `first`, or else from the start. */
export async function turnsLeadingTo(
  store: SessionStore,
  loaded: Loaded,
  first: number,
  last: number,
): Promise<StoredTurn[]> {
  const { session } = loaded.record;
  const all = store.turnsAfter ? undefined : await store.turns(session.sessionId);
  const turnsFrom = async (from: number): Promise<StoredTurn[]> => {
    const texts = all?.slice(from) ?? (await fetchTurns(store, loaded, from, last));
    return orRefuse(() => parseTurns(session, texts, from, last));
  };
  const from = Math.max(0, first - (first % CHECKPOINT_EVERY) - 1);
  const turns = await turnsFrom(from);
  // Stored turns may lack checkpoints.
  return from === 0 || turns[0]!.checkpoint !== undefined ? turns : turnsFrom(0);
}

/**
 * The texts of the revisions from `from` and before `to`. A store finds a turn by its version, so that is searched for.
 * Turns mostly take alike many commits, and a guess by proportion lands near; every other guess halves, in case not.
 */
async function fetchTurns(
  store: SessionStore,
  { version, record }: Loaded,
  from: number,
  to: number,
): Promise<string[]> {
  const { sessionId, revision } = record.session;
  // Each is a version, and the revision that was open at it.
  let low = { version: 0, revision: 0 };
  let high = { version, revision };
  for (let guess = 0; from - low.revision > NEAR && high.version - low.version > 1; guess++) {
    const share = guess % 2 === 0 ? (from - NEAR / 2 - low.revision) / (high.revision - low.revision) : 0.5;
    const at = low.version + Math.max(1, Math.floor(share * (high.version - low.version)));
    const [text] = await store.turnsAfter!(sessionId, at, 1);
    const found = { version: at, revision: text === undefined ? revision : orRefuse(() => revisionOf(text)) };
    if (found.revision <= from) low = found;
    else high = found;
  }
  return (await store.turnsAfter!(sessionId, low.version, to - low.revision)).slice(from - low.revision);
}

/** A refusal, since asking again cannot help. What went wrong may tell of a secret, so it is in the cause. */
export function orRefuse<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const message = 'these turns cannot be played again: a record is damaged, or the rules no longer give its digest';
    throw new SessionError('resolution_failed', message, { cause });
  }
}
