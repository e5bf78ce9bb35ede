/** The ways in which a session moves to its next revision: its batch resolves, its time runs out, or it is voided. */
import { cloneJson } from '../base/json/clone.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
import { cloneIntent } from '../protocol/submission.js';
import { digestState } from './digest.js';
import { SessionError } from './error.js';
import { openIntentOf, sessionProgress } from './receipts.js';
import { readDefaultCommand, readParticipants, resolveState } from './rules.js';
import { type Advance, changeSession, type Session } from './session.js';
import { checkViews } from './view.js';

/** Plays a whole batch. The caller checks the views on `copy`, a disposable copy of the new state. */
export function resolveBatch<State, Command, Config>(
  game: GameDefinition<unknown, State, unknown, unknown>,
  session: Session<State, Command, Config>,
  intents: readonly CollectedIntent<Command>[],
): Advance<State, Command, Config> & { copy: State } {
  const { revision } = session;
  const state = resolveState(game, cloneJson(session.state), intents);
  const copy = cloneJson(state);
  const participants = readParticipants(game, copy, session.seats);
  return {
    session: changeSession(session, { revision: revision + 1, voided: false, participants, state }),
    turn: { revision, intents: intents.map(cloneIntent), digest: digestState(state) },
    copy,
  };
}

/** Resolves the open turn with `defaultCommand` for each awaited seat. Defaults make no receipt. */
export function expireTurn(game: AnyGame, session: Session): Advance {
  try {
    const before = cloneJson(session.state);
    const intents = session.participants.map((participantId): CollectedIntent => {
      const submitted = openIntentOf(session, participantId);
      if (submitted !== undefined) return submitted;
      const command = readDefaultCommand(game, before, participantId);
      return { participantId, submissionId: `default:${session.revision}`, command };
    });
    const next = resolveBatch(game, session, intents);
    checkViews(game, next.session, next.copy);
    return { session: next.session, turn: { ...next.turn, defaulted: sessionProgress(session).awaitingParticipants } };
  } catch (cause) {
    throw resolutionFailed(session, cause);
  }
}

/** Keeps the state and drops the open turn's intents with their receipts, so that their retries are stale. */
export function voidTurn(session: Session): Advance {
  const { revision } = session;
  const receipts = session.receipts.filter((receipt) => receipt.revision !== revision);
  return {
    session: changeSession(session, { revision: revision + 1, voided: true, receipts }),
    turn: { revision, intents: [], voided: true },
  };
}

// The message goes to a player, and even a path in the state can give a secret away, so the detail is in the cause.
export function resolutionFailed({ revision }: Session, cause: unknown): SessionError {
  const message = `the game failed to resolve turn ${revision}, so nothing was committed`;
  return new SessionError('resolution_failed', message, { cause });
}
