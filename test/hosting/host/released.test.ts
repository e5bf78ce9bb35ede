/** What users stored with an earlier release must open in every later one. Never edit these fixtures; add new ones. */
import { readFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import {
  createHost,
  createSubmission,
  GameRegistry,
  memoryStore,
  postgresStore,
  readSession,
  verifyReplay,
} from 'quiesce';
import { afterAll, expect, it, vi } from 'vitest';
import { at, tally } from '../../session/tally.js';
import { codeOf, table, timedCouncil } from './table.js';

const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url), 'utf8');
const storedText = fixture('stored-session-1.json');
const replay = JSON.parse(fixture('replay-1.json'));

// The state keeps the whole config, which holds every kind of JSON value, so that the digests pin them all.
const game = { ...tally, create: (config, seed) => ({ ...config, ...tally.create(config, seed) }) };

function hostOf(rules, store, time) {
  const registry = new GameRegistry();
  registry.register(rules);
  return createHost({ registry, store, now: () => time, chargesOutages: true });
}

it('verifies a format 1 replay with a played, a voided and an expired turn', () => {
  expect(verifyReplay(game, replay)).toMatchObject({ ok: true, turns: 3, state: { total: 3 } });
});

it('reads a format 1 session', () => {
  expect(readSession(game, JSON.parse(storedText).session, 'b')).toMatchObject({
    kind: 'pending',
    revision: 3,
    awaitingParticipants: ['a'],
  });
});

it('hosts a format 1 record to the end of its game', async () => {
  const store = memoryStore();
  for (const turn of replay.turns) await store.commit('s', turn.revision, storedText, JSON.stringify(turn));
  const host = hostOf(game, store, 1150);

  expect(await host.replay('s')).toStrictEqual(replay);
  expect((await host.seat('s', 'b').submit(at(3, 'b', 2))).extensions.session.deadline).toBe(1200);
  expect(await host.seat('s', 'a').submit(at(3, 'a', 3))).toMatchObject({
    turn: { total: 8, die: 6 },
    extensions: { session: { over: true } },
  });
  expect(verifyReplay(game, await host.replay('s'))).toMatchObject({ ok: true, turns: 4 });
});

const db = new PGlite();
afterAll(() => db.close());

async function firstTables(rules) {
  await db.exec('DROP SCHEMA public CASCADE; CREATE SCHEMA public; RESET search_path');
  await db.exec(fixture('tables-1.sql'));
  const store = postgresStore(db);
  const formats = async () => {
    const record = JSON.parse((await store.load('s')).text);
    return [record.format, record.session.format];
  };
  return { host: hostOf(rules, store, 1150), formats };
}

it("plays on in the first release's tables and format, with history from before and after the upgrade", async () => {
  const resolveTurn = vi.fn(tally.resolveTurn);
  const { host, formats } = await firstTables({ ...tally, resolveTurn });
  const [a, b] = [host.seat('s', 'a'), host.seat('s', 'b')];
  expect((await a.read()).extensions.session).toMatchObject({ stamp: 42, receipt: { submissionId: 'a20' } });
  for (let revision = 20; revision <= 36; revision++) {
    await a.submit(at(revision, 'a'));
    await b.submit(at(revision, 'b', 2));
  }
  const totals = async (from, limit) => (await a.history({ from, limit })).map(({ turn }) => turn.total);
  expect([await totals(2, 5), await totals(19, 3)]).toEqual([
    [6, 9, 9, 12, 13],
    [52, 55, 58],
  ]);
  resolveTurn.mockClear();
  expect([await totals(35), resolveTurn.mock.calls.length]).toEqual([[100, 103, 106], 5]);
  expect(verifyReplay(tally, await host.replay('s'))).toMatchObject({ ok: true, turns: 37, state: { total: 106 } });
  expect(await formats()).toEqual([1, 1]);
  expect(await host.remove('s')).toBe(true);
});

it('moves a format 1 record to format 2 when its game gains a clock', async () => {
  const { host, formats } = await firstTables({ ...tally, timeoutMs: () => 700 });
  expect((await host.seat('s', 'b').submit(at(20, 'b'))).extensions.session.deadline).toBe(1850);
  const stored = await host.replay('s');
  expect(stored.turns[20].intents.map(({ timeLeftMs }) => timeLeftMs)).toEqual([undefined, 50]);
  expect([...(await formats()), stored.format, verifyReplay(tally, stored).ok]).toEqual([2, 2, 2, true]);
});

it('hosts a format 2 record, with a drop, interrupts, a carried intent, a clock and a checkpoint', async () => {
  const { text, turns } = JSON.parse(fixture('stored-session-2.json'));
  const store = memoryStore();
  for (const [version, turn] of turns.entries()) await store.commit('s', version, text, turn);
  const clocked = { ...timedCouncil, timeoutMs: () => 500 };
  const host = hostOf(clocked, store, 8100);

  const stored = JSON.parse(fixture('replay-2.json'));
  expect(await host.replay('s')).toStrictEqual(stored);
  expect(verifyReplay(clocked, stored)).toMatchObject({ ok: true, turns: 18 });
  const past = await host.seat('s', 'c').history({ from: 16 });
  expect(past.map(({ turn }) => turn.length)).toEqual([15, 16, 17]);
  for (const seat of 'bc') await host.seat('s', seat).submit(createSubmission(past.at(-1), seat, 'new', 1));
  const { intents } = (await host.replay('s')).turns.at(-1);
  expect(intents.map(({ command, timeLeftMs }) => [command, timeLeftMs])).toEqual([
    [2, 490],
    [1, 460],
    [1, 460],
  ]);
});

/** A host at this time, on a store that holds the fixture's rows. */
async function restored(name, games, clock) {
  const store = memoryStore();
  for (const [id, { version, text, turns }] of Object.entries(JSON.parse(fixture(name)))) {
    for (let commit = 0; commit < version; commit++) await store.commit(id, commit, text, turns[commit]);
  }
  const registry = new GameRegistry();
  for (const rules of games) registry.register(rules);
  const host = createHost({ registry, store, now: () => clock.time, chargesOutages: true, onError() {} });
  return { host, status: async (id, seat = 'b') => (await host.seat(id, seat).read()).extensions.session };
}

const withClock = (version) => ({ ...timedCouncil, version, timeoutMs: () => 60_000 });

it('gives an outage to the deadlines that release 0.2 started and moved, and leaves its stopped clock', async () => {
  const clock = { time: 3000 };
  const { host, status } = await restored('host-clocks-2.json', [timedCouncil, withClock('clocked')], clock);
  const controller = new AbortController();
  const running = host.run({ signal: controller.signal });
  const deadlines = () =>
    Promise.all(['running', 'moved', 'untimed', 'stopped'].map(async (id) => (await status(id)).deadline));
  expect(await deadlines()).toEqual([61_000, 62_000, 9000, undefined]);
  clock.time = 103_000;
  expect(await deadlines()).toEqual([161_000, 162_000, 109_000, undefined]);
  expect(await status('stopped')).not.toHaveProperty('timeLeftMs');
  controller.abort();
  await running;
});

it('hosts format 3 records, with a rewind, a newcomer, a draft, a set and a stopped clock, and an outage', async () => {
  const clock = { time: 13_000 };
  const { host, status } = await restored('host-record-3.json', ['1', '2'].map(withClock), clock);
  expect(await status('s', 'd')).toMatchObject({ version: '2', deadline: 17_000, draft: { command: 2 } });
  expect((await status('stopped')).timeLeftMs).toBe(59_000);
  const versionsFor = async (seat) =>
    (await host.seat('s', seat).history({ from: 0 })).map(({ extensions }) => extensions.session.version);
  expect([await versionsFor('a'), await versionsFor('d')]).toEqual([['1', '1', '1', '2'], ['2']]);
  clock.time = 17_000;
  await host.expire('s');
  expect((await host.seat('s', 'a').read()).turn).toEqual(['0002']);
});

it('hosts a format 4 record, with its stamps, the digest of its first state, and an outage that was cut short', async () => {
  const rules = withClock('1');
  const { host, status } = await restored('host-record-4.json', [rules], { time: 5000 });
  const statuses = await Promise.all(['a', 'b', 'c'].map((seat) => status('s', seat)));
  expect(statuses.map(({ stamp, deadline }) => [stamp, deadline])).toEqual([4, 3, 2].map((stamp) => [stamp, 62_000]));
  const replay = await host.replay('s');
  expect([replay, verifyReplay(rules, replay, { amendments: true }).ok]).toEqual([
    JSON.parse(fixture('replay-4.json')),
    true,
  ]);

  const edited = { ...rules, create: () => ({ ...rules.create(), cap: 5 }) };
  const { amend } = (await restored('host-record-4.json', [edited], { time: 5000 })).host;
  expect(await codeOf(amend('s', { rewindTo: 0 }))).toBe('resolution_failed');
  expect(await host.amend('s', { rewindTo: 0 })).toBe(2);
});

it('rewinds to the start of a game whose first record is an amendment of format 3, without that digest', async () => {
  const { host, store } = await table({ game: timedCouncil });
  await host.amend('s', { state: (state) => ({ ...state, log: ['amended'] }) });
  const [{ text }, [turn], older] = [await store.load('s'), await store.turns('s'), memoryStore()];
  await older.commit('s', 0, text, JSON.stringify({ ...JSON.parse(turn), firstDigest: undefined }));
  const upgraded = hostOf(timedCouncil, older, 1000);
  await upgraded.amend('s', { rewindTo: 0 });
  expect([(await upgraded.seat('s', 'a').read()).turn, (await upgraded.replay('s')).format]).toEqual([[], 3]);
});
