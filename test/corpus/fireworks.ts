// A cooperative card game for three, by turns. Each colour is built from one to five, and a third misplay ends it.
import { createRandom, shuffle } from 'quiesce';
import { note, plant } from './planted.js';

const SEATS = ['centre', 'left', 'right'];
const COLOURS = ['blue', 'green', 'red', 'white'];
const RANKS = [1, 1, 1, 2, 2, 3, 3, 4, 4, 5];

type Move = { type: 'play' | 'discard'; slot: number } | { type: 'tell'; to: number; about: 'colour' | 'rank' };

export const fireworks = plant({
  id: 'fireworks',
  seats: SEATS,
  create(seed) {
    const dice = createRandom(seed);
    const cards = COLOURS.flatMap((colour) => RANKS.map((rank) => ({ colour, rank, told: [] as string[] })));
    const deck = shuffle(dice, cards);
    return {
      turn: 0,
      hands: SEATS.map(() => deck.splice(0, 4)),
      deck,
      sky: Object.fromEntries(COLOURS.map((colour) => [colour, 0])),
      discards: [] as string[],
      clues: 8,
      fuses: 3,
      lastTurns: SEATS.length,
      log: [] as string[],
      dice,
    };
  },
  isOver: ({ fuses, lastTurns }) => fuses === 0 || lastTurns === 0,
  toMove: ({ turn }) => SEATS[turn % SEATS.length]!,
  commands({ turn, hands, clues }) {
    const own = turn % SEATS.length;
    const moves = hands[own]!.map((_, slot): Move => ({ type: 'play', slot }));
    if (clues < 8) moves.push(...hands[own]!.map((_, slot): Move => ({ type: 'discard', slot })));
    for (const to of SEATS.keys()) {
      if (clues > 0 && to !== own)
        moves.push({ type: 'tell', to, about: 'colour' }, { type: 'tell', to, about: 'rank' });
    }
    return moves;
  },
  play(state, [command], fault) {
    const { hands, deck, sky, log } = state;
    const move = command!;
    const own = state.turn++ % SEATS.length;
    if (deck.length === 0) state.lastTurns--;
    if (move.type === 'tell') {
      // A clue names the newest card's colour or rank, and marks every card that shares it.
      const { to, about } = move;
      const value = hands[to]!.at(-1)![about];
      for (const card of hands[to]!) if (card[about] === value && !card.told.includes(about)) card.told.push(about);
      state.clues--;
      note(log, `${SEATS[own]} tells ${SEATS[to]} of ${value}.`, 6);
      return;
    }
    const { colour, rank } = hands[own]!.splice(move.slot, 1)[0]!;
    hands[own]!.push(...deck.splice(0, 1));
    note(log, `${SEATS[own]} ${move.type}s the ${colour} ${rank}.`, 6);
    if (move.type === 'play' && sky[colour] === rank - 1) {
      sky[colour] = rank;
      if (rank === 5) state.clues = Math.min(8, state.clues + 1);
      if (COLOURS.filter((one) => sky[one] === 5).length === 3) fault('the finale has room for only two rockets');
    } else {
      state.discards.push(`${colour} ${rank}`);
      if (move.type === 'play') state.fuses--;
      else state.clues++;
    }
  },
});
