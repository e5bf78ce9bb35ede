/**
 * Past states are not stored, but played again, each under the rules of its revision: from the last checkpoint or
 * amendment before them, or else from the start.
 */
import { assertKnownOptions, checkCount } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { pause } from '../../base/signal.js';
import type { AnyGame } from '../../protocol/game.js';
import type { GameRegistry } from '../../protocol/registry.js';
import { checkSeat } from '../../session/admit.js';
import { checkDigest, followRecord } from '../../session/replay.js';
import { createState } from '../../session/rules.js';
import { joinedAt, type Session, versionAt } from '../../session/session.js';
import { pastView, type SessionResult } from '../../session/view.js';
import type { SessionStore } from '../stores/store.js';
import { isResolutionFailure, type Report } from './failures.js';
import type { Loaded, StoredTurn } from './formats.js';
import { gameOf } from './games.js';
import { Queues } from './queues.js';
import type { Repository } from './repository.js';
import { orRefuse, turnsLeadingTo } from './turns.js';
import type { HistoryOptions } from './types.js';

export const MAX_HISTORY_LIMIT = 100;
const MAX_PAGE_BYTES = 256_000;
/** How long turns are played again before other requests get the processor. */
const SLICE_MS = 5;

type Past = Pick<Session, 'revision' | 'state' | 'voided' | 'amendedAt'>;

/** Is shown a revision, whose state it must not change or keep, and returns whether to go on. */
type Visit = (past: Past, game: AnyGame) => boolean;

export class History {
  readonly #store: SessionStore;
  readonly #repository: Repository;
  readonly #registry: GameRegistry;
  readonly #report: Report;
  /** A seat's pages are made one at a time, so that asking for many takes no more of the host than asking for one. */
  readonly #queues: Queues<never>;
  #busyMs = 0;

  constructor(store: SessionStore, repository: Repository, registry: GameRegistry, report: Report, patienceMs: number) {
    this.#store = store;
    this.#repository = repository;
    this.#registry = registry;
    this.#report = report;
    this.#queues = new Queues(patienceMs);
  }

  async page(sessionId: string, seat: string, options: HistoryOptions): Promise<SessionResult[]> {
    assertKnownOptions(options, 'history', ['from', 'limit']);
    const { from, limit = MAX_HISTORY_LIMIT } = options;
    checkCount(from, 'from');
    checkCount(limit, 'limit', 1, MAX_HISTORY_LIMIT);
    const place = await this.#queues.enter(JSON.stringify([sessionId, seat]), seat);
    try {
      const loaded = await this.#repository.load(sessionId);
      const { session } = loaded.record;
      checkSeat(session, seat);
      const first = Math.max(from, joinedAt(session, seat));
      const views: SessionResult[] = [];
      const encoder = new TextEncoder();
      let bytes = 0;
      await this.#play(loaded, first, Math.min(first + limit - 1, session.revision), (past, game) => {
        const view = pastView(game, session, seat, past);
        bytes += encoder.encode(JSON.stringify(view)).length;
        if (bytes <= MAX_PAGE_BYTES || views.length === 0) views.push(view);
        return bytes < MAX_PAGE_BYTES;
      });
      return views;
    } finally {
      this.#queues.leave(place);
    }
  }

  async stateAt(loaded: Loaded, revision: number): Promise<unknown> {
    let state: unknown;
    await this.#play(loaded, revision, revision, (past) => {
      state = cloneJson(past.state);
      return false;
    });
    return state;
  }

  /** Visits the revisions from `first` to `last`, both included. */
  async #play(loaded: Loaded, first: number, last: number, visit: Visit): Promise<void> {
    const { session } = loaded.record;
    if (first > last) return;
    try {
      const isPresent = first === session.revision;
      const turns = isPresent ? [] : await turnsLeadingTo(this.#store, loaded, first, Math.max(last, 1));
      // By `Date`, since a test that fakes timers fakes that too, and would wait for ever on a pause.
      let sliceStart = Date.now();
      for (const past of isPresent ? [session] : this.#follow(session, first, turns)) {
        if (past.revision >= first) {
          const game = this.#rulesAt(session, past.revision);
          if (!orRefuse(() => visit(past, game))) last = past.revision;
        }
        this.#busyMs += Math.max(0, Date.now() - sliceStart);
        if (this.#busyMs >= SLICE_MS) {
          this.#busyMs = 0;
          await pause(0);
        }
        if (past.revision === last) return;
        sliceStart = Date.now();
      }
    } catch (error) {
      if (isResolutionFailure(error)) this.#report(loaded.record, error, 'history');
      throw error;
    }
  }

  /** Each revision that these turns lead to, from the latest that needs no earlier one and is not after `first`. */
  *#follow(session: Session, first: number, turns: readonly StoredTurn[]): Generator<Past> {
    const start = turns.filter((turn) => turn.revision < first && (turn.checkpoint ?? turn.amended)).at(-1);
    let state: unknown;
    if (start === undefined) {
      const game = this.#rulesAt(session, 0);
      state = orRefuse(() => createState(game, session.config, session.seed));
      // The first state is vouched for by the digest of the second, unless an amendment made that.
      const turn = turns[0]!;
      if (turn.amended) orRefuse(() => checkDigest(state, turn.firstDigest));
      else if (first === 0) orRefuse(() => checkDigest(followRecord(game, cloneJson(state), turn), turn.digest));
      yield { revision: 0, state, voided: false };
    }
    for (const turn of turns.slice(start === undefined ? 0 : turns.indexOf(start))) {
      const revision = turn.revision + 1;
      const game = this.#rulesAt(session, revision);
      const checkpoint = turn === start ? turn.checkpoint : undefined;
      orRefuse(() => {
        state = checkpoint === undefined ? followRecord(game, state, turn) : checkpoint.state;
        checkDigest(state, (checkpoint ?? turn).digest);
      });
      yield { revision, state, voided: turn.voided === true, ...(turn.amended && { amendedAt: revision }) };
    }
  }

  #rulesAt(session: Session, revision: number): AnyGame {
    return gameOf(this.#registry, session.game, versionAt(session, revision));
  }
}
