/**
 * The quick trial, for the rare bug that takes many turns to meet. The game is played as a host plays it, with each
 * state and view checked once. It raises a suspicion, for `examine` to settle.
 */
import { cloneJson } from '../../base/json/clone.js';
import { followRecord } from '../../session/replay.js';
import { createState } from '../../session/rules.js';
import { checkInvariant, checkOfferedIsLegal, type Frame, readFrame } from './frame.js';
import type { Player } from './players.js';
import { openTrial, type Origin, type Subject, type Trial } from './trial.js';
import { asViolation } from './violation.js';

export function skim({ game, config, invariant, budget }: Subject, origin: Origin, player: Player): Trial {
  const { seed, saved } = origin;
  const trial = openTrial(origin);
  const reach = (state: unknown, seats?: readonly string[]): Frame => {
    trial.state = state;
    if (invariant) checkInvariant(invariant, state);
    const frame = readFrame(game, state, seats);
    budget.spendOnQuickTurn(frame);
    return frame;
  };
  try {
    let frame = saved
      ? { ...saved.frame, state: (trial.state = cloneJson(saved.frame.state)) }
      : reach(createState(game, config, seed));
    for (let revision = saved?.revision ?? 0; ; revision++) {
      const { state, seats } = frame;
      trial.isOver = frame.participants.length === 0;
      const turn = trial.isOver ? undefined : player(frame, revision);
      if (turn === undefined) break;
      for (const { participantId: seat, command } of turn.intents) {
        if (!turn.defaulted?.includes(seat)) checkOfferedIsLegal(game, state, seat, command, 'legalCommands lists');
      }
      trial.turns.push(turn);
      frame = reach(followRecord(game, state, turn), seats);
    }
  } catch (error) {
    trial.violation = asViolation(error);
  }
  return trial;
}
