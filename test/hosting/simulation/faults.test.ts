import fc from 'fast-check';
import { createHost, memoryStore, TurnClient } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { auction, JAM } from './auction.js';
import { FAULTS, scenarios, simulate } from './simulate.js';

const numRuns = Number(process.env.RUNS ?? 150);

it('loses nothing, doubles nothing and leaks nothing, whatever fails', { timeout: numRuns * 1000 }, async () => {
  const counts = {};
  const count = (event) => (counts[event] = (counts[event] ?? 0) + 1);
  await fc.assert(
    fc.asyncProperty(scenarios, (scenario) => simulate(scenario, { count })),
    { numRuns },
  );

  const fates = ['acknowledged', 'unknown', 'stale_turn', 'conflicting_intent', 'illegal_command', 'resolution_failed'];
  const records = [
    'resolved',
    'expired',
    'voided',
    'dropped',
    'dropped and expired',
    'interrupted',
    'interrupted and dropped',
    'interrupted and resolved',
  ];
  const events = [
    ...FAULTS,
    ...fates,
    ...records,
    'commit lost a race',
    'deadline moved',
    'clock stopped',
    'caught up',
  ];
  expect(
    events.filter((event) => !(counts[event] >= 10)),
    'what the scenarios hardly ever led to',
  ).toEqual([]);
});

it('repeats itself exactly from a seed', async () => {
  const [scenario] = fc.sample(scenarios, 1);
  const [first, second] = [[], []];
  for (const events of [first, second]) await simulate(scenario, { count: (event) => events.push(event) });
  expect(second).toEqual(first);
});

describe('the simulation catches', () => {
  // Without deadlines, a lost intent shows only as a game that never ends.
  const timedScenarios = scenarios.map((each) => ({
    ...each,
    tables: each.tables.map((table) => ({ ...table, clock: 'game' })),
  }));

  function storeWith(commit) {
    const inner = memoryStore();
    return { ...inner, commit: (...change) => commit(inner, ...change) };
  }

  class Rebasing extends TurnClient {
    async submit(command, view) {
      return super.submit(command, view).catch(() => this.read().then((newer) => super.submit(command, newer)));
    }
  }

  class Forgetful extends TurnClient {
    constructor(transport, options) {
      super(transport, options);
      this.read = transport.read;
    }
  }

  class Renaming extends TurnClient {
    constructor(transport, options) {
      const submit = (sent) => transport.submit({ ...sent, submissionId: `${Math.random()}` });
      super({ ...transport, submit }, options);
    }
  }

  class Skipping extends TurnClient {
    constructor(transport, options) {
      super({ ...transport, history: undefined }, options);
    }
  }

  const hostWith = (change) => () => ({
    makeHost(options) {
      const host = createHost(options);
      return { ...host, ...change(host) };
    },
  });
  const optionsWith = (change) => () => ({ makeHost: (options) => createHost({ ...options, ...change }) });

  /** A store that changes each record on its way in. */
  const editing = (edit) => () => ({
    store: storeWith((inner, id, version, text, turnText) => {
      const record = JSON.parse(text);
      edit(record, JSON.parse(turnText ?? '{}'));
      return inner.commit(id, version, JSON.stringify(record), turnText);
    }),
  });

  it.each([
    [
      'a store without compare-and-set',
      () => ({
        store: storeWith(async (inner, id, _, ...texts) =>
          inner.commit(id, (await inner.load(id))?.version ?? 0, ...texts),
        ),
      }),
      'every acknowledged intent',
    ],
    [
      'a commit that is acknowledged although it lost',
      () => ({ store: storeWith((inner, ...change) => inner.commit(...change).then(() => true)) }),
      'every acknowledged intent',
    ],
    ['a client that resends on a newer turn', () => ({ Client: Rebasing }), 'only on the turn it was meant for'],
    ['a client that retries under a new id', () => ({ Client: Renaming }), 'a refused command is not played'],
    ['a client that shows late replies', () => ({ Client: Forgetful }), 'never shows an older view'],
    ['a game that shows a bid as soon as it is checked', () => ({ game: leaky() }), 'another’s unresolved command'],
    [
      'an interrupt that carries no intents',
      editing(({ session }) => delete session.openedAt),
      'every acknowledged intent',
    ],
    ['a turn that outgrows its time', editing((record) => (record.turnMs *= 2)), 'some of the turn’s'],
    ['a moved deadline that is not stored', hostWith(() => ({ setDeadline: async () => true })), 'before its deadline'],
    ['a host whose clock runs ahead', optionsWith({ now: () => Date.now() + 300 }), 'before its deadline'],
    ['failures that are not reported', optionsWith({ onError() {} }), 'hears of every failure'],
    [
      'a bad command whose sender is not found',
      () => ({ game: { ...auction, defaultCommand: () => ({ bid: JAM }) }, ...hostWith(() => ({ expire() {} }))() }),
      'costs only its sender',
    ],
    ['a watcher that does not catch up', () => ({ Client: Skipping }), 'sees every revision'],
    [
      'history as another seat saw it',
      hostWith((host) => ({
        seat: (id, seat) => ({ ...host.seat(id, seat), history: host.seat(id, 'north').history }),
      })),
      'as that seat sees them',
    ],
  ])('%s', async (_, parts, message) => {
    // A fault has several symptoms, and which comes first depends on the scenario.
    const symptoms = [];
    for (const scenario of fc.sample(timedScenarios, 1000)) {
      await simulate(scenario, parts()).catch((error) => symptoms.push(error.message));
      if (symptoms.at(-1)?.match(message)) break;
    }
    expect(symptoms).toContainEqual(expect.stringMatching(message));
  });

  function leaky() {
    let last = null;
    return {
      ...auction,
      isCommandLegal: (state, seat, command) => ((last = command), auction.isCommandLegal(state, seat, command)),
      legalCommands: () => [last],
    };
  }
});
