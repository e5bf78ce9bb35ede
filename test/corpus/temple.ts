// Two explorers move at once, in two corridors. Each gate opens while the other explorer stands on its plate.
import { createRandom, randomInt } from 'quiesce';
import { DIRECTIONS, plant, STEPS } from './planted.js';

const MAP = [
  '###################',
  '#...#..b#....#...*#',
  '#...A...#.#..C.#..#',
  '#...#.....#..#d#..#',
  '###################',
  '#..a#...#..c#...#*#',
  '#.#...#.B...#.#...#',
  '#...#...#...D...#.#',
  '###################',
];

export const temple = plant({
  id: 'temple',
  seats: ['moon', 'sun'],
  create: (seed) => ({
    tick: 0,
    explorers: {
      moon: { row: 1, column: 1, said: 'wait' },
      sun: { row: 7, column: 1, said: 'wait' },
    },
    torches: [5, 5, 5, 5],
    events: [] as { tick: number; who: string; kind: string }[],
    dice: createRandom(seed),
  }),
  isOver: ({ tick }) => tick >= 200,
  commands: () => [...DIRECTIONS, 'wait' as const],
  play(state, commands, fault) {
    const tiles = (): string[] => Object.values(state.explorers).map(({ row, column }) => MAP[row]![column]!);
    const pressed = tiles();
    state.tick++;
    state.events = [];
    state.torches = state.torches.map(() => randomInt(state.dice, 3, 7));
    for (const [place, [who, explorer]] of Object.entries(state.explorers).entries()) {
      const command = commands[place]!;
      explorer.said = command;
      if (command === 'wait') continue;
      const [dx, dy] = STEPS[command];
      const tile = MAP[explorer.row + dy]![explorer.column + dx]!;
      const isShut = tile === '#' || (/[A-D]/.test(tile) && !pressed.includes(tile.toLowerCase()));
      state.events.push({ tick: state.tick, who, kind: isShut ? 'bump' : 'step' });
      if (!isShut) Object.assign(explorer, { row: explorer.row + dy, column: explorer.column + dx });
    }
    if (tiles().every((tile) => tile === '*')) fault('both explorers take the one idol');
  },
});
