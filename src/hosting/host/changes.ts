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
import type { Outcome } from '../../session/step.js';
import type { SessionResult } from '../../session/view.js';
import { checkCanExpire, type Clocks } from './clock.js';
import { isResolutionFailure, type Report } from './failures.js';
import { type HostRecord, hostRecord, toStoredTurn } from './formats.js';
import { gameOf } from './games.js';
import type { Change } from './repository.js';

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
    return hostRecord(session, this.#clocks.start(game, session, turnTimeoutMs, askTimeout(game, session)), undefined);
  }

  submit(record: HostRecord, submission: CommandSubmission, arrival: number): Change<SessionResult> {
    const game = this.#gameOf(record);
    try {
      const outcome = acceptSubmission(game, record.session, submission, this.#clocks.timeLeft(record, arrival));
      return this.#change(game, record, outcome, submission, outcome.result!);
    } catch (error) {
      if (isResolutionFailure(error)) this.#report(record, error, submission);
      throw error;
    }
  }

  /** One commit for all of these drafts. The reply has the refusal of each that was refused. */
  drafts(record: HostRecord, submissions: readonly CommandSubmission[]): Change<Map<CommandSubmission, unknown>> {
    const game = this.#gameOf(record);
    const refusals = new Map<CommandSubmission, unknown>();
    const drafters = new Set<string>();
    let { session } = record;
    for (const submission of submissions) {
      try {
        const next = acceptDraft(game, session, submission);
        if (next !== session) drafters.add(submission.participantId);
        session = next;
      } catch (error) {
        refusals.set(submission, error);
      }
    }
    if (drafters.size === 0) return { reply: refusals };
    const { all = 0, bySeat = [] } = record.drafted ?? {};
    const counts = session.seats.map((seat, place) => (bySeat[place] ?? 0) + Number(drafters.has(seat)));
    return { reply: refusals, record: hostRecord(session, record, { all: all + 1, bySeat: counts }) };
  }

  /** If not even the defaults resolve the turn, the change stops its clock, and its reply is the reason. */
  expire(record: HostRecord): Change<true | SessionError> {
    const game = this.#gameOf(record);
    try {
      return this.#change(game, record, expireTurn(game, record.session), 'expiry', true);
    } catch (error) {
      if (!isResolutionFailure(error)) throw error;
      const report = (): void => this.#report(record, error, 'expiry');
      return { reply: error, record: this.#withDeadline(record, null), report };
    }
  }

  setDeadline(record: HostRecord, deadline: number | null): Change<true> {
    checkCanExpire(this.#gameOf(record), 'a deadline');
    return { reply: true, record: this.#withDeadline(record, deadline) };
  }

  void(record: HostRecord): Change<true> {
    const game = this.#gameOf(record);
    const outcome = { ...voidTurn(record.session), timeoutMs: askTimeout(game, record.session) };
    return this.#change(game, record, outcome, 'void', true);
  }

  amend(game: AnyGame, record: HostRecord, state: unknown, rewindTo: number | undefined): Change<number> {
    const outcome = amend(game, record.session, state, rewindTo);
    return this.#change(game, record, outcome, 'amendment', outcome.session.revision);
  }

  #change<Reply>(
    game: AnyGame,
    record: HostRecord,
    { session, turn, timeoutMs, failure }: Outcome,
    request: CommandSubmission | string,
    reply: Reply,
  ): Change<Reply> {
    if (session === record.session) return { reply };
    return {
      reply,
      record: hostRecord(
        session,
        turn ? this.#clocks.after(game, record, session, turn, timeoutMs) : record,
        record.drafted,
      ),
      turn: turn && toStoredTurn(turn, session),
      report: failure && (() => this.#report(record, failure, request)),
    };
  }

  #withDeadline(record: HostRecord, deadline: number | null): HostRecord {
    return hostRecord(record.session, this.#clocks.set(record, deadline), record.drafted);
  }

  #gameOf({ session }: HostRecord): AnyGame {
    return gameOf(this.#registry, session.game, session.version);
  }
}

/** For a turn that no step opened. */
function askTimeout(game: AnyGame, { participants, state }: Session): number | undefined {
  return game.timeoutMs && participants.length > 0 ? readTimeoutMs(game, cloneJson(state)) : undefined;
}
