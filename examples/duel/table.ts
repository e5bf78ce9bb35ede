import { type PausedSettlement, type RandomState, shuffle } from 'quiesce';
import type { Job } from './effects.js';

export const SEATS = ['north', 'south'] as const;
export type Seat = (typeof SEATS)[number];
export const LANES = [0, 1, 2];
export const HAND_SIZE = 3;

/** What each card does is in `effects.ts`. */
export const CARDS = {
  archer: { attack: 1, health: 2 },
  bomb: { attack: 1, health: 1 },
  ghoul: { attack: 2, health: 2 },
  ogre: { attack: 3, health: 3 },
  thorn: { attack: 1, health: 4 },
  witch: { attack: 1, health: 1 },
};
export type Card = keyof typeof CARDS;

const ONE_OF_EACH: Card[] = ['archer', 'bomb', 'ghoul', 'ogre', 'thorn', 'witch'];
export const FULL_DECK = ONE_OF_EACH.flatMap((card) => [card, card, card, card]);

export interface Creature {
  card: Card;
  health: number;
}

/** What both players see of one of them. */
export interface Side {
  life: number;
  lanes: (Creature | null)[];
}

/** A curse waits for this seat to choose among these lanes. */
export interface Question {
  seat: Seat;
  lanes: number[];
  /** Set only on the way from the command to the job that asked. */
  answer?: number;
}

/** All that lies face up. */
export interface Board {
  /** Whose turn it is, though a question may be for the other seat. */
  toMove: Seat;
  phase: 'play' | 'strike';
  question: Question | null;
  sides: Record<Seat, Side>;
  /** Every card played so far, dead or alive. */
  played: Card[];
}

/** The secrets are kept apart from the board, so `observe` can show the board whole. */
export interface Table {
  board: Board;
  hands: Record<Seat, Card[]>;
  /** Shuffled once, so the state needs no dice. */
  deck: Card[];
  /** The rest of the chain, while there is a question. */
  paused: PausedSettlement<Job> | null;
}

export const foeOf = (seat: Seat): Seat => (seat === 'north' ? 'south' : 'north');

export function deal(random: RandomState): Table {
  const deck = shuffle(random, FULL_DECK);
  const side = (life: number): Side => ({ life, lanes: LANES.map(() => null) });
  return {
    // South's extra life makes up for moving second.
    board: { toMove: 'north', phase: 'play', question: null, sides: { north: side(12), south: side(14) }, played: [] },
    hands: { north: deck.splice(0, HAND_SIZE), south: deck.splice(0, HAND_SIZE) },
    deck,
    paused: null,
  };
}
