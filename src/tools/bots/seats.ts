import type { GameDefinition } from '../../protocol/game.js';
import { firstOutOfOrder } from '../../protocol/participants.js';

/** Who acts this turn, in the lexical order that a session gives a batch. */
export function actingSeats<State>(
  game: Pick<GameDefinition<never, State, unknown, unknown>, 'participants'>,
  state: State,
): readonly string[] {
  const seats = game.participants(state);
  return firstOutOfOrder(seats) === undefined ? seats : [...seats].sort();
}
