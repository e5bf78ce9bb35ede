import type { Signal } from '../../base/signal.js';
import type { GameRegistry } from '../../protocol/registry.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import type { SessionError } from '../../session/error.js';
import type { Replay } from '../../session/session.js';
import type { SessionResult } from '../../session/view.js';
import type { SessionStore } from '../stores/store.js';
import type { Runner } from './run/types.js';

/** What `createHost` needs. */
export interface HostOptions {
  registry: GameRegistry;
  /** Default: a new `memoryStore()`. */
  store?: SessionStore | undefined;
  /** That no other host writes to the store, so reads need not poll it, nor drafts leave gaps. Default: true only without a `store`. */
  sole?: boolean | undefined;
  /** That this host cannot `run`, so clocks go on while it is down. Otherwise it warns of that, once. Default: false. */
  chargesOutages?: boolean | undefined;
  /** How long a turn lasts in the sessions that this host creates. Default: for ever. Only a game with `defaultCommand` has deadlines. */
  turnTimeoutMs?: number | undefined;
  /** A call to the store that takes longer fails, though it may still take effect. A session whose writer Cloudflare Workers cancelled waits about as long. Default: 10,000. */
  storeTimeoutMs?: number | undefined;
  /** Told once of each turn that the rules failed to resolve; the `cause` says why. Default: `console.error`. */
  onError?: ((error: SessionError, context: { sessionId: string; revision: number }) => unknown) | undefined;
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
  /** Default: the host's. It is stored with the session. The game needs a `defaultCommand`. */
  turnTimeoutMs?: number | undefined;
}

/** What `host.amend` changes. */
export interface AmendOptions<Before = unknown, After = Before> {
  /** The registered version of the game to go on under. Default: the present one. A rewind to a revision of another version needs it. */
  version?: string | undefined;
  /** Starts from the state of this revision, and drops every intent and draft. Default: from the present state. */
  rewindTo?: number | undefined;
  /** Makes the new state from a copy, which it may change. It is called again if another host commits first. */
  state?: ((copy: Before) => After) | undefined;
  /** The amendment is `stale_turn` unless this revision is the latest, which makes a retry safe. */
  revision?: number | undefined;
}

/** Makes a read wait for a change. */
export interface ReadOptions {
  /** The `stamp` of the last view seen. Without it the read does not wait. */
  after?: number | undefined;
  /** How long to wait for a greater stamp, before answering with the view as it is. Default: 0. */
  waitMs?: number | undefined;
  /** Ends the wait, and rejects with its reason. */
  signal?: Signal | undefined;
}

/** Which revisions `history` shows. */
export interface HistoryOptions {
  /** The first revision, included. For a seat that joined later, it is the one at which it joined. */
  from: number;
  /** How many at most, from 1 to 100. Default: 100. A page also ends at about 256 kB. */
  limit?: number | undefined;
}

/** One seat of one session. It is also a transport for `TurnClient`. */
export interface HostedSeat<Observation = unknown, Command = unknown, LegalCommand = Command> {
  readonly participantId: string;
  /** What this seat sees now, or once the stamp is past `after`. */
  read(this: void, options?: ReadOptions): Promise<SessionResult<Observation, Command, LegalCommand>>;
  /** Answers only once the intent is stored. After `busy`, or an error without a `code`, send the same one again. */
  submit(
    this: void,
    submission: CommandSubmission<Command>,
  ): Promise<SessionResult<Observation, Command, LegalCommand>>;
  /** Stores an order that the seat may still change, in place of its earlier one. It is played at the deadline. */
  draft(this: void, submission: CommandSubmission<Command>): Promise<SessionResult<Observation, Command, LegalCommand>>;
  /** This seat's `turn` envelope for each revision, the open one included, with nothing to act on. */
  history(this: void, options: HistoryOptions): Promise<SessionResult<Observation, Command, LegalCommand>[]>;
}

/** Runs sessions on a store that other hosts may share. When idle it holds no timer, so it needs no closing. */
export interface Host extends Runner {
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
  /**
   * Moves the open turn's deadline to a time on the host's clock, even if it has passed; `null` stops the clock for
   * this turn, with the time that is left. False once the game is over, or if `revision` is given and is not the open one.
   */
  setDeadline(this: void, sessionId: string, at: number | null, revision?: number): Promise<boolean>;
  /** Drops a turn that cannot resolve, with its intents, and keeps the state. False unless that revision is open. */
  voidTurn(this: void, sessionId: string, revision: number): Promise<boolean>;
  /** Moves a game to other rules, repairs it, seats a newcomer or takes turns back. Returns the new revision. */
  amend<Before = unknown, After = Before>(
    this: void,
    sessionId: string,
    options: AmendOptions<Before, After>,
  ): Promise<number>;
  /** The game so far. It holds the seed and every command, so it is for the operator. */
  replay<Command = unknown, Config = unknown>(this: void, sessionId: string): Promise<Replay<Command, Config>>;
  /** Deletes a session with its history, and returns whether it existed. Its id can never be used again. */
  remove(this: void, sessionId: string): Promise<boolean>;
}
