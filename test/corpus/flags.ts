// Capture the flag, by turns, with three runners a side. A runner who is tagged in the other half starts again.
import { createRandom, randomInt } from 'quiesce';
import { DIRECTIONS, plant, STEPS } from './planted.js';

const WIDTH = 13;
const FIELD = [
  '#############',
  '#...#...#...#',
  '#.#...#...#.#',
  '#.#.#...#.#.#',
  '#...#.#.#...#',
  '#############',
].join('');
const BASES: Record<string, number> = { left: 2 * WIDTH + 1, right: 3 * WIDTH + 11 };
const HOMES: Record<string, number[]> = {
  left: [1, 2, 4].map((row) => row * WIDTH + 3),
  right: [1, 2, 4].map((row) => row * WIDTH + 9),
};

const sideOf = (ply: number): string => (ply % 2 === 0 ? 'left' : 'right');
const halfOf = (cell: number): string => (cell % WIDTH <= 6 ? 'left' : 'right');

export const flags = plant({
  id: 'flags',
  seats: ['left', 'right'],
  create: (seed) => ({
    ply: 0,
    runners: Object.entries(HOMES).flatMap(([side, homes]) =>
      homes.map((home, number) => ({ id: `${side}${number}`, side, home, cell: home, hasFlag: false, metres: 0 })),
    ),
    tags: { left: 0, right: 0 } as Record<string, number>,
    crowd: 50,
    lastMove: null as { runner: string; direction: string } | null,
    dice: createRandom(seed),
  }),
  isOver: ({ ply }) => ply >= 160,
  toMove: ({ ply }) => sideOf(ply),
  commands: ({ ply }) =>
    [0, 1, 2].flatMap((number) => DIRECTIONS.map((direction) => ({ runner: `${sideOf(ply)}${number}`, direction }))),
  play(state, [move], fault) {
    const runner = state.runners.find(({ id }) => id === move!.runner)!;
    const [dx, dy] = STEPS[move!.direction];
    const to = runner.cell + dx + dy * WIDTH;
    state.lastMove = move!;
    state.crowd += randomInt(state.dice, -2, 2);
    state.ply++;
    if (FIELD[to] === '#') return;
    runner.cell = to;
    runner.metres++;
    const rival = state.runners.find(({ cell, side }) => cell === to && side !== runner.side);
    if (rival) {
      const tagged = halfOf(to) === runner.side ? rival : runner;
      Object.assign(tagged, { cell: tagged.home, hasFlag: false });
      state.tags[halfOf(to)]!++;
    }
    runner.hasFlag ||= runner.cell === BASES[sideOf(state.ply)];
    if (runner.hasFlag && runner.cell === BASES[runner.side]) fault('the flag is never put back');
  },
});
