/** The game in sentences, as one seat would hear it. Lanes count from 1. */
import { leader } from '../../../duel/game.js';
import type { Board, Happening, Seat } from '../../../duel/table.js';

export interface Voice {
  me: Seat;
  /** What the other seat is called, at the start of a sentence. */
  foe: string;
}

export function tell(event: Happening, { me, foe }: Voice): string {
  const [who, whose] = event.seat === me ? ['You', 'Your'] : [foe, `${foe}’s`];
  switch (event.kind) {
    case 'play':
      return `${who} played ${/^[aeiou]/.test(event.card) ? 'an' : 'a'} ${event.card} in lane ${event.lane + 1}.`;
    case 'strike':
      return `${whose} ${event.card} in lane ${event.lane + 1} struck.`;
    case 'damage':
      return `${whose} ${event.card} in lane ${event.lane + 1} took ${event.amount} damage.`;
    case 'death':
      return `${whose} ${event.card} in lane ${event.lane + 1} died.`;
    case 'wound':
      return `${who} lost ${event.amount} life.`;
    case 'curse':
      return `${who} bore the witch’s curse.`;
    case 'pass':
      return `${who} passed.`;
    case 'resign':
      return `${who} resigned.`;
    case 'flag':
      return `${who} ran out of time.`;
  }
}

export function tellResult(board: Board, { me, foe }: Voice): string {
  const winner = leader(board);
  if (!winner) return 'A draw.';
  const verdict = winner === me ? 'You win' : `${foe} wins`;
  return board.forfeited ? `${verdict}.` : `${verdict}, with more life left.`;
}

export function tellTime(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
