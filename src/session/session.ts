/** What a session and its history look like when stored. */
import type { CollectedIntent } from '../protocol/game.js';

// A session or replay has the oldest format that loses nothing of it, so that the most releases can read it.
export const PLAIN_FORMAT = 1;
/** It holds interrupts, drops or a clock's readings. */
export const INTERRUPTS_FORMAT = 2;
/** It holds amendments or drafts. */
export const AMENDMENTS_FORMAT = 3;
/** Of a replay only: its first record has `firstDigest`. */
const FIRST_DIGEST_FORMAT = 4;
export const NEWEST_FORMAT = FIRST_DIGEST_FORMAT;

/** An accepted submission, and the revision that it was sent for. */
export interface Receipt<Command = unknown> extends CollectedIntent<Command> {
  revision: number;
}

/** A command that its seat may still change. */
export interface Draft<Command = unknown> extends Receipt<Command> {
  /** The latest call of each client that has lately drafted for the seat in this turn, oldest first. */
  calls: DraftCall[];
}

/** A submission's `extensions.draft`: the sender's name for itself, and a number that grows with each of its drafts. */
export interface DraftCall {
  client: string;
  n: number;
}

/** The rules and seats that a session had until an amendment changed either. */
export interface Era {
  /** Its last revision, included. */
  until: number;
  version: string;
  /** How many of the session's seats had joined. */
  seats: number;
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
  /** Everyone in the game, in the game's own order; then those whom amendments added. */
  readonly seats: readonly string[];
  /** What a submission must name. It grows by one with each record. */
  readonly revision: number;
  /** The revision at which the open turn began, if it holds intents, drafts or interrupts from before `revision`. */
  readonly openedAt?: number;
  /** Whether the turn before the open one was dropped. */
  readonly voided: boolean;
  /** Who acts in the open turn, in lexical order; empty once the game is over. */
  readonly participants: readonly string[];
  /** Each seat's last intent, in lexical order of seat. Those sent in the open turn are its batch so far. */
  readonly receipts: readonly Receipt<Command>[];
  /** Oldest first: those of the open turn, and each seat's last one before it. */
  readonly interrupts?: readonly Receipt<Command>[];
  /** Of awaited seats, in lexical order of seat. */
  readonly drafts?: readonly Draft<Command>[];
  /** The revision that the last amendment made. */
  readonly amendedAt?: number;
  /** Oldest first. */
  readonly eras?: readonly Era[];
  readonly state: State;
}

/** The fields that change as a game is played. An `openedAt` of `null` removes it. */
type Changes<State, Command> = Partial<
  Omit<Session<State, Command>, 'sessionId' | 'game' | 'config' | 'seed' | 'openedAt'>
> & { openedAt?: number | null };

type Optional = 'config' | 'openedAt' | 'interrupts' | 'drafts' | 'amendedAt' | 'eras';

/** `{ ...session, ...changes }`, spelt out because spreading took a fifth of a small turn. A format never falls. */
export function changeSession<State, Command, Config>(
  session: Session<State, Command, Config>,
  changes: Changes<State, Command>,
): Session<State, Command, Config> {
  // `Required`, so that a field that is added to sessions does not compile until it is copied here.
  const next: Required<Omit<typeof session, Optional>> & { -readonly [Field in Optional]?: (typeof session)[Field] } = {
    format: Math.max(changes.format ?? PLAIN_FORMAT, session.format),
    sessionId: session.sessionId,
    game: session.game,
    version: changes.version ?? session.version,
    seed: session.seed,
    seats: changes.seats ?? session.seats,
    revision: changes.revision ?? session.revision,
    voided: changes.voided ?? session.voided,
    participants: changes.participants ?? session.participants,
    receipts: changes.receipts ?? session.receipts,
    state: changes.state === undefined ? session.state : changes.state,
  };
  const { openedAt = session.openedAt, interrupts = session.interrupts, drafts = session.drafts } = changes;
  const { amendedAt = session.amendedAt, eras = session.eras } = changes;
  if (session.config !== undefined) next.config = session.config;
  if (typeof openedAt === 'number') next.openedAt = openedAt;
  if (interrupts !== undefined) next.interrupts = interrupts;
  if (drafts?.length) next.drafts = drafts;
  if (amendedAt !== undefined) next.amendedAt = amendedAt;
  if (eras !== undefined) next.eras = eras;
  return next;
}

/** The version of the rules that a revision's state was shown and played under. */
export function versionAt({ eras, version }: Pick<Session, 'eras' | 'version'>, revision: number): string {
  return eras?.find(({ until }) => revision <= until)?.version ?? version;
}

/** The first revision at which the seat was in the game. */
export function joinedAt({ eras = [], seats }: Session, seat: string): number {
  const place = seats.indexOf(seat);
  return (eras.filter((era) => era.seats <= place).at(-1)?.until ?? -1) + 1;
}

/** The state that an operator put in, and the rules from then on. */
export interface Amendment {
  version: string;
  state: unknown;
  /** The revision that `state` was made from, if that was an earlier one. */
  rewindTo?: number;
}

/** What happened at one revision: a batch; an interrupt or an amendment, perhaps with one; or only a loss of intents. */
export interface TurnRecord<Command = unknown> {
  revision: number;
  /** What a seat sent out of turn. It was played before `intents`. */
  interrupt?: CollectedIntent<Command>;
  /** It came before `intents`. */
  amended?: Amendment;
  /** The batch, in lexical order of seat; empty if none was resolved. */
  intents: CollectedIntent<Command>[];
  /** Of the state after this turn. It detects divergence and is no signature. */
  digest?: string;
  /** Of the game's first state, if this is the first record and an amendment, which leaves no other trace of it. */
  firstDigest?: string;
  /** The seats that ran out of time, and played `defaultCommand`. */
  defaulted?: string[];
  /** The seats whose accepted intent was taken back, in lexical order. */
  dropped?: string[];
  voided?: true;
}

export function formatOf({ amended, interrupt, intents, dropped, firstDigest }: TurnRecord): number {
  if (firstDigest !== undefined) return FIRST_DIGEST_FORMAT;
  if (amended !== undefined) return AMENDMENTS_FORMAT;
  const isTimed = intents.some((intent) => intent.timeLeftMs !== undefined);
  return interrupt !== undefined || dropped !== undefined || isTimed ? INTERRUPTS_FORMAT : PLAIN_FORMAT;
}

/** Everything needed to play a game again. It holds the seed and every command, so it is for the operator. */
export interface Replay<Command = unknown, Config = unknown> {
  format: number;
  game: string;
  /** The one that the game started under. */
  version: string;
  config?: Config;
  seed: number;
  /** One for each revision, from 0. */
  turns: TurnRecord<Command>[];
}
