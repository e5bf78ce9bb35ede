/** The tables and grants that releases have left behind, under this one. */
import { readFileSync } from 'node:fs';
import pg from 'pg';
import { checkStore, createHost, createSubmission, GameRegistry, postgresStore, verifyReplay } from 'quiesce';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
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

const hostOn = (db, time = 1200) => createHost({ registry, store: postgresStore(db), now: () => time });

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

it("lets the owner play on inside its own transaction, before the summaries' table exists", async () => {
  const { owner } = await released();
  await inTransaction(owner, (client) => bid(hostOn(client), 'b'));
  expect(await hostOn(owner).list()).toMatchObject([{ sessionId: 'running', awaiting: ['c'] }]);
});

describe.each([
  ['missing', () => {}],
  ['missing, in a schema that is open to all', (owner) => owner.query('GRANT CREATE ON SCHEMA public TO PUBLIC')],
  ['forbidden', (owner) => hostOn(owner).list()],
])("with the old grants, where the summaries' table is %s", (_, prepare) => {
  it('a role plays, creates and removes, with one statement for a commit, and also in its own transaction', async () => {
    const { owner, role } = await released();
    await prepare(owner);
    await inTransaction(role, (client) => bid(hostOn(client), 'b'));

    const query = vi.fn((text, values) => role.query(text, values));
    const store = postgresStore({ query });
    const host = createHost({ registry, store, now: () => 1200 });
    expect(await bid(host, 'c')).toMatchObject({ revision: 3, turn: { 2: '211' } });
    query.mockClear();
    await host.create({ game: game.id, version: game.version, sessionId: 'new' });
    expect(query).toHaveBeenCalledTimes(1);

    expect(await host.remove('finished')).toBe(true);
    await expect(host.create({ game: game.id, version: game.version, sessionId: 'finished' })).rejects.toMatchObject({
      code: 'session_exists',
    });
    expect(await store.turns('finished')).toEqual([]);
  });

  it('only list, sweep and a run with onChange throw, and the SQL that they give puts it right', async () => {
    const { owner, role } = await released();
    await prepare(owner);
    const host = hostOn(role);
    await bid(host, 'b');

    const stop = new AbortController();
    const onError = vi.fn(() => stop.abort());
    await host.run({ signal: stop.signal, onError });
    const calls = [host.list, host.sweep, () => host.run({ signal: new AbortController().signal, onChange() {} })];
    const errors = await Promise.all(calls.map((call) => call().catch((error) => error)));
    const { message } = onError.mock.calls[0][0].cause;
    expect(errors.map((error) => error.message)).toEqual(Array(3).fill(message));

    await bid(host, 'c');
    await owner.query(message.slice(message.indexOf('CREATE')));
    await bid(host, 'a');
    expect(await host.list()).toMatchObject([{ sessionId: 'running', revision: 3, awaiting: ['b', 'c'] }]);
  });
});

it('passes checkStore with the old grants', async () => {
  const { role } = await released();
  await expect(checkStore(() => postgresStore(role))).resolves.toBeUndefined();
});

it.each(['REVOKE ALL ON quiesce_summaries FROM games', 'DROP TABLE quiesce_summaries'])(
  'plays on after %s',
  async (undo) => {
    const { owner, role } = await released();
    await owner.query('GRANT CREATE ON SCHEMA public TO PUBLIC');
    await hostOn(owner).list();
    await owner.query('GRANT SELECT, INSERT, UPDATE ON quiesce_summaries TO games');
    const host = hostOn(role);
    await bid(host, 'b');
    await owner.query(undo);
    expect(await bid(host, 'c')).toMatchObject({ revision: 3 });
  },
);

it('opens the summaries of release 0.3, with their debts, deadlines and removed ids', async () => {
  const { owner } = await released('tables-3.sql');
  const onChange = vi.fn();
  await hostOn(owner).sweep({ onChange });
  expect(onChange.mock.calls).toMatchObject([[{ sessionId: 'owed', stamp: 1, deadline: 1500 }]]);
  await hostOn(owner, 5000).sweep();
  expect(await hostOn(owner).list({ awaiting: 'c' })).toMatchObject([{ revision: 1 }, { revision: 1 }]);
  expect(await postgresStore(owner).commit('removed', 0, '1')).toBe(false);
});
