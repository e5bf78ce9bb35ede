import { PGlite } from '@electric-sql/pglite';
import { checkStore, memoryStore, postgresStore } from 'quiesce';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { threeMethods } from '../host/table.js';
import { expectHostileTextToSurvive } from './hostile-text.js';

describe('checkStore', () => {
  it('passes the memory store, also one that is not empty', async () => {
    const store = memoryStore();
    await expect(checkStore(() => store)).resolves.toBeUndefined();
    await expect(checkStore(async () => threeMethods(store))).resolves.toBeUndefined();
  });

  const overwrite = async (inner, id, ...texts) => inner.commit(id, (await inner.load(id))?.version ?? 0, ...texts);
  const mapIds = (change) => (inner) => ({
    load: (id) => inner.load(change(id)),
    turns: (id) => inner.turns(change(id)),
    commit: (id, ...rest) => inner.commit(change(id), ...rest),
  });
  const mapText = (change) => (inner) => ({
    commit: (id, version, text, turnText) => inner.commit(id, version, change(text), turnText),
  });

  it.each([
    [
      'has no compare-and-set',
      (inner) => ({ commit: (id, _, ...texts) => overwrite(inner, id, ...texts) }),
      '"commit is a compare-and-set": the result of a commit that expects 1 of no session is true, but should be false',
    ],
    [
      'compares and sets in two steps',
      (inner) => ({
        async commit(id, version, ...texts) {
          if (((await inner.load(id))?.version ?? 0) !== version) return false;
          await overwrite(inner, id, ...texts);
          return true;
        },
      }),
      'the number of winners among commits that expect 0 is 8, but should be 1',
    ],
    [
      'appends the turn in a second step',
      (inner) => {
        const log = memoryStore();
        return {
          turns: log.turns,
          async commit(id, version, text, turnText) {
            if (!(await inner.commit(id, version, text))) return false;
            await new Promise(setImmediate);
            return log.commit(id, version, '', turnText);
          },
        };
      },
      'a reader saw half of a commit',
    ],
    [
      'gives null for no session',
      (inner) => ({ load: async (id) => (await inner.load(id)) ?? null }),
      'is null, but should be undefined',
    ],
    [
      'gives the version as text',
      (inner) => ({ load: (id) => inner.load(id).then((row) => row && { ...row, version: `${row.version}` }) }),
      'load().version is "1", but should be 1',
    ],
    [
      'gives only a first page of turns',
      (inner) => ({ turns: async (id) => (await inner.turns(id)).slice(0, 100) }),
      'turns().length is 100',
    ],
    ['ignores the case of ids', mapIds((id) => id.toLowerCase()), 'different ids are different sessions'],
    ['cuts ids at 255 characters', mapIds((id) => id.slice(0, 255)), 'different ids are different sessions'],
    ['cuts text at 64 kB', mapText((text) => text.slice(0, 65_535)), 'JSON text comes back exactly'],
    ['normalises text', mapText((text) => text.normalize()), 'JSON text comes back exactly'],
    ['replaces lone surrogates', mapText((text) => text.toWellFormed()), 'or is refused whole'],
  ])('fails a store that %s', async (_, flaw, message) => {
    const inner = threeMethods(memoryStore());
    await expect(checkStore(() => ({ ...inner, ...flaw(inner) }))).rejects.toThrow(message);
  });

  it.each([
    [
      'includes the turn of the version given',
      (inner) => ({ turnsAfter: (id, version, count) => inner.turnsAfter(id, Math.max(0, version - 1), count) }),
      'turnsAfter(id, 2, 1)[0]',
    ],
    [
      "takes a version for a turn's place",
      (inner) => ({ turnsAfter: async (id, from, count) => (await inner.turns(id)).slice(from, from + count) }),
      'turnsAfter(id, 1, 1)[0]',
    ],
    [
      'leaves unknown ids out of versions',
      (inner) => ({ versions: async (ids) => (await inner.versions(ids)).filter(Boolean) }),
      'versions().length is 0',
    ],
    [
      'gives versions in order of id',
      (inner) => ({ versions: (ids) => inner.versions(ids.toSorted()) }),
      'in the order asked',
    ],
    [
      'reads versions without regard to case',
      (inner) => ({ versions: (ids) => inner.versions(ids.map((id) => id.toLowerCase())) }),
      'versions()[2] is 1, but should be 2',
    ],
    [
      'always says that it removed',
      (inner) => ({ remove: (id) => inner.remove(id).then(() => true) }),
      'remove() of no session is true',
    ],
    [
      'keeps the turns of a removed session',
      (inner, kept = new Map()) => ({
        turns: async (id) => kept.get(id) ?? inner.turns(id),
        remove: async (id) => (kept.set(id, kept.get(id) ?? (await inner.turns(id))), inner.remove(id)),
      }),
      '"remove deletes one session, with its turns": turns().length is 1',
    ],
    [
      'removes only the version that it has read',
      (inner) => ({
        async remove(id) {
          const before = await inner.load(id);
          return before?.version === (await inner.load(id))?.version && inner.remove(id);
        },
      }),
      'a commit that races remove leaves nothing behind',
    ],
  ])('fails a store that %s', async (_, flaw, message) => {
    const inner = memoryStore();
    await expect(checkStore(() => ({ ...inner, ...flaw(inner) }))).rejects.toThrow(message);
  });

  it('asks for a function when it is given the store itself', async () => {
    await expect(checkStore(memoryStore())).rejects.toThrow('checkStore(() => store)');
  });
});

it('carries hostile text through the memory store', () => expectHostileTextToSurvive(memoryStore()));

describe('postgresStore on PGlite', () => {
  const db = new PGlite();
  beforeEach(() => db.exec('DROP TABLE IF EXISTS quiesce_turns, quiesce_sessions'));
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
    expect(verbs).toEqual(['SELECT', 'UPDATE', 'WITH', 'SELECT', 'SELECT', 'SELECT', 'DELETE']);
  });

  it("creates the tables behind a wrapper that rethrows the driver's error as a cause", async () => {
    const query = (text, values) =>
      db.query(text, values).catch((cause) => Promise.reject(new Error('failed', { cause })));
    expect(await postgresStore({ query }).commit('a', 0, '1')).toBe(true);
  });

  it('tries to create the tables again after a failure', async () => {
    const { store, verbs } = watched(({ length }) => {
      if (length === 2) throw new Error('connection lost');
    });
    await expect(store.commit('a', 0, '1')).rejects.toThrow('connection lost');
    expect(await store.commit('a', 0, '1')).toBe(true);
    expect(verbs).toEqual(['INSERT', 'DO', 'INSERT', 'DO', 'INSERT']);
  });

  it("reports the missing tables inside the caller's transaction, where it cannot create them", async () => {
    await expect(db.transaction((inside) => postgresStore(inside).load('a'))).rejects.toMatchObject({ code: '42P01' });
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
