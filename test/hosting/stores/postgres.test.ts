import { PGlite } from '@electric-sql/pglite';
import { checkStore, createHost, GameRegistry, postgresStore } from 'quiesce';
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { at, config, tally } from '../../session/tally.js';
import { table } from '../host/table.js';
import { expectHostileTextToSurvive } from './hostile-text.js';

describe('postgresStore on PGlite', () => {
  const db = new PGlite();
  beforeEach(() => db.exec('DROP TABLE IF EXISTS quiesce_summaries, quiesce_turns, quiesce_sessions'));
  afterAll(() => db.close());

  function watched(before = () => {}) {
    const verbs = [];
    const query = async (text, values) => {
      verbs.push(text.trim().split(' ')[0]);
      before(verbs);
      return db.query(text, values);
    };
    return { verbs, store: postgresStore({ query }) };
  }

  it('passes checkStore', async () => {
    await expect(checkStore(() => postgresStore(db))).resolves.toBeUndefined();
  });

  it('carries hostile text', () => expectHostileTextToSurvive(postgresStore(db)));

  it('makes one round trip a call, from the first, when the tables exist', async () => {
    await postgresStore(db).commit('a', 0, '1');
    const { store, verbs } = watched();
    await store.load('a');
    await store.commit('a', 1, '2');
    await store.commit('a', 2, '3', 'turn');
    await store.turns('a');
    await store.turnsAfter('a', 0, 1);
    await store.versions(['a', 'b']);
    await store.remove('a');
    expect(verbs).toEqual(['SELECT', 'WITH', 'WITH', 'SELECT', 'SELECT', 'SELECT', 'WITH']);
  });

  it('commits a summary in the same statement, with no more round trips for a submission than two', async () => {
    await table({ store: postgresStore(db) });
    const { store, verbs } = watched();
    const registry = new GameRegistry();
    registry.register(tally);
    const host = createHost({ registry, store });
    for (const seat of 'ab') await host.seat('s', seat).submit(at(0, seat));
    expect(verbs).toEqual(['SELECT', 'WITH', 'SELECT', 'WITH']);
    expect(await host.list({ awaiting: 'a' })).toMatchObject([{ revision: 1, stamp: 3 }]);
  });

  it('works on a driver that gives a list of rows, and has the code of an error in errno', async () => {
    const query = (text, values) =>
      db.query(text, values).then(
        ({ rows }) => rows,
        ({ code }) => Promise.reject(Object.assign(new Error('failed'), { code: 'ERR_SERVER', errno: code })),
      );
    const { submit } = await table({ store: postgresStore({ query }) });
    expect(await submit(at(0, 'a'))).toMatchObject({ kind: 'pending' });
  });

  it.each([
    ['rows that are arrays', (text, values) => db.query(text, values, { rowMode: 'array' })],
    ['an object', async (text, values) => ({ records: (await db.query(text, values)).rows })],
  ])('refuses a driver that gives %s, before anything is written', async (found, query) => {
    await expect(table({ store: postgresStore({ query }) })).rejects.toThrow(`as objects, but got ${found}`);
    expect(await postgresStore(db).load('s')).toBeUndefined();
  });

  it("creates the tables behind a wrapper that rethrows the driver's error as a cause", async () => {
    const query = (text, values) =>
      db.query(text, values).catch((cause) => Promise.reject(new Error('failed', { cause })));
    expect(await postgresStore({ query }).commit('a', 0, '1')).toBe(true);
  });

  it('tries to create the tables again after a failure', async () => {
    const { store, verbs } = watched(({ length }) => {
      if (length === 3) throw new Error('connection lost');
    });
    await expect(store.commit('a', 0, '1')).rejects.toThrow('connection lost');
    expect(await store.commit('a', 0, '1')).toBe(true);
    expect(verbs).toEqual(['SELECT', 'WITH', 'DO', 'WITH', 'DO', 'WITH']);
  });

  it("reports the missing tables inside the caller's transaction, where it cannot create them", async () => {
    await expect(db.transaction((inside) => postgresStore(inside).load('a'))).rejects.toMatchObject({ code: '42P01' });
  });

  it('gives first calls in the order they were owed, and retries from the one that has waited longest', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: 1000 });
    onTestFinished(() => vi.useRealTimers());
    const store = postgresStore(db);
    const { host } = await table({ store });
    for (const sessionId of 'zbyc') {
      vi.advanceTimersByTime(Number(sessionId === 'y'));
      await host.create({ game: 'tally', version: '1', config, sessionId });
    }
    const claim = async (dueBy, limit) =>
      (await store.claim('notice', { dueBy, until: 99, limit })).map(({ summary }) => summary.sessionId).join('');
    expect(await claim(0, 3)).toBe('szb');
    for (const [id, dueAt] of Object.entries({ s: 7, z: 5, b: 6 })) await store.release('notice', id, 1, dueAt);
    expect([await claim(9, 2), await claim(9, 2), await claim(9, 2)]).toEqual(['zb', 'sy', 'c']);
  });

  it('deletes the turns with their session', async () => {
    const store = postgresStore(db);
    await store.commit('a', 0, '1', 'turn');
    await db.query('DELETE FROM quiesce_sessions WHERE id = $1', ['a']);
    expect([await store.load('a'), await store.turns('a')]).toEqual([undefined, []]);
  });

  it('names the argument that PostgreSQL cannot store, and never takes one id for another', async () => {
    const store = postgresStore(db);
    await store.commit('a\ufffd', 0, '1');
    await expect(store.load('a\ud800')).rejects.toThrow('id has a lone surrogate at index 1');
    await expect(store.turns('a\0')).rejects.toThrow('id has a NUL at index 1');
    await expect(store.commit('a\udfff', 1, '2')).rejects.toThrow('id has a lone surrogate at index 1');
    await expect(store.commit('b', 0, '😀\0')).rejects.toThrow('text has a NUL at index 2');
    await expect(store.commit('b', 0, '1', '\ud800')).rejects.toThrow('turnText has a lone surrogate at index 0');
  });

  it('refuses a connection string in place of a connection', () => {
    expect(() => postgresStore('postgres://localhost/games')).toThrow('needs an object with query(text, values)');
  });
});
