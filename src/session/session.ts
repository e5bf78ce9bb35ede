/** What a session and its history look like when stored. */
import type { CollectedIntent } from '../protocol/game.js';
import type { SessionError } from './error.js';

/** Of sessions and replays that every release reads. */
export const PLAIN_FORMAT = 1;
/** Of those that hold interrupts, drops or clocks, which a reader of the plain format would lose. */
export const NEWEST_FORMAT = 2;

/** An accepted submission, and the revision that it was sent for. */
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
  /** What a submission must name. It grows by one with each record. */
  readonly revision: number;
  /** The revision at which the open turn began, if it still holds intents or interrupts from before `revision`. */
  readonly openedAt?: number;
  /** Whether the turn before the open one was dropped. */
  readonly voided: boolean;
  /** Who acts in the open turn, in lexical order; empty once the game is over. */
  readonly participants: readonly string[];
  /** Each seat's last intent, in lexical order of seat. Those sent in the open turn are its batch so far. */
  readonly receipts: readonly Receipt<Command>[];
  /** Oldest first: those of the open turn, and each seat's last one before it. */
  readonly interrupts?: readonly Receipt<Command>[];
  readonly state: State;
}

/** The fields that change as a game is played. An `openedAt` of `null` removes it. */
type Changes<State, Command> = Partial<
  Pick<Session<State, Command>, 'format' | 'revision' | 'voided' | 'participants' | 'receipts' | 'interrupts' | 'state'>
> & { openedAt?: number | null };

type Optional = 'config' | 'openedAt' | 'interrupts';

/** `{ ...session, ...changes }`, spelt out because spreading took a fifth of a small turn. */
export function changeSession<State, Command, Config>(
  session: Session<State, Command, Config>,
  changes: Changes<State, Command>,
): Session<State, Command, Config> {
  // `Required`, so that a field that is added to sessions does not compile until it is copied here.
  const next: Required<Omit<typeof session, Optional>> & { -readonly [Field in Optional]?: (typeof session)[Field] } = {
    format: changes.format ?? session.format,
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
  const { openedAt = session.openedAt, interrupts = session.interrupts } = changes;
  if (session.config !== undefined) next.config = session.config;
  if (typeof openedAt === 'number') next.openedAt = openedAt;
  if (interrupts !== undefined) next.interrupts = interrupts;
  return next;
}

/** What happened at one revision: a batch, an interrupt, both, or only the loss of some intents. */
export interface TurnRecord<Command = unknown> {
  revision: number;
  /** What a seat sent out of turn. It was played before `intents`. */
  interrupt?: CollectedIntent<Command>;
  /** The batch, in lexical order of seat; empty if none was resolved. */
  intents: CollectedIntent<Command>[];
  /** Of the state after this turn. It detects divergence and is no signature. */
  digest?: string;
  /** The seats that ran out of time, and played `defaultCommand`. */
  defaulted?: string[];
  /** The seats whose accepted intent was taken back, in lexical order. */
  dropped?: string[];
  voided?: true;
}

export function needsNewestFormat({ interrupt, intents, dropped }: TurnRecord): boolean {
  return interrupt !== undefined || dropped !== undefined || intents.some((intent) => intent.timeLeftMs !== undefined);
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
  /** For the operator: why a batch failed, if intents were dropped for that. */
  failure?: SessionError;
}
