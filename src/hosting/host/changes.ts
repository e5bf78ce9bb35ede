/** What a submission, a deadline or the operator makes of a record. Nothing here touches the store. */
import { IntentCollectionError } from '../../protocol/errors.js';
import type { AnyGame } from '../../protocol/game.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import { voidTurn } from '../../session/advance.js';
import { SessionError } from '../../session/error.js';
import { expireTurn } from '../../session/expire.js';
import { acceptSubmission } from '../../session/play.js';
import { readTimeoutMs } from '../../session/rules.js';
import type { Session, TurnRecord } from '../../session/session.js';
import type { SessionResult } from '../../session/view.js';
import { restartsClock, startClock, timeLeft } from './clock.js';
import { isResolutionFailure, type Report } from './failures.js';
import { toStoredTurn } from './history.js';
import { type HostRecord, hostRecord } from './formats.js';
import type { Change } from './repository.js';

/** What the pure session made of a request. */
interface Step {
  session: Session;
  turn?: TurnRecord;
  failure?: SessionError;
}

export class Changes {
  readonly #now: () => number;
  readonly #report: Report;

  constructor(now: () => number, report: Report) {
    this.#now = now;
    this.#report = report;
  }

  /** There is no change if the submission is a retry. */
  submit(
    game: AnyGame,
    record: HostRecord,
    submission: CommandSubmission,
    arrival: number,
  ): { reply: SessionResult; change: Change | undefined } {
    try {
      return withSoundTimeout(game, (rules) => {
        const step = acceptSubmission(rules, record.session, submission, timeLeft(record, arrival));
        const change = step.session === record.session ? undefined : this.#change(game, record, step, submission);
        return { reply: step.result, change };
      });
    } catch (error) {
      if (isResolutionFailure(error)) this.#report(record, error, submission);
      throw error;
    }
  }

  /** If not even the defaults resolve the turn, the change stops its clock, and comes with the reason. */
  expire(game: AnyGame, record: HostRecord): Change & { stoppedBy?: SessionError } {
    try {
      return withSoundTimeout(game, (rules) => this.#change(game, record, expireTurn(rules, record.session)));
    } catch (error) {
      if (!isResolutionFailure(error)) throw error;
      return { ...moveDeadline(record, null), report: () => this.#report(record, error, 'expiry'), stoppedBy: error };
    }
  }

  void(game: AnyGame, record: HostRecord): Change {
    return this.#change(game, record, voidTurn(record.session));
  }

  #change(game: AnyGame, record: HostRecord, { session, turn, failure }: Step, sent?: CommandSubmission): Change {
    const restarts = turn !== undefined && restartsClock(record.session, session, turn);
    return {
      record: hostRecord(session, restarts ? startClock(game, session, record.turnTimeoutMs, this.#now) : record),
      turn: turn && toStoredTurn(turn, session),
      report: failure && (() => this.#report(record, failure, sent ?? 'expiry')),
    };
  }
}

export function moveDeadline(record: HostRecord, deadline: number | null): Change {
  return { record: hostRecord(record.session, { ...record, deadline }) };
}

/**
 * A state that `timeoutMs` fails on is a turn that failed, and may be one command's fault. Sessions do not ask that
 * rule, so the step is then played again under rules that do, and the session finds the seat as for any failure.
 */
function withSoundTimeout<Result>(game: AnyGame, play: (rules: AnyGame) => Result): Result {
  try {
    return play(game);
  } catch (error) {
    const isRefusal = error instanceof SessionError || error instanceof IntentCollectionError;
    if (isRefusal || game.timeoutMs === undefined) throw error;
  }
  const participants = (state: unknown): readonly string[] => {
    const seats = game.participants(state);
    if (seats.length > 0) readTimeoutMs(game, state);
    return seats;
  };
  return play(Object.create(game, { participants: { value: participants } }) as AnyGame);
}
