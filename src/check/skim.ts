/**
 * The quick trial, for the rare bug that takes many games to meet. It copies no state between turns, and only raises a
 * suspicion, for `examine` to settle.
 */
import { actingSeats } from '../bots/seats.js';
import { copyJson } from '../json/copy.js';
import { STATE } from '../json/rules.js';
import { copyConfig, readObservation, readSeats } from '../session/rules.js';
import { effortOf } from './budget.js';
import { checkSecondGame, resolve } from './examine.js';
import { checkInvariant, checkListedIsLegal, checkNotStuck } from './frame.js';
import type { Player } from './players.js';
import type { Subject, Trial } from './trial.js';
import { asViolation } from './violation.js';

/** The effort of starting and ending a game, apart from its values. */
const GAME_EFFORT = 30;

export function skim(subject: Subject, seed: number, player: Player): Trial {
  const { game, config, invariant, budget } = subject;
  const trial: Trial = { seed, turns: [], state: undefined, violation: undefined };
  try {
    let state = game.create(copyConfig(config), seed);
    const seats = readSeats(game, state);
    let size = 0;
    for (let revision = 0; ; revision++) {
      trial.state = state;
      if (invariant) checkInvariant(invariant, state);
      const participants = actingSeats(game, state);
      const legalCommands = participants.map((seat) => {
        const commands = game.legalCommands(state, seat);
        checkNotStuck(commands, seat);
        return commands;
      });
      if (revision % 32 === 0) size = effortOf(state);
      budget.spend(effortOfTurn(size, legalCommands) + (invariant ? size / 4 : 0));
      const turn = participants.length > 0 ? player({ state, participants, legalCommands }, revision) : undefined;
      if (turn === undefined) break;
      if (turn.defaulted === undefined) {
        for (const { participantId, command } of turn.intents) checkListedIsLegal(game, state, participantId, command);
      }
      trial.turns.push(turn);
      state = resolve(game, state, turn.intents);
    }
    // What a rare event leaves behind, such as a view that throws or shows too much, mostly lasts to the end.
    for (const seat of seats) readObservation(game, state, seat);
    trial.state = copyJson(state, 'state', STATE);
    budget.spend(GAME_EFFORT + 2 * size);
    checkSecondGame(subject, trial, []);
  } catch (error) {
    trial.violation = asViolation(error);
  }
  return trial;
}

/**
 * Most of it is the rules' own time, which can only be guessed. A rich state has more rules for each of its values, up
 * to the size where most of it, such as a map, lies untouched.
 */
function effortOfTurn(size: number, lists: readonly (readonly unknown[])[]): number {
  let effort = 4 + Math.min(size ** 3 / 8000, 1200);
  for (const commands of lists) effort += 3 + commands.length / 4;
  return effort;
}
