// Two cooks work at once, with a counter between them. Soup takes two chopped onions, and burns if it is left.
import { createRandom, randomInt } from 'quiesce';
import { DIRECTIONS, note, plant, STEPS } from './planted.js';

/** Onions, board, counter, pot, dishes, window and bins (x). Stepping towards one uses it. */
const MAP = ['#O###P#', 'B..C..W', '#..#..#', '#x##Dx#'];

export const kitchen = plant({
  id: 'kitchen',
  seats: ['chef', 'porter'],
  create: (seed) => ({
    tick: 0,
    cooks: [
      { x: 4, y: 2, holds: '', steps: 0 },
      { x: 2, y: 2, holds: '', steps: 0 },
    ],
    counter: '',
    chops: 0,
    pot: { onions: 0, heat: 0 },
    tickets: [{ table: 1, due: 45 }],
    streak: 0,
    tips: 0,
    reviews: [] as { table: number; stars: number }[],
    dice: createRandom(seed),
  }),
  isOver: ({ tick }) => tick >= 150,
  commands: () => [...DIRECTIONS, 'wait' as const],
  play(state, commands, fault) {
    const { pot, tickets, dice } = state;
    state.tick++;
    for (const [index, command] of commands.entries()) {
      if (command === 'wait') continue;
      const cook = state.cooks[index]!;
      const [x, y] = [cook.x + STEPS[command][0], cook.y + STEPS[command][1]];
      const tile = MAP[y]![x];
      if (tile === '.') Object.assign(cook, { x, y, steps: cook.steps + 1 });
      else if (tile === 'x') cook.holds = '';
      else if (tile === 'O') cook.holds ||= 'onion';
      else if (tile === 'D') cook.holds ||= 'dish';
      else if (tile === 'C') [cook.holds, state.counter] = [state.counter, cook.holds];
      else if (tile === 'B' && cook.holds === 'onion') {
        state.chops = (state.chops + 1) % 2;
        if (state.chops === 0) cook.holds = 'slices';
      } else if (tile === 'P' && cook.holds === 'slices' && pot.onions < 2) {
        pot.onions++;
        cook.holds = '';
      } else if (tile === 'P' && cook.holds === 'dish' && pot.heat >= 5) {
        cook.holds = pot.heat > 12 ? 'cinders' : 'soup';
        Object.assign(pot, { onions: 0, heat: 0 });
      } else if (tile === 'W' && cook.holds === 'soup' && tickets.length > 0) {
        cook.holds = '';
        note(state.reviews, { table: tickets.shift()!.table, stars: randomInt(dice, 3, 5) }, 5);
        state.tips += ++state.streak * randomInt(dice, 2, 6);
        if (state.streak === 2) fault('the bonus for a streak reads a ticket that is gone');
      }
    }
    if (pot.onions === 2) pot.heat++;
    if (tickets[0] && tickets[0].due <= state.tick) {
      note(state.reviews, { table: tickets.shift()!.table, stars: 1 }, 5);
      state.streak = 0;
    }
    if (tickets.length === 0 || (tickets.length < 3 && randomInt(dice, 1, 25) === 1))
      tickets.push({
        table: randomInt(dice, 1, 8),
        due: (tickets.at(-1)?.due ?? state.tick) + randomInt(dice, 32, 40),
      });
  },
});
