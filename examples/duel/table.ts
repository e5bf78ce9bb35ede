import { type PausedSettlement, type RandomState, shuffle } from 'quiesce';
import type { Job } from './effects.js';

export const SEATS = ['north', 'south'] as const;
export type Seat = (typeof SEATS)[number];
export const LANES = [0, 1, 2];
export const HAND_SIZE = 3;
const CLOCK_MS = 5 * 60_000;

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
  /** The time left for the whole game, as it stood after the last command. */
  clockMs: number;
  lanes: (Creature | null)[];
}

/** A curse waits for this seat to choose among these lanes. */
export interface Question {
  seat: Seat;
  lanes: number[];
  /** Set only on the way from the command to the job that asked. */
  answer?: number;
}

/** Something that happened, for a page to tell or animate. */
export type Happening =
  | { kind: 'play' | 'strike' | 'death'; seat: Seat; lane: number; card: Card }
  | { kind: 'damage'; seat: Seat; lane: number; card: Card; amount: number }
  | { kind: 'wound'; seat: Seat; amount: number }
  | { kind: 'pass' | 'curse' | 'resign' | 'flag'; seat: Seat };

/** All that lies face up. */
export interface Board {
  /** Counts from 1. A question and its answer are within one turn. */
  turn: number;
  /** Whose turn it is, though a question may be for the other seat. */
  toMove: Seat;
  phase: 'play' | 'strike';
  question: Question | null;
  sides: Record<Seat, Side>;
  /** Every card played so far, dead or alive. */
  played: Card[];
  /** Who has resigned or run out of time. */
  forfeited: Seat | null;
  /** The last command, and then what it set off. A host's history has the earlier ones, so the state does not grow. */
  events: Happening[];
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
  const side = (life: number): Side => ({ life, clockMs: CLOCK_MS, lanes: LANES.map(() => null) });
  return {
    board: {
      turn: 1,
      toMove: 'north',
      phase: 'play',
      question: null,
      // South's extra life makes up for moving second.
      sides: { north: side(12), south: side(14) },
      played: [],
      forfeited: null,
      events: [],
    },
    hands: { north: deck.splice(0, HAND_SIZE), south: deck.splice(0, HAND_SIZE) },
    deck,
    paused: null,
  };
}
