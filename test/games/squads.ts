import { createRandom, type GameDefinition, randomInt, randomPick, type RandomState } from 'quiesce';

const UNITS = 5;
const WIDTH = 7;
const TURNS = 6;
const SEATS = ['a', 'b'] as const;
const STEPS = { stay: 0, north: -WIDTH, south: WIDTH, west: -1, east: 1 };

type Seat = (typeof SEATS)[number];
type Order = keyof typeof STEPS;
const ORDERS = Object.keys(STEPS) as Order[];

export interface Squads {
  turn: number;
  /** By cell, on a board whose edges join. */
  gold: number[];
  /** The cells of each seat's units. */
  units: Record<Seat, number[]>;
  mined: Record<Seat, number>;
}

const drawOrders = (random: RandomState): Order[] => Array.from({ length: UNITS }, () => randomPick(random, ORDERS));

const listRandom = createRandom('twelve');
/** All units alike, five ways, and seven mixed sets. */
const TWELVE: readonly Order[][] = [
  ...ORDERS.map((order) => new Array<Order>(UNITS).fill(order)),
  ...Array.from({ length: 7 }, () => drawOrders(listRandom)),
];

/** Both seats give five units one of five orders each, at once: 3,125 sets. Units on a cell share its gold. */
export const listedSquads: GameDefinition<undefined, Squads, Squads, Order[]> = {
  id: 'squads',
  version: '1',
  create(_config, seed) {
    const random = createRandom(seed);
    const gold = Array.from({ length: WIDTH ** 2 }, () => randomInt(random, 0, 3) ** 2);
    const squad = (): number[] => Array.from({ length: UNITS }, () => randomInt(random, 0, gold.length - 1));
    return { turn: 0, gold, units: { a: squad(), b: squad() }, mined: { a: 0, b: 0 } };
  },
  participants: ({ turn }) => (turn < TURNS ? SEATS : []),
  observe: (state) => state,
  legalCommands: () => TWELVE,
  isCommandLegal: (_state, _seat, orders) =>
    Array.isArray(orders) && orders.length === UNITS && orders.every((order) => ORDERS.includes(order)),
  resolveTurn(state, intents) {
    const { gold, units, mined } = state;
    for (const { participantId, command } of intents) {
      const seat = participantId as Seat;
      units[seat] = units[seat].map((cell, unit) => (cell + STEPS[command[unit]!] + gold.length) % gold.length);
    }
    const cells = [...units.a, ...units.b];
    for (const seat of SEATS) {
      for (const cell of units[seat]) mined[seat] += gold[cell]! / cells.filter((other) => other === cell).length;
    }
    for (const cell of cells) gold[cell] = 0;
    state.turn++;
    return state;
  },
  scores: ({ mined }) => ({ a: mined.a - mined.b, b: mined.b - mined.a }),
};

/** The same game, which says that its list is partial. */
export const squads: typeof listedSquads = {
  ...listedSquads,
  sampleCommand: (_state, _seat, random) => drawOrders(random),
};
