// A tactics game with fog, of about 67 kB. Each fault shows a hidden raider in about a tenth of the states, all late.
import { createRandom, type GameDefinition, randomInt, randomPick, type RandomState } from 'quiesce';
import { DIRECTIONS, type Direction, STEPS, upTo } from './planted.js';

const SIZE = 42;
const SIGHT = 5;
const TURNS = 200;

interface Unit {
  x: number;
  y: number;
  hp: number;
}

export interface Field {
  turn: number;
  tiles: { ground: string; height: number; seen: 0 | 1 }[];
  scout: Unit;
  raiders: Unit[];
  weather: 'clear' | 'storm' | 'mist';
  dice: RandomState;
}

/** When the fog lets a far raider through. */
export const FOG_FAULTS = {
  'a storm after nightfall': ({ turn, weather }: Field) => turn >= 140 && weather === 'storm',
  'the last watch': ({ turn }: Field) => turn >= 186,
  'high ground at dusk': ({ turn, tiles, scout }: Field) =>
    turn >= 100 && tiles[scout.y * SIZE + scout.x]!.height === 3,
};

const isNear = (a: Unit, b: Unit): boolean => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) <= SIGHT;

function walk(unit: Unit, direction: Direction): void {
  const [dx, dy] = STEPS[direction];
  unit.x = (unit.x + dx + SIZE) % SIZE;
  unit.y = (unit.y + dy + SIZE) % SIZE;
}

export function skirmish(fogFails: (field: Field) => boolean): GameDefinition<undefined, Field, unknown, Direction> {
  return {
    id: 'skirmish',
    version: '1',
    create(_config, seed) {
      const dice = createRandom(seed);
      const unit = (): Unit => ({ x: randomInt(dice, 0, SIZE - 1), y: randomInt(dice, 0, SIZE - 1), hp: 9 });
      const tiles = upTo(SIZE * SIZE).map(() => {
        return { ground: randomPick(dice, ['grass', 'mud']), height: randomInt(dice, 0, 3), seen: 0 as const };
      });
      return { turn: 0, tiles, scout: unit(), raiders: upTo(12).map(unit), weather: 'clear', dice };
    },
    participants: ({ turn }) => (turn < TURNS ? ['scout'] : []),
    observe(field) {
      const { scout, raiders, tiles, weather } = field;
      const shown = raiders.filter((raider) => isNear(raider, scout) || fogFails(field));
      return { scout, weather, raiders: shown, tiles: tiles.filter(({ seen }) => seen) };
    },
    legalCommands: () => DIRECTIONS,
    isCommandLegal: (_field, _seat, command) => DIRECTIONS.includes(command),
    resolveTurn(field, [intent]) {
      const { scout, raiders, tiles, dice } = field;
      field.turn++;
      walk(scout, intent!.command);
      tiles[scout.y * SIZE + scout.x]!.seen = 1;
      for (const raider of raiders) walk(raider, randomPick(dice, DIRECTIONS));
      if (field.turn % 5 === 0) field.weather = randomPick(dice, ['clear', 'storm', 'mist']);
      return field;
    },
  };
}

export function woundHiddenRaiders({ raiders, scout }: Field): void {
  for (const raider of raiders) if (!isNear(raider, scout)) raider.hp--;
}
