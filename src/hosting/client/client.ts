import { assertFunction, assertKnownOptions, checkCount, MAX_DELAY_MS, mustBe } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { randomId } from '../../base/random-id.js';
import { checkSignal, onAbort, type Signal, untilAborted } from '../../base/signal.js';
import { assertCursor, assertRevision, type SessionCursor } from '../../protocol/cursor.js';
import { type CommandSubmission, createSubmission, readIntent } from '../../protocol/submission.js';
import { digestState } from '../../session/digest.js';
import type { SessionResult } from '../../session/view.js';
import { Line, type OnConnection } from './line.js';
import { Outbox } from './outbox.js';
import type { Abortable, Transport } from './transport.js';
import { asTurn, statusOf } from './views.js';

/** How a `TurnClient` waits. */
export interface TurnClientOptions {
  /** How many times `read`, `submit` and `draft` try again after a lost reply. Default 5; `Infinity` never gives up. */
  retries?: number | undefined;
  /** Milliseconds between reads on a transport that cannot wait. Default 250. A shorter one shortens the back-off too. */
  pollMs?: number | undefined;
  /** Called with `false` and the error when replies start to be lost, and with `true` when one comes again. */
  onConnection?: OnConnection | undefined;
}

/** What `client.watch` takes. An abort ends the watch, which throws the signal's reason. */
export interface WatchOptions extends Abortable {
  /** The first revision to yield. Default: the present one. */
  from?: number | undefined;
}

/** What `nextTurn` gives: the game is over, or else this seat has its `legalCommands`. */
export type NextTurn<Observation = unknown, Command = unknown, LegalCommand = Command> = SessionResult<
  Observation,
  Command,
  LegalCommand
> & { extensions: { session: { over: true } | { over: false; yourTurn: true } } };

/**
 * Plays one seat over a network that may lose, repeat and reorder anything. A command is played at most once, and
 * only on the turn that it was chosen for; views never go back in time.
 */
export class TurnClient<Observation = unknown, Command = unknown, LegalCommand = Command> {
  readonly #seat: string;
  readonly #retries: number;
  readonly #line: Line;
  readonly #outbox: Outbox;
  readonly #salt = randomId();
  readonly #canDraft: boolean;
  #drafts = 0;

  constructor(transport: Transport<Observation, Command, LegalCommand>, options: TurnClientOptions = {}) {
    const given = transport as Partial<typeof transport> | undefined;
    if (typeof given?.participantId !== 'string' || !given.read || !given.submit) {
      throw new TypeError('transport needs participantId, read and submit; use host.seat(...) or httpTransport(...)');
    }
    assertKnownOptions(options, 'TurnClient', ['retries', 'pollMs', 'onConnection']);
    const { retries = 5, pollMs = 250, onConnection } = options;
    if (onConnection !== undefined) assertFunction(onConnection, 'onConnection');
    this.#seat = transport.participantId;
    this.#canDraft = transport.draft !== undefined;
    this.#retries = retries === Infinity ? Infinity : checkCount(retries, 'retries', 0, MAX_DELAY_MS);
    this.#line = new Line(transport, checkCount(pollMs, 'pollMs', 0, MAX_DELAY_MS), onConnection);
    this.#outbox = new Outbox(this.#line, this.#retries);
  }

  /** This seat's view now. */
  async read(options: Abortable = {}): Promise<SessionResult<Observation, Command, LegalCommand>> {
    await this.#line.read(this.#retries, signalOf(options, 'read'));
    return this.#show();
  }

  /**
   * Plays `command`, an intent or an interrupt, on the turn of `view` and no other. An equal command on that turn is
   * the same submission, however late it comes. Once this rejects the command is not sent again; after `unconfirmed` or
   * an abort, an attempt that had left may still be played.
   */
  async submit(
    command: Command,
    view: SessionCursor,
    options: Abortable = {},
  ): Promise<SessionResult<Observation, Command, LegalCommand>> {
    await this.#outbox.submit(this.#submissionFor(command, view), signalOf(options, 'submit'));
    return this.#show();
  }

  /** Stores an order that is played at the deadline of `view`'s turn, unless a later draft or a `submit` replaces it. */
  async draft(
    command: Command,
    view: SessionCursor,
    options: Abortable = {},
  ): Promise<SessionResult<Observation, Command, LegalCommand>> {
    if (!this.#canDraft) throw new TypeError('draft needs a transport with draft(submission), which this one lacks');
    const extensions = { draft: { client: this.#salt, n: ++this.#drafts } };
    await this.#outbox.draft({ ...this.#submissionFor(command, view), extensions }, signalOf(options, 'draft'));
    return this.#show();
  }

  /** Reads afresh, and waits until it is this seat's turn or the game is over. `signal` rejects it with its reason. */
  async nextTurn(options: Abortable = {}): Promise<NextTurn<Observation, Command, LegalCommand>> {
    const signal = signalOf(options, 'nextTurn');
    await this.#line.read(this.#retries, signal);
    for (;;) {
      const view = this.#line.newest!;
      const status = statusOf(view);
      if (status === undefined) {
        throw new TypeError('nextTurn needs extensions.session, which this host does not send; poll with read()');
      }
      const underWay = this.#outbox.underWay(view.revision);
      if (status.over || (status.yourTurn && underWay.length === 0)) {
        return this.#show() as NextTurn<Observation, Command, LegalCommand>;
      }
      if (status.yourTurn) await untilAborted(Promise.allSettled(underWay), signal);
      else await this.#line.change(view, signal);
    }
  }

  /**
   * Yields the present view and then every change, until the game is over. Revisions that it missed come from history,
   * and each revision starts with a `turn` envelope. It retries lost replies without limit.
   */
  watch(options: WatchOptions = {}): AsyncGenerator<SessionResult<Observation, Command, LegalCommand>, void, void> {
    assertKnownOptions(options, 'watch', ['from', 'signal']);
    if (options.from !== undefined) assertRevision(options.from, 'from');
    const end = new AbortController();
    const views = this.#watch(end, options);
    // A generator's own `return` would queue behind the `next` that is waiting.
    const finish = views.return.bind(views);
    views.return = (value) => {
      end.abort();
      return finish(value);
    };
    return views;
  }

  async *#watch(end: AbortController, { from, signal: given }: WatchOptions): ReturnType<typeof this.watch> {
    const { signal } = end;
    const ignoreSignal = onAbort(signalOf({ signal: given }, 'watch'), (reason) => end.abort(reason));
    try {
      let view = await this.#line.read(Infinity, signal);
      /** The first revision that has not been yielded. */
      let next = from ?? view.revision;
      for (;;) {
        while (next < view.revision) {
          const page = await this.#line.history(next, view.revision, signal);
          next = page.length === 0 ? view.revision : page.at(-1)!.revision + 1;
          for (const past of page) yield this.#show(past, signal);
        }
        if (next === view.revision) {
          if (view.kind === 'pending') yield this.#show(asTurn(view), signal);
          next++;
        }
        if (view.revision >= (from ?? 0)) yield this.#show(view, signal);
        if (statusOf(view)?.over) return;
        await this.#line.change(view, signal);
        view = this.#line.newest!;
      }
    } catch (error) {
      if (!signal.aborted || given?.aborted) throw error;
    } finally {
      ignoreSignal();
      end.abort();
    }
  }

  #submissionFor(command: Command, view: SessionCursor): CommandSubmission {
    try {
      assertCursor(view ?? {});
    } catch {
      const advice = 'pass what read(), nextTurn() or watch() gave, as submit(command, view)';
      throw new TypeError(mustBe('view', 'the view that the command was chosen from', view, advice));
    }
    const submission: CommandSubmission = createSubmission(view, this.#seat, this.#salt, command);
    // A copy, so that a retry sends the same bytes whatever the caller does to its object meanwhile.
    submission.command = readIntent(submission).command;
    // Derived rather than remembered, so that a second click has the first one's id however late it comes.
    submission.submissionId = digestState([this.#salt, view.turnId, submission.command]);
    return submission;
  }

  /** A copy that the caller may change. */
  #show(view: SessionResult = this.#line.newest!, signal?: Signal): SessionResult<Observation, Command, LegalCommand> {
    signal?.throwIfAborted();
    return cloneJson(view) as SessionResult<Observation, Command, LegalCommand>;
  }
}

function signalOf(options: Abortable, caller: string): Signal | undefined {
  assertKnownOptions(options, caller, ['signal']);
  checkSignal(options.signal, 'signal');
  return options.signal;
}
