import { describeError } from '../../base/describe.js';
import { checkCount, MAX_DELAY_MS } from '../../base/guards.js';
import { canonicalJson } from '../../base/json/canonical.js';
import { cloneJson } from '../../base/json/clone.js';
import { randomId } from '../../base/random-id.js';
import { assertCursor, type SessionCursor } from '../../protocol/cursor.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import { type CommandSubmission, createSubmission, readIntent } from '../../protocol/submission.js';
import type { SessionResult } from '../../session/view.js';
import { Outbox } from './outbox.js';
import { isRefusal } from './refusal.js';
import { type Signal, sleep, untilAborted } from '../../base/signal.js';
import type { Transport } from './transport.js';

const DEFAULT_POLL_MS = 250;
const MAX_BACK_OFF_MS = 5000;

/** How a `TurnClient` waits. */
export interface TurnClientOptions {
  /** How many times a request goes again after a lost reply. Default 5; `Infinity` never gives up. */
  retries?: number | undefined;
  /** Milliseconds between the reads of `nextTurn`. Default 250. A shorter one shortens the back-off too. */
  pollMs?: number | undefined;
}

/** What `nextTurn` gives: the game is over, or else this seat has its `legalCommands`. */
export type NextTurn<Observation = unknown, LegalCommand = unknown> = SessionResult<Observation, LegalCommand> & {
  extensions: { session: { over: true } | { over: false; legalCommands: LegalCommand[] } };
};

/** The turn last handed to the caller, and the submissions made for it, by canonical command. */
interface ShownTurn<Command> extends SessionCursor {
  submissions: Map<string, CommandSubmission<Command>>;
}

/**
 * Plays one seat over a network that may lose, repeat and reorder anything. A command is played at most once, and
 * only on the turn that the caller saw; views never go back in time.
 */
export class TurnClient<Observation = unknown, Command = unknown, LegalCommand = Command> {
  readonly #transport: Transport<Observation, Command, LegalCommand>;
  readonly #retries: number;
  readonly #pollMs: number;
  readonly #outbox = new Outbox<Command>((submission) => this.#request(() => this.#transport.submit(submission)));
  readonly #idPrefix = randomId().slice(-17);
  #idsMade = 0;
  #newest: SessionResult<Observation, LegalCommand> | undefined;
  #shown: ShownTurn<Command> | undefined;

  constructor(transport: Transport<Observation, Command, LegalCommand>, options: TurnClientOptions = {}) {
    const given = transport as Partial<typeof transport> | undefined;
    if (typeof given?.participantId !== 'string' || !given.read || !given.submit) {
      throw new TypeError('transport needs participantId, read and submit; use host.seat(...) or httpTransport(...)');
    }
    this.#transport = transport;
    this.#retries =
      options.retries === Infinity ? Infinity : checkCount(options.retries ?? 5, 'retries', 0, MAX_DELAY_MS);
    this.#pollMs = checkCount(options.pollMs ?? DEFAULT_POLL_MS, 'pollMs', 0, MAX_DELAY_MS);
  }

  /** This seat's view now. The next `submit` is for its turn. */
  async read(): Promise<SessionResult<Observation, LegalCommand>> {
    await this.#refresh(undefined);
    return this.#show();
  }

  /**
   * Plays `command` on the turn last returned by any method. An equal command on that turn is the same submission,
   * so a second click before the reply plays once. If it rejects after lost replies, the command is kept and goes
   * again before the next request.
   */
  async submit(command: Command, view?: SessionCursor): Promise<SessionResult<Observation, LegalCommand>> {
    await this.#outbox.deliver(this.#submissionFor(command, view));
    return this.#show();
  }

  /** Reads afresh, and polls until it is this seat's turn or the game is over. `signal` rejects it with its reason. */
  async nextTurn(options: { signal?: Signal | undefined } = {}): Promise<NextTurn<Observation, LegalCommand>> {
    const { signal } = options;
    for (;;) {
      await untilAborted(this.#refresh(signal), signal);
      const { revision, extensions } = this.#newest!;
      if (extensions?.session === undefined) {
        throw new TypeError('nextTurn needs extensions.session, which this host does not send; poll with read()');
      }
      const { over, yourTurn } = extensions.session;
      if (over || (yourTurn && !this.#outbox.has(revision))) return this.#show() as NextTurn<Observation, LegalCommand>;
      await sleep(this.#pollMs, signal);
    }
  }

  #submissionFor(command: Command, view?: SessionCursor): CommandSubmission<Command> {
    const turn = this.#shown;
    if (turn === undefined) throw new Error('submit needs a turn to play on; await read() or nextTurn() first');
    const id = `${this.#idPrefix}-${++this.#idsMade}`;
    const fresh = createSubmission(view ?? turn, this.#transport.participantId, id, command);
    // A copy, so that a retry sends the same bytes whatever the caller does to its object meanwhile.
    fresh.command = readIntent(fresh).command;
    const key = canonicalJson(fresh.command);
    if (!turn.submissions.has(key)) turn.submissions.set(key, fresh);
    return turn.submissions.get(key)!;
  }

  #refresh(signal: Signal | undefined): Promise<void> {
    const flush = (): Promise<void> => this.#outbox.flush();
    return this.#request(() => this.#transport.read(), signal, flush);
  }

  /** Sends until the host answers or the retries run out. A failure of `before`, which retries for itself, is final. */
  async #request(
    send: () => Promise<SessionResult<Observation, LegalCommand>>,
    signal?: Signal,
    before?: () => Promise<void>,
  ): Promise<void> {
    for (let losses = 0; ; losses++) {
      signal?.throwIfAborted();
      await before?.();
      try {
        const view = await send();
        checkReply(view);
        if (this.#newest === undefined || !isOlder(view, this.#newest)) this.#newest = view;
        return;
      } catch (error) {
        if (isRefusal(error) || losses === this.#retries) throw error;
      }
      await sleep(backOff(losses, this.#pollMs), signal);
    }
  }

  #show(): SessionResult<Observation, LegalCommand> {
    const view = this.#newest!;
    const { sessionId, turnId, revision } = view;
    if (this.#shown?.turnId !== turnId) this.#shown = { sessionId, turnId, revision, submissions: new Map() };
    return cloneJson(view);
  }
}

/** A transport that resolves with an error's body would otherwise make that the turn to play on. */
function checkReply(view: SessionCursor): void {
  try {
    assertCursor({ ...view });
  } catch (error) {
    // Taken for a lost reply, a refused command would be kept, and hold up every later request.
    if (isRefusal(view)) throw Object.assign(new Error(`the host refused: ${JSON.stringify(view)}`), view);
    throw new ProtocolMismatchError(`the transport must reject unless it has an envelope: ${describeError(error)}`);
  }
}

/** Within a revision intents are only ever added, so the view that shows fewer is the older. */
function isOlder(a: SessionResult<unknown, unknown>, b: SessionResult<unknown, unknown>): boolean {
  return a.revision === b.revision ? progress(a) < progress(b) : a.revision < b.revision;
}

function progress(view: SessionResult<unknown, unknown>): number {
  return view.kind === 'pending' ? view.submittedParticipants.length : -1;
}

/** Doubles with each loss. The random part keeps clients that lost one server from all returning at once. */
function backOff(losses: number, pollMs: number): number {
  const first = Math.max(1, Math.min(pollMs, DEFAULT_POLL_MS));
  return (Math.min(first * 2 ** losses, MAX_BACK_OFF_MS) * (1 + Math.random())) / 2;
}
