/** Skirmishes with about 100 kB more state, of several shapes, which each turn also changes. */
import { fight, setUp, type Skirmish, skirmish } from './skirmish.js';

function skirmishWith<World>(create: () => World, change: (world: World, round: number) => unknown): typeof skirmish {
  return {
    ...skirmish,
    create: (setup) => ({ ...setUp(setup), world: create() }),
    resolveTurn(state: Skirmish & { world: World }, orders) {
      change(state.world, state.round);
      return fight(state, orders);
    },
  };
}

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Scattered over the list from turn to turn. */
const oneOf = <Item>(items: readonly Item[], round: number): Item => items[(round * 7919) % items.length]!;
const fiveOf = <Item>(items: readonly Item[], round: number): Item[] => times(5, (n) => oneOf(items, 5 * round + n));

interface Unit {
  id: number;
  kind: string;
  hp: number;
  at: { x: number; y: number };
  tags: string[];
  speed: number;
  owner: string;
}

function unit(id: number): Unit {
  return { id, kind: 'archer', hp: 10, at: { x: id % 9, y: 3 }, tags: ['a', 'b'], speed: 1.5, owner: `p${id % 4}` };
}

const IDS = times(1000, (id) => `u${id}`);

/** Cut back now and then, so that its size does not depend on how long it is timed. */
function grow<Line>(log: Line[], line: Line, length: number): void {
  if (log.push(line) > length + 100) log.length = length - 100;
}

function stocks(good: string): typeof skirmish {
  return skirmishWith(
    () => JSON.parse(`[${times(5000, () => `{"stock":{"${good}":1}}`).join()}]`) as { stock: Record<string, number> }[],
    (tiles, round) => (oneOf(tiles, round).stock[good]! ^= 1),
  );
}

export const LARGE_GAMES: Record<string, typeof skirmish> = {
  'a cell of a grid changes': skirmishWith(
    () => times(220, (y) => times(220, (x) => (x * y) % 7)),
    (grid, round) => (oneOf(grid, round)[round % 219]! ^= 1),
  ),
  'five units by id change': skirmishWith(
    () => Object.fromEntries(IDS.map((id, index) => [id, unit(index)])),
    (units, round) => fiveOf(IDS, round).forEach((id) => (units[id]!.hp ^= 1)),
  ),
  'a log of texts grows': skirmishWith(
    () => times(2500, (round) => `round ${round}: p0 strikes p1 for 3 damage`),
    (log, round) => grow(log, `round ${round}: p1 steps aside`, 2500),
  ),
  'stocks by name': stocks('iron'),
  'stocks by number': stocks('910'),
};
