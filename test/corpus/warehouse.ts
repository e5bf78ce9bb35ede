// Sokoban, with the moves kept for an undo button. A careless push cannot be taken back.
import { DIRECTIONS, plant, STEPS } from './planted.js';

const MAP = [
  '##########',
  '#   #    #',
  '#        #',
  '#  ## #  #',
  '#   # # .#',
  '#       .#',
  '#   #   .#',
  '##########',
];

export const warehouse = plant({
  id: 'warehouse',
  create: () => ({
    keeper: [1, 1],
    crates: [
      [2, 2],
      [2, 5],
      [6, 2],
    ],
    pushes: 0,
    moves: '',
  }),
  isOver: ({ moves }) => moves.length >= 200,
  commands: () => DIRECTIONS,
  play(state, [direction], fault) {
    const [dx, dy] = STEPS[direction!];
    const beyond = ([x, y]: number[]): number[] => [x! + dx, y! + dy];
    const crateAt = ([x, y]: number[]): number => state.crates.findIndex((crate) => crate[0] === x && crate[1] === y);
    const tileAt = ([x, y]: number[]): string => MAP[y!]![x!]!;
    state.moves += direction![0];
    const to = beyond(state.keeper);
    const pushed = crateAt(to);
    if (tileAt(to) === '#') return;
    if (pushed !== -1) {
      if (tileAt(beyond(to)) === '#' || crateAt(beyond(to)) !== -1) return;
      state.crates[pushed] = beyond(to);
      state.pushes++;
    }
    state.keeper = to;
    if (state.crates.every((crate) => tileAt(crate) === '.')) fault('there is no next level');
  },
});
