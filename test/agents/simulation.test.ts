/** Agents that are slow, wrong and killed, on hosts that restart, behind a network that loses and repeats. */
import fc from 'fast-check';
import {
  createHost,
  createRandom,
  createSocketHandler,
  memoryStore,
  playSeat,
  randomInt,
  randomPick,
  verifyReplay,
} from 'quiesce';
import { expect, it } from 'vitest';
import { auction, JAM, orderOf, registryOf, styles } from '../hosting/simulation/auction.js';
import { Cluster } from '../hosting/simulation/cluster.js';
import { Faults, InjectedFault, sleep } from '../hosting/simulation/faults.js';
import { FAULTS } from '../hosting/simulation/simulate.js';
import { overSockets } from '../hosting/simulation/sockets.js';
import { inSimulatedTime } from '../hosting/simulation/time.js';

const scenarios = fc.record({
  seed: fc.noShrink(fc.integer()),
  style: fc.constantFrom(...styles),
  turnMs: fc.constantFrom(undefined, 600),
  hasSockets: fc.boolean(),
  odds: fc.record(Object.fromEntries(FAULTS.map((fault) => [fault, fc.constantFrom(0, 0, 0.03, 0.1)]))),
});

async function simulate({ seed, style, turnMs, hasSockets, odds }, seen) {
  const random = createRandom(seed);
  const faults = new Faults(random, odds, (event) => seen.add(event));
  const [registry, inner, sessionId] = [registryOf(), memoryStore(), 's'];
  /** Every intent that a host has stored, with the revision that it was taken on. */
  const receipts = [];
  async function commit(id, version, record, ...rest) {
    const won = await inner.commit(id, version, record, ...rest);
    if (won && id === sessionId) receipts.push(...JSON.parse(record).session.receipts);
    return won;
  }
  const store = { ...inner, commit };
  const startHost = (options) => createHost({ registry, onError() {}, ...options });
  const owner = startHost({ store, chargesOutages: true });
  const [views, attempts, failures] = [[], [], []];
  let answers = 0;

  async function agent(view) {
    views.push(view);
    await sleep(randomPick(random, [1, 10, 10, 200, 700]));
    if (randomInt(random, 0, 9) === 0 && view.legalInterrupts.length > 0)
      return randomPick(random, view.legalInterrupts);
    return { bid: randomPick(random, [-1, JAM, 1, 2, 5]), secret: ++answers, revision: view.revision };
  }

  async function keepSeated(seat, cluster) {
    for (;;) {
      const report = (error) => failures.push(error);
      const transport = hasSockets
        ? overSockets(faults, { sessionId, seat, cluster, serve: createSocketHandler, report })
        : faults.network(seat, () => cluster.pick().seat(sessionId, seat));
      const life = new AbortController();
      const kill = setTimeout(() => life.abort('killed'), randomPick(random, [500, 3000, 60_000]));
      const fallback = ({ revision }) => ({ bid: 0, secret: ++answers, revision });
      const options = {
        timeMs: 500,
        tries: 2,
        fallback,
        onAttempt: (attempt) => attempts.push(attempt),
        signal: life.signal,
      };
      try {
        return await playSeat(transport, agent, options);
      } catch (error) {
        if (error !== 'killed') throw error;
        seen.add(error);
      } finally {
        clearTimeout(kill);
      }
    }
  }

  await inSimulatedTime(random, async () => {
    const config = { order: orderOf(style, 3, 5), turnMs };
    const { seats } = await owner.create({ game: auction.id, version: '1', sessionId, seed: 1, config });
    const cluster = new Cluster({ size: 2, skewMs: 20, faults, store, startHost });
    const amend = () => owner.amend(sessionId, { state: (state) => ({ ...state, total: 5 }) });
    const [ends] = await Promise.all([
      Promise.all(seats.map((seat) => keepSeated(seat, cluster))),
      sleep(randomInt(random, 0, 800)).then(() => cluster.suffer('every host is down', 2000)),
      sleep(randomInt(random, 0, 100)).then(amend),
    ]);

    const replay = await owner.replay(sessionId);
    expect(verifyReplay(registry, replay, { amendments: true })).toMatchObject({ ok: true, over: true });
    expect(ends.map(({ revision }) => revision)).toEqual(seats.map(() => replay.turns.length));
    for (const { participantId, revision, observation, history } of views) {
      const past = await owner.seat(sessionId, participantId).history({ from: 0, limit: revision + 1 });
      expect([...history, observation]).toEqual(past.map(({ turn }) => turn));
    }
    if (replay.turns.some(({ defaulted }) => defaulted)) seen.add('defaulted');
    const played = replay.turns.flatMap(({ intents }) => intents.map(({ command }) => command.secret));
    for (const { outcome, command } of attempts) {
      seen.add(outcome);
      if (outcome !== 'played' && outcome !== 'fallback' && command?.secret)
        expect(played).not.toContain(command.secret);
    }
    for (const { revision, command } of receipts) expect(command.revision ?? revision).toBe(revision);
  });
  expect(failures.filter((error) => !(error instanceof InjectedFault) && !/took over/.test(error.message))).toEqual([]);
}

it('plays each answer only on the revision that it was chosen for, and shows the true history', async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(scenarios, (scenario) => simulate(scenario, seen)),
    { numRuns: 20 },
  );
  const wanted = [
    'played',
    'refused',
    'late',
    'overtaken',
    'fallback',
    'killed',
    'defaulted',
    'host restarts',
    'reply dropped',
  ];
  expect(wanted.filter((event) => !seen.has(event))).toEqual([]);
});
