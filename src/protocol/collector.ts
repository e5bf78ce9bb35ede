import { setOwn } from '../base/json/value.js';
import { admit } from './collect.js';
import type { SessionCursor } from './cursor.js';
import type { CollectedIntent } from './game.js';
import { cloneIntent, type CommandSubmission } from './submission.js';
import { type IntentWindow, progressOf, readStoredWindow, type TurnProgress } from './window.js';

/** Resolve the turn when the status is `ready` and `retry` is false: that happens exactly once. */
export type IntentCollectorResult<Command = unknown> =
  { status: 'pending'; retry: boolean } | { status: 'ready'; retry: boolean; intents: CollectedIntent<Command>[] };

/** `collectIntent` for a host that keeps the window in memory: a submission costs the same however many seats there are. */
export class IntentCollector<Command = unknown> {
  readonly #cursor: SessionCursor;
  readonly #seats: Map<string, CollectedIntent<Command> | null>;
  #awaited = 0;

  /** Starts from a new or stored window, which is never changed. Throws a `TypeError` if it is malformed. */
  constructor(window: IntentWindow<Command>) {
    this.#seats = readStoredWindow(window);
    this.#cursor = { sessionId: window.sessionId, turnId: window.turnId, revision: window.revision };
    for (const intent of this.#seats.values()) if (intent === null) this.#awaited++;
  }

  /** Keeps a copy of the command, or throws an `IntentCollectionError` and changes nothing. */
  submit(submission: CommandSubmission<Command>): IntentCollectorResult<Command> {
    const intent = admit(this.#cursor, this.#seats, submission);
    const retry = intent === undefined;
    if (!retry) {
      this.#seats.set(intent.participantId, intent);
      this.#awaited--;
    }
    return this.#awaited > 0 ? { status: 'pending', retry } : { status: 'ready', retry, intents: this.#intents() };
  }

  /** A snapshot that shares nothing with the collector. */
  get window(): IntentWindow<Command> {
    const intents: Record<string, CollectedIntent<Command>> = {};
    for (const intent of this.#intents()) setOwn(intents, intent.participantId, intent);
    return { ...this.#cursor, participants: [...this.#seats.keys()], intents };
  }

  /** The seats whose intent is in, in lexical order. */
  get submittedParticipants(): string[] {
    return this.#progress().submittedParticipants;
  }

  /** The seats that have yet to submit, in lexical order. */
  get awaitingParticipants(): string[] {
    return this.#progress().awaitingParticipants;
  }

  /** The window, so that `JSON.stringify(collector)` saves it. */
  toJSON(): IntentWindow<Command> {
    return this.window;
  }

  #intents(): CollectedIntent<Command>[] {
    const intents: CollectedIntent<Command>[] = [];
    for (const intent of this.#seats.values()) if (intent !== null) intents.push(cloneIntent(intent));
    return intents;
  }

  #progress(): TurnProgress {
    return progressOf([...this.#seats.keys()], (seat) => this.#seats.get(seat) !== null);
  }
}
