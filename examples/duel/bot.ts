import { type Bot, mctsBot, type RandomState, shuffle } from 'quiesce';
import { duel, type Move, type View } from './game.js';
import { FULL_DECK, HAND_SIZE, type Seat, type Table } from './table.js';

/** A table that agrees with the view: the cards that this seat has not seen are dealt again. */
export function imagine({ board, hand, deckSize }: View, seat: Seat, random: RandomState): Table {
  const unseen = [...FULL_DECK];
  for (const card of [...board.played, ...hand]) unseen.splice(unseen.indexOf(card), 1);
  const pile = shuffle(random, unseen);
  const theirs = pile.splice(0, HAND_SIZE);
  const hands = seat === 'north' ? { north: hand, south: theirs } : { north: theirs, south: hand };
  // The rest of the pile stands for the cards that passes have burnt.
  return { board, hands, deck: pile.slice(0, deckSize) };
}

export const duelBot = (iterations: number): Bot<View, Move> => mctsBot(duel, { imagine, iterations });
