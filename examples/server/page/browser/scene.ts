import type { Move } from '../../../duel/game.js';
import type { Connection, SeatView } from './connection.js';
import type { Voice } from './words.js';

/** What the parts of the page are drawn from, and what they can do. */
export interface Scene extends Voice {
  connection: Connection;
  view: SeatView;
  isSending: boolean;
  /** The place in the hand of the card that waits for a lane. */
  picked: number | undefined;
  pick: (place: number | undefined) => void;
  may: (move: Move) => boolean;
  play: (move: Move) => void;
}
