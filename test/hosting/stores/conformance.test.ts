import { checkStore, memoryStore } from 'quiesce';
import { describe, expect, it } from 'vitest';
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
    ['trims the start of ids', mapIds((id) => id.trimStart()), 'different ids are different sessions'],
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
    [
      'lets a removed id be created again',
      (inner, removed = new Set()) => ({
        remove: async (id) => (await inner.remove(id)) && Boolean(removed.add(id)),
        commit: async (id, version, ...rest) =>
          (version === 0 && removed.has(id)) || inner.commit(id, version, ...rest),
      }),
      'a removed id is never used again',
    ],
    [
      'wraps another, and drops the last argument of commit',
      (inner) => ({ commit: (id, version, text, turnText) => inner.commit(id, version, text, turnText) }),
      'a store that wraps another must pass on every argument of commit',
    ],
    ['lists, but cannot claim', () => ({ claim: undefined }), 'this one lacks claim'],
    ...['version', 'seat', 'awaiting', 'over'].map((field) => [
      `lists without regard to ${field}`,
      (inner) => ({ list: (options) => inner.list({ ...options, [field]: undefined }) }),
      'list gives what matches every field',
    ]),
    [
      'lists from the start',
      (inner) => ({ list: (options) => inner.list({ ...options, after: '' }) }),
      'the second page of one',
    ],
    [
      'owes a notice for every commit',
      (inner) => ({
        commit: (id, version, text, turnText, listing) =>
          inner.commit(id, version, text, turnText, listing && { ...listing, owesNotice: true }),
      }),
      'the claim of a notice of a commit that owes none',
    ],
    [
      'never lets a claim run out',
      (inner) => ({ claim: (task, options) => inner.claim(task, { ...options, until: Infinity }) }),
      'whose claim has run out',
    ],
    [
      'ends a notice that was owed while another was claimed',
      (inner) => ({ release: (task, id, stamp, at) => inner.release(task, id, task === 'notice' ? 9 : stamp, at) }),
      'that was owed while another was claimed',
    ],
    [
      'claims more than it was asked for',
      (inner) => ({ claim: (task, options) => inner.claim(task, { ...options, limit: 100 }) }),
      'keeps to its limit',
    ],
    ['indexes nothing', () => ({ index: async () => {} }), 'that index() has set'],
  ])('fails a store that %s', async (_, flaw, message) => {
    const inner = memoryStore();
    await expect(checkStore(() => ({ ...inner, ...flaw(inner) }))).rejects.toThrow(message);
  });

  it('asks for a function when it is given the store itself', async () => {
    await expect(checkStore(memoryStore())).rejects.toThrow('checkStore(() => store)');
  });
});

it('carries hostile text through the memory store', () => expectHostileTextToSurvive(memoryStore()));
