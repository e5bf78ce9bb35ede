// Simultaneous orders. Three fleets of about one size meet at a star, and its loot is shared among no survivors.
import { createRandom, randomInt } from 'quiesce';
import { plant, sum, upTo } from '../planted.js';

const SEATS = ['blue', 'green', 'red'];
const STARS = 12;

export const armada = plant({
  id: 'armada',
  seats: SEATS,
  create(seed) {
    const dice = createRandom(seed);
    return {
      turn: 0,
      ore: upTo(STARS).map(() => randomInt(dice, 0, 9)),
      fleets: SEATS.map((_, side) => ({ star: 4 * side, ships: randomInt(dice, 20, 60), credits: 0 })),
      dice,
    };
  },
  isOver: ({ turn }) => turn >= 40,
  commands({ fleets }, seat) {
    const { star, credits } = fleets[SEATS.indexOf(seat)]!;
    const moves = [0, 1, 5, STARS - 1].map((jump) => ({ to: (star + jump) % STARS, build: 0 }));
    return credits >= 5 ? [...moves, { to: star, build: Math.floor(credits) }] : moves;
  },
  play(state, orders) {
    const { fleets, ore, dice } = state;
    for (const [side, { to, build }] of orders.entries()) {
      const fleet = fleets[side]!;
      fleet.star = to;
      fleet.ships += build;
      fleet.credits -= build;
    }
    for (const star of new Set(fleets.map((fleet) => fleet.star))) {
      const present = fleets.filter((fleet) => fleet.star === star);
      const total = sum(present.map(({ ships }) => ships));
      for (const fleet of present) fleet.ships = Math.max(0, fleet.ships - Math.floor((total - fleet.ships) * 0.55));
      const survivors = sum(present.map(({ ships }) => ships));
      if (total === 0 || (state.fixed && survivors === 0)) continue;
      for (const fleet of present) fleet.credits += (ore[star]! * fleet.ships) / survivors;
      ore[star] = randomInt(dice, 0, 9);
    }
    for (const fleet of fleets) fleet.ships += randomInt(dice, 1, 3);
    state.turn++;
  },
});
