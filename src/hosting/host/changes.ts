/** What a submission, a deadline or the operator makes of a record. Nothing here touches the store. */
import { cloneJson } from '../../base/json/clone.js';
import type { AnyGame } from '../../protocol/game.js';
import type { GameRegistry } from '../../protocol/registry.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import { voidTurn } from '../../session/advance.js';
import { amend } from '../../session/amend.js';
import { acceptDraft } from '../../session/draft.js';
import type { SessionError } from '../../session/error.js';
import { expireTurn } from '../../session/expire.js';
import { acceptSubmission } from '../../session/play.js';
import { readTimeoutMs } from '../../session/rules.js';
import type { Session } from '../../session/session.js';
import type { Advance } from '../../session/step.js';
import type { SessionResult } from '../../session/view.js';
import { checkCanExpire, type Clocks } from './clock.js';
import { isResolutionFailure, type Report } from './failures.js';
import { type HostRecord, hostRecord, toStoredTurn } from './formats.js';
import { gameOf } from './games.js';
import type { Change } from './repository.js';

/** What the pure session made of a request. Without a `turn`, the revision is the same. */
type Step = Pick<Advance, 'session'> & Partial<Advance>;

/** There is no change if the submission was a retry. */
export interface Answer {
  reply: SessionResult;
  change: Change | undefined;
}

export class Changes {
  readonly #registry: GameRegistry;
  readonly #clocks: Clocks;
  readonly #report: Report;

  constructor(registry: GameRegistry, clocks: Clocks, report: Report) {
    this.#registry = registry;
    this.#clocks = clocks;
    this.#report = report;
  }

  start(game: AnyGame, session: Session, turnTimeoutMs: number | null): HostRecord {
    return hostRecord(session, this.#clocks.start(game, session, turnTimeoutMs, askTimeout(game, session)));
  }

  submit(record: HostRecord, submission: CommandSubmission, arrival: number): Answer {
    const game = this.#gameOf(record);
    try {
      const step = acceptSubmission(game, record.session, submission, this.#clocks.timeLeft(record, arrival));
      const change = step.session === record.session ? undefined : this.#change(game, record, step, submission);
      return { reply: step.result, change };
    } catch (error) {
      if (isResolutionFailure(error)) this.#report(record, error, submission);
      throw error;
    }
  }

  draft(record: HostRecord, submission: CommandSubmission): Answer {
    const { session, result } = acceptDraft(this.#gameOf(record), record.session, submission);
    return { reply: result, change: session === record.session ? undefined : { record: hostRecord(session, record) } };
  }

  /** If not even the defaults resolve the turn, the change stops its clock, and comes with the reason. */
  expire(record: HostRecord): Change & { stoppedBy?: SessionError } {
    const game = this.#gameOf(record);
    try {
      return this.#change(game, record, expireTurn(game, record.session), 'expiry');
    } catch (error) {
      if (!isResolutionFailure(error)) throw error;
      const report = (): void => this.#report(record, error, 'expiry');
      return { record: hostRecord(record.session, this.#clocks.set(record, null)), report, stoppedBy: error };
    }
  }

  setDeadline(record: HostRecord, deadline: number | null): Change {
    checkCanExpire(this.#gameOf(record), 'a deadline');
    return { record: hostRecord(record.session, this.#clocks.set(record, deadline)) };
  }

  void(record: HostRecord): Change {
    const game = this.#gameOf(record);
    const step = { ...voidTurn(record.session), timeoutMs: askTimeout(game, record.session) };
    return this.#change(game, record, step, 'void');
  }

  amend(game: AnyGame, record: HostRecord, state: unknown, rewindTo: number | undefined): Change {
    return this.#change(game, record, amend(game, record.session, state, rewindTo), 'amendment');
  }

  #change(game: AnyGame, record: HostRecord, step: Step, request: CommandSubmission | string): Change {
    const { session, turn, timeoutMs, failure } = step;
    return {
      record: hostRecord(session, turn ? this.#clocks.after(game, record, session, turn, timeoutMs) : record),
      turn: turn && toStoredTurn(turn, session),
      report: failure && (() => this.#report(record, failure, request)),
    };
  }

  #gameOf({ session }: HostRecord): AnyGame {
    return gameOf(this.#registry, session.game, session.version);
  }
}

/** For a turn that no step opened. */
function askTimeout(game: AnyGame, { participants, state }: Session): number | undefined {
  return game.timeoutMs && participants.length > 0 ? readTimeoutMs(game, cloneJson(state)) : undefined;
}
