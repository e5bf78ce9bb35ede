/** A seat is shown what the game's rules return for it, who acts, and its own receipt. Nothing else leaves a session. */
import { cloneJson } from '../base/json/clone.js';
import { checkJson, copyJson } from '../base/json/copy.js';
import { type JsonRules, nestedIn, type Room, WIRE } from '../base/json/rules.js';
import {
  envelope,
  type PendingEnvelope,
  progressEnvelope,
  type TurnEnvelope,
  type TurnResult,
} from '../protocol/envelope.js';
import type { AnyGame } from '../protocol/game.js';
import { acts, cursorOf, draftOf, isOpen, openInterrupts, receiptOf, sessionProgress } from './receipts.js';
import { readLegalCommands, readLegalInterrupts, readObservation, readParticipants, wasSent } from './rules.js';
import { changeSession, type Receipt, type Session } from './session.js';

/** A seat's last accepted intent, as that seat is shown it. */
export interface SeatReceipt<Command = unknown> {
  submissionId: string;
  /** The revision that it was sent for. */
  revision: number;
  /** Left out if it would not fit the limits on `extensions`. */
  command?: Command;
}

interface CommonStatus<Command> {
  /** The id and version of the rules in use. */
  game: string;
  version: string;
  over: boolean;
  /** The seats whose command is awaited, in lexical order. */
  awaiting: string[];
  /** What this seat may send out of turn. Present while there are any. */
  legalInterrupts?: Command[];
  /** This seat's last accepted intent, never an interrupt. Absent if that intent was dropped. */
  receipt?: SeatReceipt<Command>;
  /** What will be played for this seat at the deadline, unless it changes that or submits. */
  draft?: { command: Command };
  /** From a host: a number that grows with every commit to the session, except for other seats' drafts. */
  stamp?: number;
  /** When a host plays defaults for the awaited seats, in milliseconds on the host's clock. */
  deadline?: number;
  /** From a host: its time when it made this view. */
  now?: number;
  /** From a host, while the turn's clock is stopped: what was left on it. */
  timeLeftMs?: number;
  /** Present when an amendment made this revision. */
  amended?: true;
  /** Present when the turn before this one was voided. */
  voided?: true;
}

/** What `extensions.session` tells a seat. `yourTurn` is true while its command is awaited. */
export type SessionStatus<Command = unknown, LegalCommand = Command> = CommonStatus<Command> &
  ({ yourTurn: true; legalCommands: LegalCommand[] } | { yourTurn: false; legalCommands?: undefined });

/** A `TurnResult` from a session or host, which always has `extensions.session`. */
export type SessionResult<Observation = unknown, Command = unknown, LegalCommand = Command> = (
  TurnEnvelope<Observation> | PendingEnvelope<Observation>
) & { extensions: { session: SessionStatus<Command, LegalCommand> } };

type Status = CommonStatus<unknown> & { yourTurn: boolean; legalCommands?: unknown[] };

/** Enough for the status's keys and numbers, and the longest `submissionId`. */
const RESERVED_LENGTH = 1500;

/** The command of a receipt or a draft lies three levels down in `extensions`. */
const OWN_COMMAND: JsonRules = /* @__PURE__ */ nestedIn(WIRE, 3);

/** `copy` is a copy of the session's state that the game may spoil. */
export function viewOf(
  game: AnyGame,
  session: Session,
  seat: string,
  copy: unknown = cloneJson(session.state),
): SessionResult {
  const progress = sessionProgress(session);
  const observation = readObservation(game, copy, seat);
  const receipt = receiptOf(session, seat);
  const hasSubmitted = isOpen(session, receipt);
  const status = statusOf(session, progress.awaitingParticipants.slice());
  const room = { lengthLeft: lengthForCommands(session) };
  if (!hasSubmitted && acts(session, seat)) {
    status.yourTurn = true;
    status.legalCommands = readLegalCommands(game, copy, seat, room);
  }
  if (game.legalInterrupts !== undefined && !status.over) {
    const sent = openInterrupts(session);
    const offered = readLegalInterrupts(game, copy, seat, room).filter((command) => !wasSent(sent, seat, command));
    if (offered.length > 0) status.legalInterrupts = offered;
  }
  const draft = draftOf(session, seat);
  const command = draft && copyIfItFits(draft.command, room);
  if (command !== undefined) status.draft = { command };
  if (receipt !== undefined) status.receipt = showReceipt(receipt, room);

  const cursor = cursorOf(session, session.revision);
  return withStatus(
    hasSubmitted ? progressEnvelope(cursor, observation, progress, seat) : envelope('turn', cursor, observation),
    status,
  );
}

/** What a seat saw of an earlier state, under that revision's rules, without anything to act on. */
export function pastView(
  game: AnyGame,
  session: Session,
  seat: string,
  { revision, state, voided, amendedAt = -1 }: Pick<Session, 'revision' | 'state' | 'voided' | 'amendedAt'>,
): SessionResult {
  const copy = cloneJson(state);
  const participants = readParticipants(game, copy, session.seats);
  const past = changeSession(session, { version: game.version, revision, participants, voided, amendedAt });
  return withStatus(
    envelope('turn', cursorOf(session, revision), readObservation(game, copy, seat)),
    statusOf(past, participants),
  );
}

/** Throws unless every seat but `except` can be shown this turn: a view that cannot be read would lock its seat out. */
export function checkViews(game: AnyGame, session: Session, copy: unknown, except?: string): void {
  const lengthLeft = lengthForCommands(session);
  const allAct = session.participants.length === session.seats.length;
  for (const seat of session.seats) {
    if (seat === except) continue;
    readObservation(game, copy, seat, checkJson);
    const room = { lengthLeft };
    if (allAct || acts(session, seat)) readLegalCommands(game, copy, seat, room, checkJson);
    if (session.participants.length > 0) readLegalInterrupts(game, copy, seat, room, checkJson);
  }
}

function statusOf({ game, version, revision, participants, voided, amendedAt }: Session, awaiting: string[]): Status {
  const status: Status = { game, version, over: participants.length === 0, awaiting, yourTurn: false };
  if (voided) status.voided = true;
  if (amendedAt === revision) status.amended = true;
  return status;
}

function withStatus(result: TurnResult, session: Status): SessionResult {
  (result as { extensions?: object }).extensions = { session };
  return result as SessionResult;
}

/** The whole of `extensions` must keep to the wire's limit, or a client would refuse it. */
function lengthForCommands({ game, version, participants }: Session): number {
  const lengthOfIds = participants.reduce((length, seat) => length + seat.length + 3, 0);
  return WIRE.maxLength - RESERVED_LENGTH - game.length - version.length - lengthOfIds;
}

function showReceipt({ submissionId, revision, command }: Receipt, room: Room): SeatReceipt {
  const copy = copyIfItFits(command, room);
  return copy === undefined ? { submissionId, revision } : { submissionId, revision, command: copy };
}

function copyIfItFits(command: unknown, room: Room): unknown {
  try {
    return copyJson(command, 'command', OWN_COMMAND, room);
  } catch {
    return undefined;
  }
}
