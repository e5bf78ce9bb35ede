import { type Bot, mctsBot, type RandomState, shuffle } from 'quiesce';
import { curse, death, settle } from './effects.js';
import { duel, type Move, type View } from './game.js';
import { type Board, FULL_DECK, HAND_SIZE, type Seat, SEATS, type Table } from './table.js';

/** A view has the question but not the rest of its chain. So pause a chain of what the board shows: the curse, and the dying. */
function imagineChain(board: Board): Table['paused'] {
  if (!board.question) return null;
  const deaths = SEATS.flatMap((seat) =>
    board.sides[seat].lanes.flatMap((creature, lane) =>
      creature && creature.health <= 0 ? [death({ seat, lane }, creature.card)] : [],
    ),
  );
  // "curse" sorts before "death", so it asks at once.
  return settle(structuredClone(board), [curse(board.question.seat), ...deaths]).paused ?? null;
}

/** A table that agrees with the view: the cards that this seat has not seen are dealt again. */
export function imagine({ board, hand, deckSize }: View, seat: Seat, random: RandomState): Table {
  const unseen = [...FULL_DECK];
  for (const card of [...board.played, ...hand]) unseen.splice(unseen.indexOf(card), 1);
  const pile = shuffle(random, unseen);
  const theirs = pile.splice(0, HAND_SIZE);
  const hands = seat === 'north' ? { north: hand, south: theirs } : { north: theirs, south: hand };
  // The rest of the pile stands for the cards that passes have burnt.
  return { board, hands, deck: pile.slice(0, deckSize), paused: imagineChain(board) };
}

export const duelBot = (iterations: number): Bot<View, Move> => mctsBot(duel, { imagine, iterations });
