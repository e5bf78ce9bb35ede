import fc from 'fast-check';
import {
  createHost,
  createRandom,
  GameRegistry,
  memoryStore,
  randomFloat,
  randomInt,
  randomPick,
  TurnClient,
} from 'quiesce';
import { vi } from 'vitest';
import { auction, orderOf, styles } from './auction.js';
import { Faults, InjectedFault, sleep } from './faults.js';
import { Ledger } from './ledger.js';
import { play } from './player.js';

const TURN_MS = 400;
const GIVE_UP_MS = 120_000;

export const FAULTS = [
  'long delay',
  'request dropped',
  'request duplicated',
  'reply dropped',
  'store fails before',
  'store fails after a write',
  'store fails, and writes later',
  'host restarts',
];

export const scenarios = fc.record({
  seed: fc.noShrink(fc.integer()),
  hosts: fc.integer({ min: 1, max: 3 }),
  retries: fc.integer({ min: 0, max: 3 }),
  odds: fc.record(Object.fromEntries(FAULTS.map((fault) => [fault, fc.constantFrom(0, 0.03, 0.15)]))),
  tables: fc.array(
    fc.record({
      style: fc.constantFrom(...styles),
      seats: fc.integer({ min: 2, max: 4 }),
      rounds: fc.integer({ min: 1, max: 6 }),
      timed: fc.boolean(),
      secondDevice: fc.boolean(),
    }),
    { minLength: 1, maxLength: 3 },
  ),
});

/**
 * Plays a scenario's games to their end in simulated time, and throws if a guarantee is broken. The other options
 * swap a part for a broken one.
 */
export async function simulate(
  scenario,
  { count = () => {}, store = memoryStore(), game = auction, Client = TurnClient } = {},
) {
  const random = createRandom(scenario.seed);
  const faults = new Faults(random, scenario.odds, count);
  const registry = new GameRegistry();
  registry.register(game);
  const operator = createHost({ registry, store });

  function startHost() {
    const skew = randomInt(random, -20, 20);
    return createHost({ registry, store: faults.store(store), now: () => Date.now() + skew });
  }
  const hosts = Array.from({ length: scenario.hosts }, startHost);
  function anyHost() {
    if (faults.strikes('host restarts')) hosts[randomInt(random, 0, hosts.length - 1)] = startHost();
    return randomPick(random, hosts);
  }

  function think({ extensions: { session } }) {
    const waitsForTheDeadline = session.deadline !== undefined && randomFloat(random) < 0.4;
    return sleep(
      waitsForTheDeadline ? session.deadline - Date.now() - randomInt(random, 0, 40) : randomInt(random, 0, 30),
    );
  }

  async function playTable({ style, seats: seatCount, rounds, timed, secondDevice }, index) {
    const { sessionId, seats } = await operator.create({
      game: game.id,
      version: game.version,
      sessionId: `table-${index}`,
      seed: 1,
      config: { order: orderOf(style, seatCount, rounds) },
      turnTimeoutMs: timed ? TURN_MS : undefined,
    });
    const ledger = new Ledger();
    const sharedSeats = secondDevice ? [seats[0]] : [];
    const onJam = (revision) => anyHost().voidTurn(sessionId, revision);
    const isLoss = (error) => error instanceof InjectedFault;
    const sweeper = timed && setInterval(() => void Promise.allSettled([anyHost().expire(sessionId)]), TURN_MS / 2);
    await Promise.all(
      [...seats, ...sharedSeats].map((seat) => {
        const transport = faults.network(seat, () => ledger.overhear(anyHost().seat(sessionId, seat)));
        const client = new Client(transport, { retries: scenario.retries, pollMs: seat === 'watcher' ? 500 : 80 });
        return play(client, { seat, ledger, random, think, onJam, isLoss });
      }),
    );
    clearInterval(sweeper);
    return { sessionId, ledger, sharedSeats };
  }

  const tables = await inSimulatedTime(random, () => Promise.all(scenario.tables.map(playTable)));
  for (const { sessionId, ledger, sharedSeats } of tables) {
    const replay = await operator.replay(sessionId);
    ledger.check(replay, sharedSeats);
    for (const { fate = 'unknown' } of ledger.bids.values()) count(fate);
    for (const turn of replay.turns) count(turn.voided ? 'voided' : turn.defaulted ? 'expired' : 'resolved');
  }
}

/** Also waits for the stragglers: a copy of a request may arrive long after the game has ended. */
async function inSimulatedTime(random, run) {
  const platformRandom = Math.random;
  Math.random = () => randomFloat(random);
  vi.useFakeTimers({ now: 0 });
  try {
    let outcome;
    void Promise.allSettled([run()]).then(([settled]) => (outcome = settled));
    while (outcome === undefined || vi.getTimerCount() > 0) {
      if (outcome?.status === 'rejected') throw outcome.reason;
      if (Date.now() > GIVE_UP_MS) throw new Error('the games never end');
      await vi.advanceTimersByTimeAsync(1000);
    }
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  } finally {
    vi.useRealTimers();
    Math.random = platformRandom;
  }
}
