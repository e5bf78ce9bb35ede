// A roguelike. A blink scroll looks for a free cell before the monsters have moved, and lands the hero after.
import { createRandom, randomInt, randomPick } from 'quiesce';
import { DIRECTIONS, type Direction, note, plant, STEPS, upTo } from '../planted.js';

const SIZE = 24;

interface Point {
  x: number;
  y: number;
}

const isAt = (one: Point, other: Point): boolean => one.x === other.x && one.y === other.y;
const beside = ({ x, y }: Point, way: Direction): Point => ({ x: x + STEPS[way][0], y: y + STEPS[way][1] });

export const crawl = plant({
  id: 'crawl',
  create(seed) {
    const dice = createRandom(seed);
    const isWall = (x: number, y: number): boolean => x % (SIZE - 1) === 0 || y % (SIZE - 1) === 0 || (x * y) % 7 === 3;
    return {
      turn: 0,
      map: upTo(SIZE).map((y) => upTo(SIZE).reduce((row, x) => row + (isWall(x, y) ? '#' : '.'), '')),
      hero: { x: 1, y: 1, health: 20, scrolls: 0 },
      monsters: upTo(5).map((id) => ({ id, x: 7, y: 3 + 4 * id, health: randomInt(dice, 2, 6) })),
      scroll: { x: randomInt(dice, 1, SIZE - 2), y: 7 },
      log: [] as string[],
      dice,
    };
  },
  isOver: ({ turn, hero }) => turn >= 200 || hero.health <= 0,
  commands: ({ hero }): (Direction | 'wait' | 'blink')[] => [
    ...DIRECTIONS,
    'wait',
    ...(hero.scrolls > 0 ? (['blink'] as const) : []),
  ],
  play(state, [command]) {
    const { hero, dice } = state;
    const isFree = (cell: Point): boolean =>
      state.map[cell.y]![cell.x] === '.' && ![hero, ...state.monsters].some((one) => isAt(one, cell));
    let landing: Point | undefined;
    if (command === 'blink') {
      hero.scrolls--;
      do landing = { x: randomInt(dice, 1, SIZE - 2), y: randomInt(dice, 1, SIZE - 2) };
      while (!isFree(landing));
    } else if (command !== 'wait') {
      const ahead = beside(hero, command!);
      const foe = state.monsters.find((one) => isAt(one, ahead));
      if (foe) note(state.log, `you hit monster ${foe.id}, leaving ${(foe.health -= 2)}`, 6);
      else if (isFree(ahead)) Object.assign(hero, ahead);
    }
    state.monsters = state.monsters.filter(({ health }) => health > 0);
    for (const monster of state.monsters) {
      const ahead = beside(monster, randomPick(dice, DIRECTIONS));
      if (isAt(ahead, hero)) note(state.log, `monster ${monster.id} bites, leaving ${--hero.health}`, 6);
      else if (isFree(ahead)) Object.assign(monster, ahead);
    }
    if (landing && (!state.fixed || isFree(landing))) Object.assign(hero, landing);
    if (isAt(hero, state.scroll)) {
      hero.scrolls++;
      state.scroll.x = randomInt(dice, 1, SIZE - 2);
    }
    state.turn++;
  },
  invariant: ({ hero, monsters }) => !monsters.some((monster) => isAt(monster, hero)),
});
