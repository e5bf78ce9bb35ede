/**
 * Every change is: load, compute with the pure session, compare-and-set, and only then reply. A host that loses the
 * compare-and-set starts again from the load, so an acknowledged intent is stored, and no turn is committed twice.
 */
import { describeValue } from '../../base/describe.js';
import { randomId } from '../../base/random-id.js';
import { assertRevision } from '../../protocol/cursor.js';
import type { AnyGame } from '../../protocol/game.js';
import { checkProtocol, type CommandSubmission, snapshotSubmission } from '../../protocol/submission.js';
import { expireTurn, voidTurn } from '../../session/advance.js';
import { SessionError } from '../../session/error.js';
import { readSession, submitToSession } from '../../session/play.js';
import { createReplay } from '../../session/replay.js';
import type { Advance, Replay, Session } from '../../session/session.js';
import { startSession } from '../../session/start.js';
import type { SessionResult } from '../../session/view.js';
import { memoryStore } from '../stores/memory.js';
import { checkedClock, checkTimeout, type HostRecord, isOverdue, openTurn, parseTurns, withSession } from './record.js';
import { type Change, Records } from './records.js';
import { checkHostableId } from './session-id.js';
import type { Host, HostedSeat, HostOptions, NewSession } from './types.js';

/** A host for the games in `registry`. */
export function createHost(options: HostOptions): Host {
  const { registry, store = memoryStore(), turnTimeoutMs: defaultTimeoutMs } = options;
  if (typeof registry?.get !== 'function') {
    throw new TypeError(`registry must be a GameRegistry, but is ${describeValue(registry)}`);
  }
  checkTimeout(defaultTimeoutMs);
  const now = checkedClock(options.now ?? (() => Date.now()));
  const records = new Records(store);

  function gameOf({ game: id, version }: Pick<Session, 'game' | 'version'>): AnyGame {
    const game = registry.get(id, version);
    if (game !== undefined) return game;
    const others = registry.list().flatMap((known) => (known.id === id ? [describeValue(known.version)] : []));
    let message = `game ${describeValue(id)} version ${describeValue(version)} is not registered`;
    if (others.length > 0) message += `; the registry has ${others.join(', ')}`;
    if (typeof id === 'object') message = `game must be the id of a registered game, but is ${describeValue(id)}`;
    throw new SessionError('unknown_game', message);
  }

  async function create(request: NewSession): Promise<{ sessionId: string; seats: string[] }> {
    const { config, sessionId = randomId(), seed = randomSeed(), turnTimeoutMs = defaultTimeoutMs } = request;
    checkHostableId(sessionId);
    checkTimeout(turnTimeoutMs);
    const game = gameOf(request);
    const session = startSession(game, { sessionId, config, seed });
    await records.create(openTurn(game, session, turnTimeoutMs ?? null, now));
    return { sessionId, seats: session.seats.slice() };
  }

  function advance(record: HostRecord, { session, turn }: Advance): Required<Change> {
    return { record: openTurn(gameOf(session), session, record.turnTimeoutMs, now), turn };
  }

  function expiry(record: HostRecord): Required<Change> {
    return advance(record, expireTurn(gameOf(record.session), record.session));
  }

  /**
   * What `read` and `submit` do first. `arrival` is when the request came, so that waiting behind other seats makes no
   * command late. A turn that cannot expire stays open, where a real command may yet resolve it.
   */
  function lenientExpiry(record: HostRecord, arrival: number): Change | undefined {
    try {
      return isOverdue(record, arrival) ? expiry(record) : undefined;
    } catch (error) {
      if (error instanceof SessionError && error.code === 'resolution_failed') return undefined;
      throw error;
    }
  }

  async function read(sessionId: string, participantId: string): Promise<SessionResult> {
    const view = (record: HostRecord): SessionResult =>
      withDeadline(readSession(gameOf(record.session), record.session, participantId), record);
    // Most reads change nothing, and need not wait behind the session's commits.
    const { record } = await records.load(sessionId);
    const arrival = now();
    if (!isOverdue(record, arrival)) return view(record);
    return records.update(
      sessionId,
      (current) => ({ reply: view(current) }),
      (current) => lenientExpiry(current, arrival),
    );
  }

  async function submit(sessionId: string, participantId: string, sent: CommandSubmission): Promise<SessionResult> {
    const arrival = now();
    checkProtocol(sent);
    const submission = snapshotSubmission(sent);
    if (typeof submission.participantId === 'string' && submission.participantId !== participantId) {
      const message = `seat ${describeValue(participantId)} cannot submit for ${describeValue(submission.participantId)}`;
      throw new SessionError('forbidden', message);
    }
    const accept = (record: HostRecord): { reply: SessionResult; change?: Change } => {
      const { session, result, turn } = submitToSession(gameOf(record.session), record.session, submission);
      if (session === record.session) return { reply: withDeadline(result, record) };
      const change = turn === undefined ? { record: withSession(record, session) } : advance(record, { session, turn });
      return { reply: withDeadline(result, change.record), change };
    };
    return records.update(sessionId, accept, (record) => lenientExpiry(record, arrival));
  }

  return {
    create,
    seat: <Observation, Command, LegalCommand>(sessionId: string, participantId: string) =>
      ({
        participantId,
        read: () => read(sessionId, participantId),
        submit: (submission) => submit(sessionId, participantId, submission),
      }) satisfies HostedSeat as HostedSeat<Observation, Command, LegalCommand>,
    expire: (sessionId) =>
      records.update(sessionId, (record) =>
        isOverdue(record, now()) ? { reply: true, change: expiry(record) } : { reply: false },
      ),
    async voidTurn(sessionId, revision) {
      assertRevision(revision, 'revision');
      return records.update(sessionId, (record) => {
        const isOpen = record.session.revision === revision && record.session.participants.length > 0;
        return isOpen ? { reply: true, change: advance(record, voidTurn(record.session)) } : { reply: false };
      });
    },
    async replay<Command, Config>(sessionId: string) {
      const { session } = (await records.load(sessionId)).record;
      return createReplay(session, parseTurns(session, await store.turns(sessionId))) as Replay<Command, Config>;
    },
  };
}

function withDeadline(result: SessionResult, { deadline }: HostRecord): SessionResult {
  if (deadline !== null) result.extensions.session.deadline = deadline;
  return result;
}

function randomSeed(): number {
  return Number(crypto.getRandomValues(new BigUint64Array(1))[0]! >> 11n);
}
