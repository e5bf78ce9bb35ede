import type { GameRegistry } from '../../protocol/registry.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import type { Replay } from '../../session/session.js';
import type { SessionResult } from '../../session/view.js';
import type { SessionStore } from '../stores/store.js';

/** What `createHost` needs. */
export interface HostOptions {
  registry: GameRegistry;
  /** Default: a new `memoryStore()`. */
  store?: SessionStore | undefined;
  /** How long a turn lasts in the sessions that this host creates. Default: for ever. Only a game with `defaultCommand` has deadlines. */
  turnTimeoutMs?: number | undefined;
  /** The clock, in milliseconds. Default: `Date.now`. */
  now?: (() => number) | undefined;
}

/** What `host.create` needs. */
export interface NewSession {
  /** The id of a registered game. */
  game: string;
  version: string;
  config?: unknown;
  /** Default: 53 bits from `crypto`. Whoever knows it can foresee the dice. */
  seed?: number | undefined;
  /** At most 256 characters, without control characters or lone surrogates. Default: a random UUID. */
  sessionId?: string | undefined;
  /** Default: the host's. It is stored with the session. */
  turnTimeoutMs?: number | undefined;
}

/** One seat of one session. It is also a transport for `TurnClient`. */
export interface HostedSeat<Observation = unknown, Command = unknown, LegalCommand = Command> {
  readonly participantId: string;
  /** What this seat sees now. */
  read(this: void): Promise<SessionResult<Observation, LegalCommand>>;
  /** Answers only once the intent is stored. After an error without a refusal's `code`, send the same one again. */
  submit(this: void, submission: CommandSubmission<Command>): Promise<SessionResult<Observation, LegalCommand>>;
}

/** Runs sessions on a store that other hosts may share. It keeps no timers and needs no closing. */
export interface Host {
  /** Starts and stores a session. `seats` is in the game's own order. */
  create(this: void, options: NewSession): Promise<{ sessionId: string; seats: string[] }>;
  /** Acts as this seat. The host checks no credentials: authenticate the caller first. */
  seat<Observation = unknown, Command = unknown, LegalCommand = Command>(
    this: void,
    sessionId: string,
    participantId: string,
  ): HostedSeat<Observation, Command, LegalCommand>;
  /** From the deadline on, plays `defaultCommand` for the awaited seats. Returns whether it did. */
  expire(this: void, sessionId: string): Promise<boolean>;
  /** Drops a turn that cannot resolve, with its intents, and keeps the state. False unless that revision is open. */
  voidTurn(this: void, sessionId: string, revision: number): Promise<boolean>;
  /** The game so far. It holds the seed and every command, so it is for the operator. */
  replay<Command = unknown, Config = unknown>(this: void, sessionId: string): Promise<Replay<Command, Config>>;
}
