/** The tables and grants that releases have left behind, under this one. */
import { readFileSync } from 'node:fs';
import pg from 'pg';
import { checkStore, createHost, createSubmission, GameRegistry, postgresStore, verifyReplay } from 'quiesce';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { timedCouncil } from '../hosting/host/table.js';
import { startPostgres } from './support/postgres.js';

const game = { ...timedCouncil, timeoutMs: () => 500 };
const registry = new GameRegistry();
registry.register(game);

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

/** Pools for the tables' owner, and for the role with the grants. */
async function released(fixture = 'tables-2.sql') {
  const connectionString = await postgres.createDatabase();
  const [owner, role] = [undefined, '-c role=games'].map((options) => new pg.Pool({ connectionString, options }));
  onTestFinished(() => Promise.all([owner.end(), role.end()]));
  await owner.query(readFileSync(`test/fixtures/${fixture}`, 'utf8'));
  return { owner, role };
}

const hostOn = (db, time = 1200) =>
  createHost({ registry, store: postgresStore(db), now: () => time, chargesOutages: true });

async function bid(host, seat) {
  const hosted = host.seat('running', seat);
  return hosted.submit(createSubmission(await hosted.read(), seat, `new-${seat}`, 1));
}

async function inTransaction(pool, act) {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    await act(client);
    expect((await client.query('COMMIT')).command).toBe('COMMIT');
  } finally {
    client.release(true);
  }
}

it('indexes the games as they are, owes no notice for them, and expires the overdue one', async () => {
  const { owner } = await released();
  const stored = async () => (await owner.query('SELECT * FROM quiesce_sessions ORDER BY id')).rows;
  const [before, onChange] = [await stored(), vi.fn()];
  await hostOn(owner).sweep({ onChange });
  expect([await stored(), onChange.mock.calls]).toEqual([before, []]);
  expect(await hostOn(owner).list()).toMatchObject([
    { sessionId: 'finished', revision: 3, stamp: 6, awaiting: [], over: true, deadline: null },
    { sessionId: 'running', revision: 2, stamp: 6, awaiting: ['b', 'c'], over: false, deadline: 1530 },
  ]);

  await hostOn(owner, 5000).sweep({ onChange });
  expect(onChange.mock.calls).toMatchObject([[{ sessionId: 'running', revision: 3 }]]);
  expect(verifyReplay(game, await hostOn(owner).replay('running'))).toMatchObject({ state: { log: { 2: '200' } } });
});

it("lets the owner play inside its own transaction, once a listing has made the summaries' table", async () => {
  const { owner } = await released();
  await hostOn(owner).list();
  await inTransaction(owner, (client) => bid(hostOn(client), 'b'));
  expect(await hostOn(owner).list()).toMatchObject([{ sessionId: 'running', awaiting: ['c'] }]);
});

it.each([
  ['missing', () => {}],
  ['missing, in a schema that is open to all', (owner) => owner.query('GRANT CREATE ON SCHEMA public TO PUBLIC')],
  ['forbidden', (owner) => hostOn(owner).list()],
])("writes nothing where the summaries' table is %s, and gives the SQL that puts it right", async (_, prepare) => {
  const { owner, role } = await released();
  await prepare(owner);
  const stored = async () => (await owner.query('SELECT * FROM quiesce_sessions ORDER BY id')).rows;
  const [before, host] = [await stored(), hostOn(role)];
  const create = () => host.create({ game: game.id, version: game.version, sessionId: 'new' });
  const calls = [() => bid(host, 'b'), create, host.list, host.sweep, () => checkStore(() => postgresStore(role))];
  const messages = await Promise.all(calls.map((call) => call().catch((error) => error.message)));
  expect(messages).toEqual(calls.map(() => expect.stringContaining('ON quiesce_summaries TO games;')));
  await expect(inTransaction(role, (client) => bid(hostOn(client), 'b'))).rejects.toThrow('quiesce_summaries');
  expect(await stored()).toEqual(before);

  await owner.query(messages[0].slice(messages[0].indexOf('\nCREATE')));
  await Promise.all([bid(host, 'b'), create()]);
  expect(await host.list()).toMatchObject([{ sessionId: 'new' }, { sessionId: 'running', awaiting: ['c'] }]);
});

it('opens the summaries of release 0.3, with their debts, deadlines and removed ids', async () => {
  const { owner } = await released('tables-3.sql');
  const onChange = vi.fn();
  await hostOn(owner).sweep({ onChange });
  expect(onChange.mock.calls).toMatchObject([[{ sessionId: 'owed', stamp: 1, deadline: 1500 }]]);
  await hostOn(owner, 5000).sweep();
  expect(await hostOn(owner).list({ awaiting: 'c' })).toMatchObject([{ revision: 1 }, { revision: 1 }]);
  expect(await postgresStore(owner).commit('removed', 0, '1')).toBe(false);
});
