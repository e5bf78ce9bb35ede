import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { readDefaultCommand, wasSent } from '../../session/rules.js';
import type { TurnRecord } from '../../session/session.js';
import { type Frame, viewOf } from './frame.js';

/** Stands for the game's `defaultCommand`. */
export const TIMES_OUT = /* @__PURE__ */ Symbol('times out');

interface Offer {
  seat: string;
  command: unknown;
}

/** Writes the records of one game as a session would, and keeps its rule of one interrupt of a kind between batches. */
export class Table {
  private sent: CollectedIntent[] = [];

  constructor(readonly game: AnyGame) {}

  /** False if some seat lists only interrupts. */
  canPlay(frame: Frame): boolean {
    if (!this.game.legalInterrupts || this.game.sampleCommand) return true;
    return frame.participants.every((seat) => viewOf(frame, seat).legalCommands.length > 0);
  }

  interruptsOffered({ seats, views }: Frame): Offer[] {
    return seats
      .flatMap((seat, place) => views[place]!.legalInterrupts.map((command) => ({ seat, command })))
      .filter(({ seat, command }) => !wasSent(this.sent, seat, command));
  }

  interrupt(revision: number, { seat, command }: Offer, timeLeftMs?: number): TurnRecord {
    const interrupt = intentOf(seat, revision, command, timeLeftMs);
    this.sent.push(interrupt);
    return { revision, interrupt, intents: [] };
  }

  /** `commands` and `timeLeft` go by place among the participants. */
  batch(
    { state, participants }: Frame,
    revision: number,
    commands: readonly unknown[],
    timeLeft?: (place: number) => number | undefined,
  ): TurnRecord {
    if (this.sent.length > 0) this.sent = [];
    const turn: TurnRecord = { revision, intents: [] };
    turn.intents = participants.map((seat, place) => {
      const timeLeftMs = timeLeft?.(place);
      if (commands[place] !== TIMES_OUT) return intentOf(seat, revision, commands[place], timeLeftMs);
      (turn.defaulted ??= []).push(seat);
      return intentOf(seat, revision, readDefaultCommand(this.game, state, seat), timeLeftMs && 0);
    });
    return turn;
  }
}

function intentOf(seat: string, revision: number, command: unknown, timeLeftMs: number | undefined): CollectedIntent {
  const intent: CollectedIntent = { participantId: seat, submissionId: `${revision}`, command };
  if (timeLeftMs !== undefined) intent.timeLeftMs = timeLeftMs;
  return intent;
}
