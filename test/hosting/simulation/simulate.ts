import fc from 'fast-check';
import {
  createHost,
  createRandom,
  createSocketHandler,
  memoryStore,
  randomFloat,
  randomInt,
  randomPick,
  TurnClient,
} from 'quiesce';
import { expect } from 'vitest';
import { codeOf, threeMethods } from '../host/table.js';
import { auction, orderOf, registryOf, styles } from './auction.js';
import { Clerk } from './clerk.js';
import { Cluster, WRONG_CLOCK } from './cluster.js';
import { Faults, InjectedFault, sleep } from './faults.js';
import { Ledger } from './ledger.js';
import { Mailbox } from './mailbox.js';
import { amend } from './operator.js';
import { play, watch } from './player.js';
import { overSockets } from './sockets.js';
import { inSimulatedTime } from './time.js';

export const PULSE_ID = '\tpulse';
const TURN_MS = 400;
/** Longer than a running host ever backs off. */
const CATCH_UP_MS = 340_000;

export const FAULTS = [
  'long delay',
  'request dropped',
  'request duplicated',
  'reply dropped',
  'socket breaks',
  'socket goes silent',
  'socket is never read',
  'store fails before',
  'store fails after a write',
  'store fails, and writes later',
  'store hangs, and goes on later',
  'host restarts',
  'onChange throws',
  'onChange hangs',
  'host dies in onChange',
];
export const OUTAGES = ['the store is down', 'every host is down'];

export const scenarios = fc.record({
  seed: fc.noShrink(fc.integer()),
  hosts: fc.integer({ min: 1, max: 3 }),
  hasThreeMethods: fc.constantFrom(false, false, true),
  doHostsRun: fc.constantFrom(false, true, true),
  skewMs: fc.constantFrom(20, 20, 20, 1500),
  hasWorker: fc.boolean(),
  hadWrongClock: fc.constantFrom(false, false, false, true),
  outage: fc.option(
    fc.record({ kind: fc.constantFrom(...OUTAGES), afterMs: fc.nat(1500), forMs: fc.constantFrom(3000, 8000) }),
    { freq: 3 },
  ),
  retries: fc.integer({ min: 0, max: 3 }),
  odds: fc.record(Object.fromEntries(FAULTS.map((fault) => [fault, fc.constantFrom(0, 0, 0.03, 0.15)]))),
  tables: fc.array(
    fc.record({
      style: fc.constantFrom(...styles),
      seats: fc.integer({ min: 2, max: 4 }),
      // The longest games pass a checkpoint of history.
      rounds: fc.constantFrom(1, 2, 3, 4, 5, 14),
      clock: fc.constantFrom('none', 'session', 'game'),
      secondDevice: fc.boolean(),
      hasSockets: fc.constantFrom(false, false, true),
    }),
    { minLength: 1, maxLength: 2 },
  ),
});

/**
 * Plays a scenario's games to their end in simulated time, and throws if a guarantee is broken. The other options
 * swap a part for a broken one.
 */
export async function simulate(
  scenario,
  {
    count = () => {},
    store = memoryStore(),
    game = auction,
    Client = TurnClient,
    makeHost = createHost,
    serve = createSocketHandler,
  } = {},
) {
  const random = createRandom(scenario.seed);
  const faults = new Faults(random, scenario.odds, count);
  const registry = registryOf(game);
  const clerks = new Map();
  const witnessed = {
    ...(scenario.hasThreeMethods ? threeMethods(store) : store),
    async commit(id, version, ...rest) {
      const won = await store.commit(id, version, ...rest);
      if (won) clerks.get(id)?.witness(...rest);
      return won;
    },
  };
  const owner = createHost({ registry, store: witnessed, chargesOutages: true });
  const mailbox = new Mailbox();
  const hasNotices = scenario.doHostsRun && !scenario.hasThreeMethods;
  const onError = (_, { sessionId, revision }) => clerks.get(sessionId).failures.push(revision);
  const report = (error) => void mailbox.failures.push(error);
  let cluster;
  const pick = () => cluster.pick();

  function create(sessionId, config, turnTimeoutMs) {
    clerks.set(sessionId, new Clerk());
    return owner.create({ game: game.id, version: game.version, sessionId, seed: 1, config, turnTimeoutMs });
  }

  // Nobody waits out the day that a wrong clock shows.
  const timeLeft = ({ extensions: { session } }) => Math.min(session.deadline - session.now, 5000);
  function think(view) {
    const waitsForTheDeadline = timeLeft(view) > 0 && randomFloat(random) < 0.4;
    return sleep(waitsForTheDeadline ? timeLeft(view) - randomInt(random, 0, 40) : randomInt(random, 0, 30));
  }
  const awaitDeadline = (view) => timeLeft(view) > 0 && sleep(timeLeft(view)).then(() => true);

  /** Expires turns, moves or stops deadlines, and amends: each revision once at most, so that it knows where it is. */
  function startOperator(sessionId, ledger, isTimed) {
    const clerk = clerks.get(sessionId);
    let lastTried = -1;
    async function look() {
      const { revision } = clerk.commits.at(-1);
      if (revision <= lastTried || clerk.isOver || randomFloat(random) < 0.7) {
        return isTimed && randomFloat(random) < 0.5 && pick().expire(sessionId);
      }
      lastTried = revision;
      if (!isTimed || randomFloat(random) < 0.4) return amend(pick, { sessionId, revision, ledger, random, isLoss });
      const at = randomPick(random, [null, Date.now(), Date.now() + 2 * TURN_MS]);
      clerk.tried.push(revision);
      if (await pick().setDeadline(sessionId, at, revision)) clerk.moved.set(revision, at);
    }
    return setInterval(() => void look().catch(report), TURN_MS / 2);
  }

  async function playTable({ style, seats: seatCount, rounds, clock, secondDevice, hasSockets }, index) {
    const sessionId = `table-${index}`;
    const ledger = new Ledger();
    const config = { order: orderOf(style, seatCount, rounds), turnMs: clock === 'game' ? TURN_MS : undefined };
    const { seats } = await create(sessionId, config, clock === 'session' ? TURN_MS : undefined);
    const sharedSeats = secondDevice ? [seats[0]] : [];
    const onJam = async (revision) => pick().voidTurn(sessionId, revision);
    const looking = startOperator(sessionId, ledger, clock !== 'none');
    await Promise.all(
      [...seats, ...sharedSeats].flatMap((seat, device) => {
        const transport = hasSockets
          ? ledger.overhear(overSockets(faults, { sessionId, seat, cluster, serve, report }))
          : faults.network(seat, () => ledger.overhear(pick().seat(sessionId, seat)));
        const client = new Client(transport, { retries: scenario.retries, pollMs: 80 });
        const person = { seat, ledger, random, think, awaitDeadline, onJam, isLoss };
        return [
          seat !== 'watcher' && play(client, person),
          (device === 1 || seat === 'watcher') && watch(client, person),
        ];
      }),
    ).finally(() => clearInterval(looking));
    return { sessionId, ledger, sharedSeats };
  }

  /** Hosts keep creating one id, and their commits may land late, while it is removed. */
  async function createAndRemove() {
    const request = { game: game.id, version: game.version, sessionId: 'removed', config: { order: [['north']] } };
    const createIt = async () => pick().create(request);
    const tries = Array.from({ length: 3 }, () =>
      faults
        .delay()
        .then(createIt)
        .catch(() => {}),
    );
    await Promise.race(tries);
    const wasRemoved = await owner.remove('removed');
    await Promise.all(tries);
    return wasRemoved;
  }

  async function playAll() {
    cluster = new Cluster({
      size: scenario.hosts,
      skewMs: scenario.skewMs,
      hasWorker: scenario.hasWorker,
      faults,
      store: witnessed,
      startHost: (options) => makeHost({ registry, onError, ...options }),
      mailbox: scenario.doHostsRun ? mailbox : undefined,
    });
    const { outage } = scenario;
    // Only an outage after the first beat is a gap in the pulse.
    while (scenario.doHostsRun && !(await store.load(PULSE_ID))) await sleep(50);
    if (scenario.doHostsRun && scenario.hadWrongClock) await cluster.suffer(WRONG_CLOCK, 1000);
    if (hasNotices) await create('abandoned', { order: [['north'], ['east']] }, TURN_MS);
    const [tables, wasRemoved] = await Promise.all([
      Promise.all(scenario.tables.map(playTable)),
      !scenario.hasThreeMethods && createAndRemove(),
      scenario.doHostsRun && outage && sleep(outage.afterMs).then(() => cluster.suffer(outage.kind, outage.forMs)),
    ]);
    faults.odds = {};
    const isCaughtUp = () => !hasNotices || [...clerks.keys()].every((id) => mailbox.hasHeardTheEndOf(id));
    for (const end = Date.now() + CATCH_UP_MS; !isCaughtUp() && Date.now() < end;) await sleep(500);
    await cluster.stop();
    return { tables, wasRemoved };
  }

  const { tables, wasRemoved } = await inSimulatedTime(random, playAll);
  for (const { sessionId, ledger, sharedSeats } of tables) {
    const [replay, clerk] = [await owner.replay(sessionId), clerks.get(sessionId)];
    ledger.check(replay, sharedSeats);
    clerk.check(replay, ledger.bids, { turnMs: TURN_MS, skewMs: scenario.skewMs, outages: cluster.outages });
    clerk.checkStamp((await owner.seat(sessionId, 'watcher').read()).extensions.session.stamp);
    countWhatHappened(count, replay, ledger, clerk);
  }
  if (hasNotices) {
    expect(clerks.get('abandoned').isOver, 'a turn that nobody looks at expires').toBe(true);
    for (const [sessionId, { commits }] of clerks) mailbox.check(sessionId, commits);
  }
  if (wasRemoved) {
    count('removed');
    expect(await codeOf(owner.replay('removed')), 'a removed session never comes back').toBe('unknown_session');
  }
  const unexpected = mailbox.failures.find((error) => !isLoss(error));
  if (unexpected) throw unexpected;
}

function isLoss(error) {
  if (error.code === 'unconfirmed') return isLoss(error.cause);
  return (
    error instanceof InjectedFault ||
    ['busy', 'internal'].includes(error.code) ||
    /took over|^the socket to/.test(error.message)
  );
}

function countWhatHappened(count, { turns }, ledger, clerk) {
  for (const { fate = 'unknown' } of ledger.bids.values()) count(fate);
  for (const turn of turns) count(describeRecord(turn));
  for (const { command } of turns.flatMap(({ intents }) => intents)) {
    if (ledger.bids.get(command.secret)?.draft) count('draft played');
  }
  for (const at of clerk.moved.values()) count(at === null ? 'clock stopped' : 'deadline moved');
  for (const view of ledger.watches.flatMap(({ views }) => views)) {
    if (!view.extensions.session.stamp) count('caught up');
  }
}

function describeRecord({ amended, interrupt, intents, voided, defaulted, dropped }) {
  const amendment = amended && (amended.rewindTo === undefined ? 'amended' : 'rewound');
  const parts = [amendment, interrupt && 'interrupted', dropped && 'dropped', voided && 'voided'];
  return [...parts, intents.length > 0 && (defaulted ? 'expired' : 'resolved')].filter(Boolean).join(' and ');
}
