/** What a running host relies on. Each law has a game of its own, named by its id, so that it sees no other sessions. */
import { canonicalJson } from '../../../base/json/canonical.js';
import type { ListingStore, ListOptions, SessionSummary, SessionTask } from '../store.js';
import { expectList, expectSame, type Laws, RACERS } from './expect.js';

/** Far ahead, and with a fraction, as a host's clock may be. */
const LATE = 4_000_000_000_000.5;

export const summaryLaws: Laws<ListingStore> = {
  async 'a commit that wins stores its summary'(store, id) {
    await commit(store, summaryOf(id, 1));
    if ((await list(store, id)).length === 0) {
      throw new Error('list() lacks it; a store that wraps another must pass on every argument of commit');
    }
    const seats = Array.from({ length: 100 }, (_, index) => `${index}`.padEnd(128, '@'));
    const version = '\0 \ud800 \\u0000';
    const second = summaryOf(id, 2, { version, seats, deadline: LATE });
    await commit(store, second, false);
    for (const stamp of [1, 2, 4]) await commit(store, summaryOf(id, stamp, { over: true }));
    const found = await store.list({ game: id, version, seat: seats[99], after: '', limit: 2 });
    expectList(found.map(canonicalJson), [canonicalJson(second)], 'list()');
  },

  async 'list gives what matches every field, by id'(store, id) {
    const [a, b, c] = [`${id}-A`, `${id}-B`, `${id}-a`];
    await commit(store, summaryOf(id, 1, { sessionId: c, awaiting: [], over: true }));
    await commit(store, summaryOf(id, 1, { sessionId: a, seats: ['north', 'east'], awaiting: ['east'] }));
    await commit(store, summaryOf(id, 1, { sessionId: b, version: '2' }));
    const all = await list(store, id);
    expectList(all.slice().sort(), [a, b, c], 'the ids in list()');
    expectSame(all.indexOf(a) < all.indexOf(b), true, 'whether list() is in order');
    expectList(await list(store, id, { after: all[0]!, limit: 1 }), [all[1]], 'the second page of one');
    const cases: [ListOptions, string[]][] = [
      [{ version: '2' }, [b]],
      [{ seat: 'east' }, [a]],
      [{ seat: 'eas' }, []],
      [{ awaiting: 'north' }, [b]],
      [{ over: true }, [c]],
      [{ over: false, version: '1', seat: 'north' }, [a]],
    ];
    for (const [options, ids] of cases)
      expectList(await list(store, id, options), ids, `list(${canonicalJson(options)})`);
  },

  async 'a task is claimed once it is due, until the claim runs out'(store, id) {
    await commit(store, summaryOf(id, 1, { deadline: LATE }), false);
    await expectClaim(store, 'notice', id, LATE, 'none', 'of a commit that owes none');
    await expectClaim(store, 'deadline', id, LATE - 0.25, 'none', 'before it is due');
    await expectClaim(store, 'deadline', id, LATE, 'stamp 1, try 1', 'when it is due');
    await expectClaim(store, 'deadline', id, LATE + 9, 'none', 'that is claimed');
    await expectClaim(store, 'deadline', id, LATE + 10, 'stamp 1, try 2', 'whose claim has run out');
    await store.release('deadline', id, 1, 5);
    await expectClaim(store, 'deadline', id, 5, 'stamp 1, try 3', 'that was released to an earlier time');
    await commit(store, summaryOf(id, 2, { deadline: 7 }), false);
    await store.release('deadline', id, 1, null);
    await expectClaim(store, 'deadline', id, 7, 'stamp 2, try 1', 'that a later commit has set');
    await commit(store, summaryOf(id, 3));
    await expectClaim(store, 'deadline', id, LATE, 'none', 'that a later commit has ended');
  },

  async 'a notice is owed until one as late as its change is released'(store, id) {
    await commit(store, summaryOf(id, 1));
    await commit(store, summaryOf(id, 2), false);
    await expectClaim(store, 'notice', id, 0, 'stamp 2, try 1', 'that an earlier commit owed');
    await commit(store, summaryOf(id, 3));
    await store.release('notice', id, 2, null);
    await expectClaim(store, 'notice', id, 0, 'stamp 3, try 1', 'that was owed while another was claimed');
    await commit(store, summaryOf(id, 4), false);
    await store.release('notice', id, 3, null);
    await store.release('notice', id, 3, 0);
    await expectClaim(store, 'notice', id, LATE, 'none', 'that has ended');
  },

  async 'of racing claims, one gets each task'(store, id) {
    const ids = Array.from({ length: 2 * RACERS }, (_, index) => `${id}-${index}`).sort();
    for (const sessionId of ids) await commit(store, summaryOf(id, 1, { sessionId }));
    const options = { dueBy: 0, until: LATE, limit: 3, games: [{ game: id, version: '1' }] };
    const claims = await Promise.all(Array.from({ length: RACERS }, () => store.claim('notice', options)));
    expectSame(Math.max(...claims.map(({ length }) => length)) <= 3, true, 'whether claim() keeps to its limit');
    claims.push(await store.claim('notice', { ...options, limit: ids.length }));
    const claimed = claims.flat().map(({ summary }) => summary.sessionId);
    expectList(claimed.sort(), ids, 'the ids claimed');
  },

  async 'remove takes the summary and its tasks'(store, id) {
    if (!store.remove) return;
    await commit(store, summaryOf(id, 1, { deadline: 0 }));
    await store.remove(id);
    await commit(store, summaryOf(id, 1));
    expectList(await list(store, id), [], 'list()');
    for (const task of ['deadline', 'notice'] as const) await expectClaim(store, task, id, 0, 'none', 'of no session');
  },

  async 'index summarises a session whose last commit had no listing'(store, id) {
    if (!store.index) return;
    const own = `${id}-1`;
    for (const stamp of [1, 2]) {
      await store.commit(own, stamp - 1, `${stamp}`);
      await store.index(id, (sessionId, { version, text }) =>
        sessionId === own ? summaryOf(id, version, { sessionId, deadline: Number(text) }) : undefined,
      );
      await expectClaim(store, 'deadline', id, stamp, `stamp ${stamp}, try 1`, 'that index() has set');
      await expectClaim(store, 'notice', id, 0, stamp === 1 ? 'none' : 'stamp 2, try 1', `after index() at ${stamp}`);
    }
    const tried: string[] = [];
    await store.index(id, (sessionId) => void tried.push(sessionId));
    expectSame(tried.includes(own), false, 'whether index() tries a session that has its summary');
  },
};

function summaryOf(id: string, stamp: number, more?: Partial<SessionSummary>): SessionSummary {
  const turn = { revision: 0, seats: ['north'], awaiting: ['north'], over: false, deadline: null };
  return { sessionId: id, game: id, version: '1', stamp, ...turn, ...more };
}

function commit(store: ListingStore, summary: SessionSummary, owesNotice: boolean = true): Promise<boolean> {
  return store.commit(summary.sessionId, summary.stamp - 1, '"session"', undefined, { summary, owesNotice });
}

async function list(store: ListingStore, game: string, options?: ListOptions): Promise<string[]> {
  const found = await store.list({ ...options, game, after: options?.after ?? '', limit: options?.limit ?? 100 });
  return found.map(({ sessionId }) => sessionId);
}

/** A claim lasts for 10 ms. */
async function expectClaim(
  store: ListingStore,
  task: SessionTask,
  game: string,
  dueBy: number,
  expected: string,
  which: string,
): Promise<void> {
  const claims = await store.claim(task, { dueBy, until: dueBy + 10, limit: 2, games: [{ game, version: '1' }] });
  const found = claims.map(({ summary, tries }) => `stamp ${summary.stamp}, try ${tries}`).join() || 'none';
  expectSame(found, expected, `the claim of a ${task} ${which}`);
}
