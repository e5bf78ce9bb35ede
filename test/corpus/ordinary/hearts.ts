// Trick taking with a short deck. No penalty card may be thrown on the first trick, even by a hand that has no other.
import { createRandom, shuffle } from 'quiesce';
import { plant, sum } from '../planted.js';

const SEATS = ['east', 'north', 'south', 'west'];
const RANKS = '9TJQKA';
const DECK = [...'CDHS'].flatMap((suit) => [...RANKS].map((rank) => suit + rank));

const penaltyOf = (card: string): number => (card === 'SQ' ? 6 : Number(card[0] === 'H'));

export const hearts = plant({
  id: 'hearts',
  seats: SEATS,
  create(seed) {
    const deck = shuffle(createRandom(seed), DECK);
    const hands = SEATS.map(() => deck.splice(0, RANKS.length));
    const leader = hands.findIndex((hand) => hand.includes('C9'));
    return { hands, leader, tricks: 0, trick: [] as string[], points: [0, 0, 0, 0] };
  },
  isOver: ({ tricks }) => tricks === RANKS.length,
  toMove: ({ leader, trick }) => SEATS[(leader + trick.length) % 4]!,
  commands({ hands, tricks, trick, fixed }, seat) {
    const hand = hands[SEATS.indexOf(seat)]!;
    if (trick.length === 0) return tricks === 0 ? ['C9'] : hand;
    const following = hand.filter((card) => card[0] === trick[0]![0]);
    if (following.length > 0) return following;
    const harmless = hand.filter((card) => penaltyOf(card) === 0);
    return tricks > 0 || (fixed && harmless.length === 0) ? hand : harmless;
  },
  play(state, [card]) {
    const { trick } = state;
    const hand = state.hands[(state.leader + trick.length) % 4]!;
    trick.push(...hand.splice(hand.indexOf(card!), 1));
    if (trick.length < 4) return;
    const strengths = trick.map((one) => (one[0] === trick[0]![0] ? RANKS.indexOf(one[1]!) : -1));
    state.leader = (state.leader + strengths.indexOf(Math.max(...strengths))) % 4;
    state.points[state.leader]! += sum(trick.splice(0).map(penaltyOf));
    state.tricks++;
  },
});
