/**
 * Four admirals give secret orders to three ships each, in fog. Ships move at once and then fire. The owner of a sinking
 * ship is asked, in the middle of the turn, whether to blow it up. A seat may resign.
 */
import {
  createRandom,
  type GameDefinition,
  type PausedSettlement,
  randomInt,
  randomPick,
  type RandomState,
  resolveMovement,
  resumeSettlementCascade,
  runSettlementCascade,
  type SettlementResolver,
  shuffle,
} from 'quiesce';

const WIDTH = 8;
const CELLS = Array.from({ length: WIDTH * WIDTH }, (_, cell) => cell);
const HARBOURS = { blue: [9, 10, 17], gold: [14, 13, 22], green: [49, 41, 50], red: [54, 46, 53] };
const SEATS = Object.keys(HARBOURS);
const STEPS = { hold: 0, fire: 0, north: -WIDTH, east: 1, south: WIDTH, west: -1 };
const ORDERS = ['hold', 'fire', 'north', 'east', 'south', 'west'] as const;
const FATES = ['strike', 'scuttle'] as const;
const SIGHT = 2;
const TURNS = 12;

type Order = (typeof ORDERS)[number];
type Command = Record<string, Order> | (typeof FATES)[number] | 'resign';
type Job = { kind: 'hit'; key: string; ship: string; by: string } | { kind: 'sink'; key: string; policy: 'once' };

interface Ship {
  id: string;
  seat: string;
  cell: number;
  hull: number;
}

interface View {
  turn: number;
  ships: Ship[];
  points: Record<string, number>;
  resigned: string[];
  question: { seat: string; ship: string } | null;
}

interface Sea extends View {
  random: RandomState;
  paused: PausedSettlement<Job> | null;
  answer?: string;
}

const distance = (a: number, b: number): number =>
  Math.max(Math.abs((a % WIDTH) - (b % WIDTH)), Math.abs(Math.floor(a / WIDTH) - Math.floor(b / WIDTH)));
const fleetOf = ({ ships }: View, seat: string): Ship[] => ships.filter((ship) => ship.seat === seat);
const isSeen = (fleet: Ship[], cell: number): boolean => fleet.some((ship) => distance(ship.cell, cell) <= SIGHT);
const sink = (key: string): Job => ({ kind: 'sink', key, policy: 'once' });

function destination(cell: number, order: Order = 'hold'): number {
  const to = cell + STEPS[order];
  return to in CELLS && distance(cell, to) <= 1 ? to : cell;
}

function volley({ ships }: Sea, from: Ship, range: number): Job[] {
  return ships
    .filter(({ seat, cell }) => seat !== from.seat && distance(cell, from.cell) <= range)
    .map(({ id }) => ({ kind: 'hit', key: `${id} by ${from.id}`, ship: id, by: from.seat }));
}

const resolve: SettlementResolver<Sea, Job> = (job, { state: sea, enqueue, pause }) => {
  const ship = sea.ships.find(({ id }) => id === (job.kind === 'hit' ? job.ship : job.key));
  if (!ship) return;
  if (job.kind === 'hit') {
    ship.hull -= randomInt(sea.random, 1, 2);
    sea.points[job.by]!++;
    return ship.hull <= 0 && enqueue(sink(ship.id));
  }
  sea.question = sea.answer || sea.resigned.includes(ship.seat) ? null : { seat: ship.seat, ship: ship.id };
  if (sea.question) return pause();
  if (sea.answer === 'scuttle') volley(sea, ship, 1).forEach(enqueue);
  else sea.points[ship.seat]!++;
  sea.ships = sea.ships.filter((other) => other !== ship);
  delete sea.answer;
};

function settle(sea: Sea, seeds: Job[] = []): Sea {
  const options = { maxSteps: 1000, trace: false };
  const { paused = null } = sea.paused
    ? resumeSettlementCascade(sea, sea.paused, resolve, options)
    : runSettlementCascade(sea, seeds, resolve, options);
  sea.paused = paused;
  if (!paused) sea.turn++;
  return sea;
}

function ordersFor(sea: Sea, seat: string, choose: () => Order): Command {
  const orders: Record<string, Order> = {};
  for (const { id } of fleetOf(sea, seat)) orders[id] = choose();
  return orders;
}

const launch = (): Ship[] =>
  Object.entries(HARBOURS).flatMap(([seat, cells]) => cells.map((cell, n) => ({ id: seat + n, seat, cell, hull: 3 })));

export const fleets: GameDefinition<undefined, Sea, View, Command> = {
  id: 'fleets',
  version: '1',
  create: (_config, seed) => ({
    turn: 0,
    ships: launch(),
    points: Object.fromEntries(SEATS.map((seat) => [seat, 0])),
    resigned: [],
    question: null,
    random: createRandom(seed),
    paused: null,
  }),
  participants({ question, resigned, ships, turn }) {
    if (question) return [question.seat];
    const afloat = SEATS.filter((seat) => !resigned.includes(seat) && ships.some((ship) => ship.seat === seat));
    return turn < TURNS && afloat.length > 1 ? afloat : [];
  },
  observe(sea, seat) {
    const { turn, ships, points, resigned, question } = sea;
    const fleet = fleetOf(sea, seat);
    return { turn, ships: ships.filter(({ cell }) => isSeen(fleet, cell)), points, resigned, question };
  },
  legalCommands: (sea, seat) => (sea.question ? FATES : ORDERS.map((order) => ordersFor(sea, seat, () => order))),
  sampleCommand: (sea, seat, random) =>
    sea.question ? randomPick(random, FATES) : ordersFor(sea, seat, () => randomPick(random, ORDERS)),
  isCommandLegal(sea, seat, command) {
    if (sea.question) return FATES.some((fate) => fate === command);
    const fleet = fleetOf(sea, seat);
    return (
      typeof command === 'object' &&
      Object.entries(command).every(([id, order]) => ORDERS.includes(order) && fleet.some((ship) => ship.id === id))
    );
  },
  defaultCommand: ({ question }) => (question ? 'strike' : {}),
  timeoutMs: ({ question }) => (question ? 10_000 : 60_000),
  resolveTurn(sea, intents) {
    const orders: Record<string, Order> = {};
    for (const { command } of intents) {
      if (typeof command === 'string') return settle({ ...sea, answer: command });
      Object.assign(orders, command);
    }
    const { moved } = resolveMovement(
      sea.ships.map((ship) => ({ id: ship.id, from: ship.cell, to: destination(ship.cell, orders[ship.id]), ship })),
    );
    for (const { ship, to } of moved) ship.cell = to;
    const shots = sea.ships.flatMap((ship) => (orders[ship.id] === 'fire' ? volley(sea, ship, SIGHT) : []));
    return settle(sea, shots);
  },
  legalInterrupts: ({ resigned }, seat) => (resigned.includes(seat) ? [] : ['resign']),
  resolveInterrupt(sea, { participantId }) {
    sea.resigned.push(participantId);
    return sea.question?.seat === participantId ? settle(sea) : sea;
  },
  scores: ({ points }) => points,
};

/** Takes every ship that is out of sight to be afloat, somewhere in the fog. */
export function imagine(view: View, seat: string, random: RandomState): Sea {
  const fleet = fleetOf(view, seat);
  const fog = shuffle(
    random,
    CELLS.filter((cell) => !isSeen(fleet, cell)),
  );
  const unseen = launch().filter((ship) => ship.seat !== seat && !view.ships.some(({ id }) => id === ship.id));
  const ships = [...view.ships, ...unseen.slice(0, fog.length).map((ship, index) => ({ ...ship, cell: fog[index]! }))];
  const sea = { ...view, ships, random, paused: null };
  return view.question ? settle(sea, [sink(view.question.ship)]) : sea;
}
