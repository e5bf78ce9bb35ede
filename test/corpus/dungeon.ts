// A roguelike. Three keys open three doors, each far from its key, while bats wander and bite.
import { createRandom, randomInt, randomPick } from 'quiesce';
import { DIRECTIONS, note, plant, STEPS } from './planted.js';

const MAP = [
  '###############',
  '#....#...#...b#',
  '#.##.#.#.A.##.#',
  '#.#....#.#..#.#',
  '#.#.####.####.#',
  '#...#a...#....#',
  '##B############',
  '#....#....C..$#',
  '#.##...##.#####',
  '#c#..#........#',
  '###############',
];

export const dungeon = plant({
  id: 'dungeon',
  create: (seed) => ({
    turn: 0,
    hero: { x: 1, y: 1, hp: 12, xp: 0, facing: 'south' },
    keys: [] as string[],
    bats: [3, 7, 12].map((x, id) => ({ id, x, y: 3 })),
    stats: { steps: 0, bumps: 0 },
    log: [] as string[],
    dice: createRandom(seed),
  }),
  isOver: ({ turn, hero }) => turn >= 400 || hero.hp <= 0,
  commands: () => [...DIRECTIONS, 'rest' as const],
  play(state, [command], fault) {
    const { hero, keys, stats, log, dice } = state;
    state.turn++;
    if (command === 'rest') hero.hp = Math.min(12, hero.hp + 1);
    else {
      const [dx, dy] = STEPS[(hero.facing = command!)];
      const tile = MAP[hero.y + dy]![hero.x + dx]!;
      if (tile === '#' || (/[A-C]/.test(tile) && !keys.includes(tile.toLowerCase()))) {
        stats.bumps++;
        note(log, `Turn ${state.turn}: the way ${command} is shut.`, 6);
      } else {
        hero.x += dx;
        hero.y += dy;
        stats.steps++;
        if (/[a-c]/.test(tile) && !keys.includes(tile)) keys.push(tile);
        if (tile === '$') fault('the chest has no loot table');
      }
    }
    for (const bat of state.bats) {
      const [dx, dy] = STEPS[randomPick(dice, DIRECTIONS)];
      if (MAP[bat.y + dy]![bat.x + dx] !== '#') Object.assign(bat, { x: bat.x + dx, y: bat.y + dy });
      if (bat.x !== hero.x || bat.y !== hero.y) continue;
      hero.hp--;
      hero.xp += randomInt(dice, 1, 9);
      note(log, `Turn ${state.turn}: bat ${bat.id} bites.`, 6);
    }
  },
});
