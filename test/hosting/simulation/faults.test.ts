import fc from 'fast-check';
import { createHost, createSocketHandler, memoryStore, TurnClient } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { auction, JAM } from './auction.js';
import { WRONG_CLOCK } from './cluster.js';
import { FAULTS, OUTAGES, PULSE_ID, scenarios, simulate } from './simulate.js';

const numRuns = Number(process.env.RUNS ?? 60);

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
    'amended',
    'rewound',
    'rewound and dropped',
  ];
  const events = [
    ...FAULTS,
    ...OUTAGES,
    WRONG_CLOCK,
    ...fates,
    ...records,
    'commit lost a race',
    'deadline moved',
    'clock stopped',
    'caught up',
    'delta',
    'draft played',
    'removed',
  ];
  expect(
    events.filter((event) => !(counts[event] >= 3)),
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
  const narrowed = (each, { odds, table, ...more } = {}) => ({
    ...each,
    ...{ doHostsRun: false, skewMs: 20, hasWorker: false, hadWrongClock: false, ...more },
    odds: { ...each.odds, ...odds },
    tables: [{ ...each.tables[0], clock: 'game', hasSockets: false, ...table }],
  });
  const running = { doHostsRun: true, hasThreeMethods: false, outage: null, table: { rounds: 1 } };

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

  class Unnumbered extends TurnClient {
    constructor(transport, options) {
      super({ ...transport, draft: ({ extensions, ...sent }) => extensions && transport.draft(sent) }, options);
    }
  }

  const storeThat = (change) => () => {
    const inner = memoryStore();
    return { store: { ...inner, ...change(inner) } };
  };
  const hostWith = (change) => () => ({
    makeHost(options) {
      const host = createHost(options);
      return { ...host, ...change(host) };
    },
  });
  const optionsWith = (change) => () => ({ makeHost: (options) => createHost({ ...options, ...change }) });

  /** A store that changes each record on its way in. */
  const editing = (edit) => () => ({
    store: storeWith((inner, id, version, text, turnText, listing) => {
      const record = JSON.parse(text);
      edit(record, JSON.parse(turnText ?? '{}'));
      return inner.commit(id, version, JSON.stringify(record), turnText, listing);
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
      { hosts: 3, table: { style: 'simultaneous', seats: 4, rounds: 1 } },
    ],
    [
      'a commit that is acknowledged although it lost',
      () => ({ store: storeWith((inner, ...change) => inner.commit(...change).then(() => true)) }),
      'every acknowledged intent',
    ],
    ['a client that resends on a newer turn', () => ({ Client: Rebasing }), 'only on the turn it was meant for'],
    ['a client that retries under a new id', () => ({ Client: Renaming }), 'a refused command is not played'],
    [
      'a client that shows late replies',
      () => ({ Client: Forgetful }),
      'never shows an older view',
      { odds: { 'long delay': 0.15 }, table: { style: 'simultaneous', rounds: 5 } },
    ],
    ['a game that shows a bid as soon as it is checked', () => ({ game: leaky() }), 'another’s unresolved command'],
    [
      'an interrupt that carries no intents',
      editing(({ session }) => delete session.openedAt),
      'every acknowledged intent',
    ],
    [
      'a turn that outgrows its time',
      editing((record) => (record.turnMs &&= 2 * record.turnMs)),
      'some of the turn’s',
      { hosts: 3, skewMs: 150, table: { rounds: 3 } },
    ],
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
    ['a draft that is not stored', editing(({ session }) => delete session.drafts), 'a draft does not default'],
    ['drafts that are taken as they arrive', () => ({ Client: Unnumbered }), 'the last is played'],
    [
      'an amendment that is not held to its revision',
      hostWith((host) => ({ amend: (id, options) => host.amend(id, { ...options, revision: undefined }) })),
      'an amendment is made once',
    ],
    [
      'a rewind that keeps the present state',
      hostWith((host) => ({
        amend: (id, options) => host.amend(id, { ...options, rewindTo: options.rewindTo && options.revision }),
      })),
      'the state that it was meant for',
    ],
    ['an amendment that is not stored', hostWith(() => ({ amend: async () => 1 })), 'every acknowledged amendment'],
    [
      'a pulse that shows no gap',
      storeThat((inner) => ({
        load: (id) =>
          inner.load(id).then((row) => (id === PULSE_ID && row ? { ...row, text: justBeaten(row.text) } : row)),
      })),
      'an outage counts against nobody',
      { ...running, outage: { kind: 'every host is down', afterMs: 100, forMs: 3000 } },
    ],
    [
      'a worker that keeps the pulse',
      hostWith((host) => ({ run: (options) => host.run({ ...options, serves: true }) })),
      'an outage counts against nobody',
      { ...running, hasWorker: true, outage: { kind: 'every host is down', afterMs: 100, forMs: 3000 } },
    ],
    [
      'deadlines that stay where a wrong clock put them',
      storeThat(() => ({ list: async () => [] })),
      'nobody looks at expires',
      { ...running, hosts: 1, hadWrongClock: true },
    ],
    ['stamps that count every draft', editing((record) => delete record.drafted), 'leaves no sign'],
    [
      'a deadline that no host is told of',
      storeThat((inner) => ({ claim: async (task, options) => (task === 'notice' ? inner.claim(task, options) : []) })),
      'nobody looks at expires',
      { ...running, hosts: 1 },
    ],
    [
      'a notice that is given up when a call of it fails',
      storeThat((inner) => ({
        release: (task, id, stamp, dueAt) => inner.release(task, id, stamp, task === 'notice' ? null : dueAt),
      })),
      'the last change is noticed',
      { ...running, hosts: 1, odds: { 'onChange throws': 0.7 } },
    ],
    [
      'a notice that is lost with the host that claimed it',
      storeThat((inner) => ({
        claim: (task, options) => inner.claim(task, task === 'notice' ? { ...options, until: Infinity } : options),
      })),
      'the last change is noticed',
      { ...running, hosts: 1, odds: { 'host dies in onChange': 0.7 } },
    ],
    [
      'a removed id that a late commit can create again',
      storeThat((inner, removed = new Set()) => {
        const rename = (id) => (removed.has(id) ? `${id} again` : id);
        return {
          load: (id) => inner.load(rename(id)),
          commit: (id, ...rest) => inner.commit(rename(id), ...rest),
          remove: async (id) => (await inner.remove(id)) && Boolean(removed.add(id)),
        };
      }),
      'a removed session never comes back',
      { hasThreeMethods: false, table: { rounds: 1 } },
    ],
    [
      'a server that writes to a socket that is not read',
      () => ({
        serve: (host, options) => (socket, request) =>
          createSocketHandler(host, options)({ ...socket, bufferedAmount: 0 }, request),
      }),
      'is sent nothing more',
      { odds: { 'socket is never read': 0.15 }, table: { hasSockets: true, rounds: 1 } },
    ],
  ])('%s', async (_, parts, message, conditions) => {
    // A fault has several symptoms, and which comes first depends on the scenario.
    const symptoms = [];
    for (const scenario of fc.sample(scenarios, 300)) {
      await simulate(narrowed(scenario, conditions), parts()).catch((error) => symptoms.push(error.message));
      if (symptoms.at(-1)?.match(message)) break;
    }
    expect(symptoms).toContainEqual(expect.stringMatching(message));
  });

  const justBeaten = (text) => JSON.stringify({ ...JSON.parse(text), at: Date.now() });

  function leaky() {
    let last = null;
    return {
      ...auction,
      isCommandLegal: (state, seat, command) => ((last = command), auction.isCommandLegal(state, seat, command)),
      legalCommands: () => [last],
    };
  }
});
