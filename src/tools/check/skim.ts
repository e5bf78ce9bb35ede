/**
 * The quick trial, for the rare bug that takes many games to meet. The game is played once as a host plays it and once
 * in memory, and only the ends are compared. It raises a suspicion, for `examine` to settle.
 */
import { createState, readObservation, readParticipants, readSeats, resolveState } from '../../session/rules.js';
import { effortOf } from './budget.js';
import { checkSecondGame } from './examine.js';
import { checkInvariant, checkListedIsLegal, checkNotStuck, seatable } from './frame.js';
import type { Player } from './players.js';
import type { Subject, Trial } from './trial.js';
import { asViolation } from './violation.js';

export function skim(subject: Subject, seed: number, player: Player): Trial {
  const { game, config, invariant, budget } = subject;
  const trial: Trial = { seed, turns: [], state: undefined, violation: undefined };
  try {
    let state = createState(game, config, seed);
    const seats = seatable(() => readSeats(game, state));
    let effort = 0;
    for (let revision = 0; ; revision++) {
      trial.state = state;
      if (invariant) checkInvariant(invariant, state);
      const participants = seatable(() => readParticipants(game, state, seats));
      const observations = seats.map((seat) => readObservation(game, state, seat));
      const legalCommands = participants.map((seat) => {
        const commands = game.legalCommands(state, seat);
        checkNotStuck(commands, seat);
        return commands;
      });
      if (revision % 32 === 0) effort = effortOfTurn(effortOf([state, observations, legalCommands]));
      budget.spend(effort);
      const turn = participants.length > 0 ? player({ state, participants, legalCommands }, revision) : undefined;
      if (turn === undefined) break;
      if (turn.defaulted === undefined) {
        for (const { participantId, command } of turn.intents) checkListedIsLegal(game, state, participantId, command);
      }
      trial.turns.push(turn);
      state = resolveState(game, state, turn.intents);
    }
    checkSecondGame(subject, trial, []);
  } catch (error) {
    trial.violation = asViolation(error);
  }
  return trial;
}

/** The rules' own time can only be guessed: up to a point, a richer state has more rules for each of its values. */
function effortOfTurn(size: number): number {
  return size * Math.min(0.3 + size / 300, 1.4);
}
