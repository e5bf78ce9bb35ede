/** The game in sentences, as one seat would hear it. Lanes count from 1. */
import { leader } from '../../../duel/game.js';
import { type Board, foeOf, type Happening, type Seat } from '../../../duel/table.js';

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

/** What ended the game, who won, and by how much. A forfeit is told by its own event. */
export function tellResult(board: Board, { me, foe }: Voice): string {
  const winner = leader(board);
  const verdict = winner === me ? 'You win' : `${foe} wins`;
  if (board.forfeited) return `${verdict}.`;

  const [mine, theirs] = [board.sides[me].life, board.sides[foeOf(me)].life];
  let cause = 'The deck is empty';
  if (mine <= 0 && theirs <= 0) cause = 'You are both out of life';
  else if (mine <= 0) cause = 'You are out of life';
  else if (theirs <= 0) cause = `${foe} is out of life`;
  if (!winner) return `${cause}. A draw, at ${tellLife(mine)} life each.`;
  return `${cause}. ${verdict}, ${tellLife(Math.max(mine, theirs))} life to ${tellLife(Math.min(mine, theirs))}.`;
}

/** Life below zero counts, since both players may run out in one turn. */
export const tellLife = (life: number): string => (life < 0 ? `−${-life}` : `${life}`);

export function tellTime(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
