/**
 * Every change is: load, compute with the pure session, compare-and-set, and only then reply. A host that loses the
 * compare-and-set starts again from the load, so an acknowledged intent is stored, and no turn is committed twice.
 */
import { assertFunction, assertKnownOptions, checkCount, MAX_DELAY_MS, mustBe } from '../../base/guards.js';
import { randomId } from '../../base/random-id.js';
import { assertRevision } from '../../protocol/cursor.js';
import type { SessionError } from '../../session/error.js';
import { createReplay } from '../../session/replay.js';
import type { Replay } from '../../session/session.js';
import { memoryStore } from '../stores/memory.js';
import { amendHosted } from './amend.js';
import { Changes } from './changes.js';
import { checkCanExpire, checkedClock, Clocks } from './clock.js';
import { Drafts } from './drafts.js';
import { loadAndExpire } from './expiry.js';
import { reportOnce } from './failures.js';
import { checkDeadline, checkTimeout, type HostRecord } from './formats.js';
import { gameOf, randomSeed, startOrRefuse } from './games.js';
import { History } from './history.js';
import { Pulse } from './pulse.js';
import { type Change, Repository } from './repository.js';
import { createRunner } from './run/runner.js';
import { createSeat } from './seat.js';
import { checkHostableId, isHostableId, unknownSession } from './session-id.js';
import { withOutages } from './summaries.js';
import { timedStore } from './timed-store.js';
import { loadTurns } from './turns.js';
import type { AmendOptions, Host, HostedSeat, HostOptions, NewSession } from './types.js';
import { Views } from './views.js';
import { Watchers } from './watchers.js';

/** How much longer than a call to the store a step of a request can take, as by waiting out the grace. */
const SLACK_MS = 1000;

/** A host for the games in `registry`. */
export function createHost(options: HostOptions): Host {
  checkOptions(options);
  const { registry, turnTimeoutMs: defaultTimeoutMs, storeTimeoutMs = 10_000 } = options;
  const { sole = options.store === undefined, onError = (error, context) => console.error(error, context) } = options;
  // Memory ends with its process, so no turn in it meets an outage.
  const { chargesOutages = options.store === undefined } = options;
  const now = checkedClock(options.now ?? (() => Date.now()));
  const store = timedStore(options.store ?? memoryStore(), storeTimeoutMs);
  const patienceMs = storeTimeoutMs + SLACK_MS;

  const report = reportOnce(onError);
  const pulse = new Pulse(store, now, chargesOutages);
  const clocks = new Clocks(now, pulse);
  const changes = new Changes(registry, clocks, report);
  const repository = new Repository(store, pulse, patienceMs, (loaded, isCommit) => {
    watchers.announce(loaded);
    if (isCommit) runner.wake();
  });
  const watchers: Watchers = new Watchers(store, repository, sole);
  const history = new History(store, repository, registry, report, patienceMs);
  const views = new Views(registry, clocks);
  const drafts = new Drafts({ repository, pulse, clocks, changes }, sole, patienceMs);
  const parts = { registry, repository, watchers, pulse, clocks, changes, history, views, drafts };
  const runner = createRunner({
    store,
    registry,
    now,
    enforceDeadline,
    pulse,
    withOutages: (summaries) => withOutages(pulse, (sessionId) => repository.load(sessionId), summaries),
  });

  async function create(request: NewSession): Promise<{ sessionId: string; seats: string[] }> {
    assertKnownOptions(request, 'host.create', ['game', 'version', 'config', 'seed', 'sessionId', 'turnTimeoutMs']);
    const { config, sessionId = randomId(), seed = randomSeed(), turnTimeoutMs = defaultTimeoutMs } = request;
    checkHostableId(sessionId);
    checkTimeout(turnTimeoutMs);
    const game = gameOf(registry, request.game, request.version);
    if (request.turnTimeoutMs !== undefined) checkCanExpire(game, 'turnTimeoutMs');
    const session = startOrRefuse(game, sessionId, config, seed);
    await repository.create(changes.start(game, session, turnTimeoutMs ?? null));
    return { sessionId, seats: session.seats.slice() };
  }

  async function enforceDeadline(sessionId: string): Promise<number | null> {
    return clocks.deadlineOf((await loadAndExpire(parts, sessionId)).record);
  }

  async function expire(sessionId: string): Promise<boolean> {
    const reply = await repository.update<boolean | SessionError>(sessionId, {
      decide: ({ record }) => (clocks.mayExpire(record, now()) ? changes.expire(record) : { reply: false }),
    });
    if (typeof reply !== 'boolean') throw reply;
    return reply;
  }

  /** False if the game is over, or another revision is open than the one given. */
  function changeOpenTurn(
    sessionId: string,
    revision: number | undefined,
    change: (record: HostRecord) => Change<boolean>,
  ): Promise<boolean> {
    return repository.update(sessionId, {
      decide({ record }) {
        const { session } = record;
        const isOpen = session.participants.length > 0 && (revision ?? session.revision) === session.revision;
        return isOpen ? change(record) : { reply: false };
      },
    });
  }

  return {
    create,
    seat: <Observation, Command, LegalCommand>(sessionId: string, participantId: string) =>
      createSeat(parts, sessionId, participantId) as HostedSeat<Observation, Command, LegalCommand>,
    expire,
    async setDeadline(sessionId, at, revision) {
      checkDeadline(at);
      if (revision !== undefined) assertRevision(revision, 'revision');
      return changeOpenTurn(sessionId, revision, (record) => changes.setDeadline(record, at));
    },
    async voidTurn(sessionId, revision) {
      assertRevision(revision, 'revision');
      return changeOpenTurn(sessionId, revision, (record) => changes.void(record));
    },
    amend: (sessionId, request) => amendHosted(parts, sessionId, request as AmendOptions),
    async replay<Command, Config>(sessionId: string) {
      const { session } = (await repository.load(sessionId)).record;
      return createReplay(session, await loadTurns(store, session)) as Replay<Command, Config>;
    },
    async remove(sessionId) {
      if (!store.remove) throw new TypeError('host.remove needs a store with remove(id), which this one lacks');
      const existed = isHostableId(sessionId) && (await store.remove(sessionId));
      repository.cache.set(sessionId, undefined);
      watchers.fail(sessionId, unknownSession(sessionId));
      return existed;
    },
    list: runner.list,
    run: runner.run,
    sweep: runner.sweep,
  };
}

function checkOptions(options: HostOptions): void {
  const known = ['registry', 'store', 'sole', 'chargesOutages', 'turnTimeoutMs', 'storeTimeoutMs', 'onError', 'now'];
  assertKnownOptions(options, 'createHost', known);
  const { registry, turnTimeoutMs, storeTimeoutMs, onError } = options;
  if (typeof registry?.get !== 'function') throw new TypeError(mustBe('registry', 'a GameRegistry', registry));
  for (const name of ['sole', 'chargesOutages'] as const) {
    if (typeof (options[name] ?? false) !== 'boolean') throw new TypeError(mustBe(name, 'a boolean', options[name]));
  }
  checkTimeout(turnTimeoutMs);
  if (storeTimeoutMs !== undefined) checkCount(storeTimeoutMs, 'storeTimeoutMs', 1, MAX_DELAY_MS);
  if (onError !== undefined) assertFunction(onError, 'onError');
}
