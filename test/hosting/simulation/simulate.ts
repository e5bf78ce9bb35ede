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
import { threeMethods } from '../host/table.js';
import { auction, orderOf, styles } from './auction.js';
import { Clerk, SKEW_MS } from './clerk.js';
import { Faults, InjectedFault, sleep, STORE_TIMEOUT_MS } from './faults.js';
import { Ledger } from './ledger.js';
import { play, watch } from './player.js';

const TURN_MS = 400;
const GIVE_UP_MS = 600_000;

export const FAULTS = [
  'long delay',
  'request dropped',
  'request duplicated',
  'reply dropped',
  'store fails before',
  'store fails after a write',
  'store fails, and writes later',
  'store hangs, and goes on later',
  'host restarts',
];

export const scenarios = fc.record({
  seed: fc.noShrink(fc.integer()),
  hosts: fc.integer({ min: 1, max: 3 }),
  hasThreeMethods: fc.boolean(),
  retries: fc.integer({ min: 0, max: 3 }),
  odds: fc.record(Object.fromEntries(FAULTS.map((fault) => [fault, fc.constantFrom(0, 0.03, 0.15)]))),
  tables: fc.array(
    fc.record({
      style: fc.constantFrom(...styles),
      seats: fc.integer({ min: 2, max: 4 }),
      // The longest games pass a checkpoint of history.
      rounds: fc.constantFrom(1, 2, 3, 4, 5, 14),
      clock: fc.constantFrom('none', 'session', 'game'),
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
  { count = () => {}, store = memoryStore(), game = auction, Client = TurnClient, makeHost = createHost } = {},
) {
  const random = createRandom(scenario.seed);
  const faults = new Faults(random, scenario.odds, count);
  const registry = new GameRegistry();
  registry.register(game);
  const clerks = new Map();
  const witnessed = {
    ...(scenario.hasThreeMethods ? threeMethods(store) : store),
    async commit(id, version, ...texts) {
      const won = await store.commit(id, version, ...texts);
      if (won) clerks.get(id).witness(...texts);
      return won;
    },
  };
  const operator = createHost({ registry, store: witnessed });

  function startHost() {
    const skew = randomInt(random, -SKEW_MS, SKEW_MS);
    return makeHost({
      registry,
      store: faults.store(witnessed),
      storeTimeoutMs: STORE_TIMEOUT_MS,
      now: () => Date.now() + skew,
      onError: (_, { sessionId, revision }) => clerks.get(sessionId).failures.push(revision),
    });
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

  /** Expires turns, and moves or stops some deadlines: each revision's once at most, so that it knows where it is. */
  function startOperator(sessionId, clerk) {
    let lastTried = -1;
    async function look() {
      const revision = (await store.turns(sessionId)).length;
      if (revision <= lastTried || randomFloat(random) < 0.7) return anyHost().expire(sessionId);
      lastTried = revision;
      const at = randomPick(random, [null, Date.now(), Date.now() + 2 * TURN_MS]);
      if (await anyHost().setDeadline(sessionId, at, revision)) clerk.moved.set(revision, at);
    }
    return setInterval(() => void look().catch((error) => isLoss(error) || Promise.reject(error)), TURN_MS / 2);
  }

  async function playTable({ style, seats: seatCount, rounds, clock, secondDevice }, index) {
    const sessionId = `table-${index}`;
    const [ledger, clerk] = [new Ledger(), new Clerk()];
    clerks.set(sessionId, clerk);
    const { seats } = await operator.create({
      game: game.id,
      version: game.version,
      sessionId,
      seed: 1,
      config: { order: orderOf(style, seatCount, rounds), turnMs: clock === 'game' ? TURN_MS : undefined },
      turnTimeoutMs: clock === 'session' ? TURN_MS : undefined,
    });
    const sharedSeats = secondDevice ? [seats[0]] : [];
    const onJam = (revision) => anyHost().voidTurn(sessionId, revision);
    const looking = clock !== 'none' && startOperator(sessionId, clerk);
    await Promise.all(
      [...seats, ...sharedSeats].flatMap((seat, device) => {
        const transport = faults.network(seat, () => ledger.overhear(anyHost().seat(sessionId, seat)));
        const client = new Client(transport, { retries: scenario.retries, pollMs: 80 });
        const person = { seat, ledger, random, think, onJam, isLoss };
        return [
          seat !== 'watcher' && play(client, person),
          (device === 1 || seat === 'watcher') && watch(client, person),
        ];
      }),
    );
    clearInterval(looking);
    return { sessionId, ledger, clerk, sharedSeats };
  }

  const tables = await inSimulatedTime(random, () => Promise.all(scenario.tables.map(playTable)));
  for (const { sessionId, ledger, clerk, sharedSeats } of tables) {
    const replay = await operator.replay(sessionId);
    ledger.check(replay, sharedSeats);
    clerk.check(replay, ledger.bids, TURN_MS);
    for (const { fate = 'unknown' } of ledger.bids.values()) count(fate);
    for (const turn of replay.turns) count(describeRecord(turn));
    for (const at of clerk.moved.values()) count(at === null ? 'clock stopped' : 'deadline moved');
    for (const view of ledger.watches.flatMap(({ views }) => views))
      if (!view.extensions.session.stamp) count('caught up');
  }
}

function isLoss(error) {
  return error instanceof InjectedFault || error.code === 'busy' || error.message.includes('took over');
}

function describeRecord({ interrupt, intents, voided, defaulted, dropped }) {
  const parts = [interrupt && 'interrupted', dropped && 'dropped', voided && 'voided'];
  return [...parts, intents.length > 0 && (defaulted ? 'expired' : 'resolved')].filter(Boolean).join(' and ');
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
