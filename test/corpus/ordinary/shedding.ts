// A shedding game. A penalty reshuffles the pile once, and forgets that even the new deck may be too short.
import { createRandom, shuffle } from 'quiesce';
import { plant, sum, upTo } from '../planted.js';

const SEATS = ['ann', 'bob', 'cy', 'di'];
const DRAW_TWO = 9;
const DRAW_FOUR = 10;
const CARDS = ['red', 'green', 'blue', 'gold'].flatMap((colour) => upTo(11).map((rank) => ({ colour, rank })));

export const shedding = plant({
  id: 'shedding',
  seats: SEATS,
  create(seed) {
    const dice = createRandom(seed);
    const deck = shuffle(dice, structuredClone(CARDS));
    return { turn: 0, hands: SEATS.map(() => deck.splice(0, 6)), pile: deck.splice(0, 1), deck, dice };
  },
  isOver: ({ turn, hands }) => turn >= 66 || hands.some(({ length }) => length === 0),
  toMove: ({ turn }) => SEATS[turn % 4]!,
  commands({ turn, hands, pile }) {
    const top = pile.at(-1)!;
    const plays = hands[turn % 4]!.flatMap(({ colour, rank }, card) =>
      colour === top.colour || rank === top.rank ? [card] : [],
    );
    return plays.length > 0 ? plays : [-1];
  },
  play(state, [card]) {
    const { hands, pile } = state;
    const draw = (seat: number, count: number): void => {
      if (state.deck.length < count) state.deck.push(...shuffle(state.dice, pile.splice(0, pile.length - 1)));
      const drawn = state.fixed || count === 1 ? Math.min(count, state.deck.length) : count;
      for (let left = drawn; left > 0; left--) hands[seat % 4]!.push(state.deck.pop()!);
    };
    if (card === -1) return draw(state.turn++, 1);
    pile.push(...hands[state.turn++ % 4]!.splice(card!, 1));
    const { rank } = pile.at(-1)!;
    if (rank === DRAW_TWO || rank === DRAW_FOUR) draw(state.turn++, rank === DRAW_TWO ? 2 : 4);
  },
  invariant: ({ hands, pile, deck }) => sum([...hands, pile, deck].map(({ length }) => length)) === CARDS.length,
});
