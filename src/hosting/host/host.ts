/**
 * Every change is: load, compute with the pure session, compare-and-set, and only then reply. A host that loses the
 * compare-and-set starts again from the load, so an acknowledged intent is stored, and no turn is committed twice.
 */
import { describeValue } from '../../base/describe.js';
import { assertFunction, assertKnownOptions, checkCount, MAX_DELAY_MS, mustBe } from '../../base/guards.js';
import { randomId } from '../../base/random-id.js';
import { assertRevision } from '../../protocol/cursor.js';
import type { AnyGame } from '../../protocol/game.js';
import { checkProtocol, type CommandSubmission, snapshotSubmission } from '../../protocol/submission.js';
import { SessionError } from '../../session/error.js';
import { checkSeat, readSession } from '../../session/play.js';
import { createReplay } from '../../session/replay.js';
import type { Replay, Session } from '../../session/session.js';
import type { SessionResult } from '../../session/view.js';
import { memoryStore } from '../stores/memory.js';
import { Changes, moveDeadline } from './changes.js';
import { checkCanExpire, checkedClock, isOverdue, startClock } from './clock.js';
import { isResolutionFailure, reportOnce } from './failures.js';
import { loadTurns, loadViews } from './history.js';
import { checkDeadline, checkTimeout, type HostRecord, hostRecord } from './formats.js';
import { type Change, type Loaded, Repository } from './repository.js';
import { checkHostableId, isHostableId } from './session-id.js';
import { randomSeed, startOrRefuse } from './start.js';
import { timedStore } from './timed-store.js';
import type { HistoryOptions, Host, HostedSeat, HostOptions, NewSession, ReadOptions } from './types.js';
import { Watchers } from './watchers.js';

export const MAX_HISTORY_LIMIT = 100;

/** A host for the games in `registry`. */
export function createHost(options: HostOptions): Host {
  assertKnownOptions(options, 'createHost', ['registry', 'store', 'turnTimeoutMs', 'storeTimeoutMs', 'onError', 'now']);
  const { registry, turnTimeoutMs: defaultTimeoutMs, storeTimeoutMs = 10_000 } = options;
  const { onError = (error, context) => console.error(error, context) } = options;
  if (typeof registry?.get !== 'function') throw new TypeError(mustBe('registry', 'a GameRegistry', registry));
  checkTimeout(defaultTimeoutMs);
  assertFunction(onError, 'onError');
  const now = checkedClock(options.now ?? (() => Date.now()));
  const store = timedStore(
    options.store ?? memoryStore(),
    checkCount(storeTimeoutMs, 'storeTimeoutMs', 1, MAX_DELAY_MS),
  );
  const report = reportOnce(onError);
  const changes = new Changes(now, report);
  const repository = new Repository(store, (loaded) => watchers.announce(loaded));
  const watchers: Watchers = new Watchers(store, repository);

  function gameOf({ game: id, version }: Pick<Session, 'game' | 'version'>): AnyGame {
    const game = registry.get(id, version);
    if (game !== undefined) return game;
    const others = registry.list().flatMap((known) => (known.id === id ? [describeValue(known.version)] : []));
    let message = `game ${describeValue(id)} version ${describeValue(version)} is not registered`;
    if (others.length > 0) message += `; the registry has ${others.join(', ')}`;
    if (typeof id === 'object') message = mustBe('game', 'the id of a registered game', id);
    throw new SessionError('unknown_game', message);
  }

  async function create(request: NewSession): Promise<{ sessionId: string; seats: string[] }> {
    assertKnownOptions(request, 'host.create', ['game', 'version', 'config', 'seed', 'sessionId', 'turnTimeoutMs']);
    const { config, sessionId = randomId(), seed = randomSeed(), turnTimeoutMs = defaultTimeoutMs } = request;
    checkHostableId(sessionId);
    checkTimeout(turnTimeoutMs);
    const game = gameOf(request);
    if (request.turnTimeoutMs !== undefined) checkCanExpire(game, 'turnTimeoutMs');
    const session = startOrRefuse(game, sessionId, config, seed);
    await repository.create(hostRecord(session, startClock(game, session, turnTimeoutMs ?? null, now)));
    return { sessionId, seats: session.seats.slice() };
  }

  /** `arrival` is when the request came, so that waiting behind other seats makes no command late. */
  function expiry(record: HostRecord, arrival: number): ReturnType<Changes['expire']> | undefined {
    return isOverdue(record, arrival) ? changes.expire(gameOf(record.session), record) : undefined;
  }

  /** Most reads change nothing, and need not wait behind the session's commits. */
  function enforceDeadline(loaded: Loaded): Loaded | Promise<Loaded> {
    const arrival = now();
    if (!isOverdue(loaded.record, arrival)) return loaded;
    return repository.update(loaded.record.session.sessionId, {
      prelude: (record) => expiry(record, arrival),
      decide: (reply) => ({ reply }),
    });
  }

  async function read(sessionId: string, seat: string, request: ReadOptions = {}): Promise<SessionResult> {
    assertKnownOptions(request, 'read', ['after', 'waitMs', 'signal']);
    const { after = 0, waitMs = 0, signal } = request;
    checkCount(after, 'after');
    checkCount(waitMs, 'waitMs', 0, MAX_DELAY_MS);
    signal?.throwIfAborted();
    const end = performance.now() + waitMs;
    // A wait asks the store soon enough, so one that starts from what this host last saw needs no load.
    const recent = waitMs > 0 ? repository.recent(sessionId) : undefined;
    let loaded = recent?.version === after ? recent : await repository.load(sessionId);
    checkSeat(loaded.record.session, seat);
    loaded = await enforceDeadline(loaded);
    for (let leftMs = waitMs; loaded.version <= after && leftMs > 0;) {
      const spanMs = Math.min(leftMs, Math.max(0, (loaded.record.deadline ?? Infinity) - now()));
      const next = await watchers.wait(loaded, spanMs, signal);
      leftMs = next.version === loaded.version && spanMs === leftMs ? 0 : end - performance.now();
      loaded = await enforceDeadline(next);
    }
    const { record, version } = loaded;
    return stamped(readSession(gameOf(record.session), record.session, seat), record, version);
  }

  async function submit(sessionId: string, seat: string, sent: CommandSubmission): Promise<SessionResult> {
    const arrival = now();
    checkProtocol(sent);
    const submission = snapshotSubmission(sent);
    if (typeof submission.participantId === 'string' && submission.participantId !== seat) {
      const message = `seat ${describeValue(seat)} cannot submit for ${describeValue(submission.participantId)}`;
      throw new SessionError('forbidden', message);
    }
    return await repository.update(sessionId, {
      seat,
      prelude: (record) => expiry(record, arrival),
      decide({ record, version }) {
        const decision = changes.submit(gameOf(record.session), record, submission, arrival);
        stamped(decision.reply, decision.change?.record ?? record, decision.change ? version + 1 : version);
        return decision;
      },
    });
  }

  async function history(sessionId: string, seat: string, request: HistoryOptions): Promise<SessionResult[]> {
    assertKnownOptions(request, 'history', ['from', 'limit']);
    const { from, limit = MAX_HISTORY_LIMIT } = request;
    checkCount(from, 'from');
    checkCount(limit, 'limit', 1, MAX_HISTORY_LIMIT);
    const loaded = await repository.load(sessionId);
    const { session } = loaded.record;
    checkSeat(session, seat);
    try {
      return await loadViews(store, gameOf(session), loaded, seat, from, Math.min(from + limit - 1, session.revision));
    } catch (error) {
      if (isResolutionFailure(error)) report(loaded.record, error, 'history');
      throw error;
    }
  }

  async function expire(sessionId: string): Promise<boolean> {
    const change = await repository.update(sessionId, {
      decide({ record }) {
        const reply = expiry(record, now());
        return { reply, change: reply };
      },
    });
    if (change?.stoppedBy) throw change.stoppedBy;
    return change !== undefined;
  }

  /** False if the game is over, or another revision is open than the one given. */
  function changeOpenTurn(
    sessionId: string,
    revision: number | undefined,
    change: (game: AnyGame, record: HostRecord) => Change,
  ): Promise<boolean> {
    return repository.update(sessionId, {
      decide({ record }) {
        const { session } = record;
        const isOpen = session.participants.length > 0 && (revision ?? session.revision) === session.revision;
        return isOpen ? { reply: true, change: change(gameOf(session), record) } : { reply: false };
      },
    });
  }

  return {
    create,
    seat: <Observation, Command, LegalCommand>(sessionId: string, participantId: string) =>
      ({
        participantId,
        read: (request) => read(sessionId, participantId, request),
        submit: (submission) => submit(sessionId, participantId, submission),
        history: (request) => history(sessionId, participantId, request),
      }) satisfies HostedSeat as HostedSeat<Observation, Command, LegalCommand>,
    expire,
    async setDeadline(sessionId, at, revision) {
      checkDeadline(at);
      if (revision !== undefined) assertRevision(revision, 'revision');
      return changeOpenTurn(sessionId, revision, (game, record) => {
        checkCanExpire(game, 'a deadline');
        return moveDeadline(record, at);
      });
    },
    async voidTurn(sessionId, revision) {
      assertRevision(revision, 'revision');
      return changeOpenTurn(sessionId, revision, (game, record) => changes.void(game, record));
    },
    async replay<Command, Config>(sessionId: string) {
      const { session } = (await repository.load(sessionId)).record;
      return createReplay(session, await loadTurns(store, session)) as Replay<Command, Config>;
    },
    async remove(sessionId) {
      if (!store.remove) throw new TypeError('host.remove needs a store with remove(id), which this one lacks');
      const existed = isHostableId(sessionId) && (await store.remove(sessionId));
      repository.forget(sessionId);
      return existed;
    },
  };
}

function stamped(result: SessionResult, { deadline }: HostRecord, version: number): SessionResult {
  result.extensions.session.stamp = version;
  if (deadline !== null) result.extensions.session.deadline = deadline;
  return result;
}
