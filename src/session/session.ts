/** What a session and its history look like when stored. */
import type { CollectedIntent } from '../protocol/game.js';

export const SESSION_FORMAT = 1;
export const REPLAY_FORMAT = 1;

/** A seat's last accepted submission, and the turn it was for. */
export interface Receipt<Command = unknown> extends CollectedIntent<Command> {
  revision: number;
}

/**
 * One game in play, as plain JSON, without its history. It holds every secret of the game, so it stays on the host.
 * Treat it as read-only: a session shares its unchanged parts with the next one.
 */
export interface Session<State = unknown, Command = unknown, Config = unknown> {
  readonly format: number;
  readonly sessionId: string;
  readonly game: string;
  readonly version: string;
  readonly config?: Config;
  readonly seed: number;
  /** Everyone in the game, in the game's own order. */
  readonly seats: readonly string[];
  /** The open turn. */
  readonly revision: number;
  /** Whether the turn before the open one was dropped. */
  readonly voided: boolean;
  /** Who acts in the open turn, in lexical order; empty once the game is over. */
  readonly participants: readonly string[];
  /** At most one a seat, in lexical order of seat. Those for the open revision are its intents. */
  readonly receipts: readonly Receipt<Command>[];
  readonly state: State;
}

/** The fields that change as a game is played. */
type Position<State, Command> = Pick<
  Session<State, Command>,
  'revision' | 'voided' | 'participants' | 'receipts' | 'state'
>;

/** `{ ...session, ...changes }`, spelt out because spreading took a fifth of a small turn. */
export function changeSession<State, Command, Config>(
  session: Session<State, Command, Config>,
  changes: Partial<Position<State, Command>>,
): Session<State, Command, Config> {
  const next: Session<State, Command, Config> & { config?: Config } = {
    format: session.format,
    sessionId: session.sessionId,
    game: session.game,
    version: session.version,
    seed: session.seed,
    seats: session.seats,
    revision: changes.revision ?? session.revision,
    voided: changes.voided ?? session.voided,
    participants: changes.participants ?? session.participants,
    receipts: changes.receipts ?? session.receipts,
    state: changes.state === undefined ? session.state : changes.state,
  };
  if (session.config !== undefined) next.config = session.config;
  return next;
}

/** What happened at one revision. */
export interface TurnRecord<Command = unknown> {
  revision: number;
  /** The batch, in lexical order of seat; empty if the turn was voided. */
  intents: CollectedIntent<Command>[];
  /** Of the state after this turn. It detects divergence and is no signature. */
  digest?: string;
  /** The seats that ran out of time, and played `defaultCommand`. */
  defaulted?: string[];
  voided?: true;
}

/** Everything needed to play a game again. It holds the seed and every command, so it is for the operator. */
export interface Replay<Command = unknown, Config = unknown> {
  format: number;
  game: string;
  version: string;
  config?: Config;
  seed: number;
  /** One for each revision, from 0. */
  turns: TurnRecord<Command>[];
}

/** A committed turn: store the session and append the record together. */
export interface Advance<State = unknown, Command = unknown, Config = unknown> {
  session: Session<State, Command, Config>;
  turn: TurnRecord<Command>;
}
