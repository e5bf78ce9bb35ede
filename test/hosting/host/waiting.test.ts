import { getEventListeners } from 'node:events';
import { memoryStore } from 'quiesce';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { at, config } from '../../session/tally.js';
import { codeOf, table, threeMethods } from './table.js';

beforeEach(() => void vi.useFakeTimers({ now: 1000 }));
afterEach(() => {
  const timers = vi.getTimerCount();
  vi.useRealTimers();
  expect(timers, 'an idle host holds no timer').toBe(0);
});

const LONG = { after: 1, waitMs: 25_000 };
const stampOf = (view) => view.extensions.session.stamp;

/** How a promise has settled after this much more time; `undefined` if it has not. */
async function after(milliseconds, promise) {
  let outcome;
  promise.then(
    (value) => (outcome = value),
    (error) => (outcome = error),
  );
  await vi.advanceTimersByTimeAsync(milliseconds);
  return outcome;
}

it('stamps a view with the count of commits, whichever host gives it', async () => {
  const { host, another, read, submit } = await table();
  const stamps = [await read('a'), await submit(at(0, 'a')), await submit(at(0, 'a'), another())].map(stampOf);
  await host.setDeadline('s', 5000);
  stamps.push(stampOf(await another().seat('s', 'b').read()), stampOf(await submit(at(0, 'b'))));
  expect(stamps).toEqual([1, 2, 2, 3, 4]);
});

describe.each([
  ['a full store', memoryStore],
  ['a store of three methods', () => threeMethods(memoryStore())],
])('a waiting read on %s', (_, makeStore) => {
  const sit = (options) => table({ store: makeStore(), now: () => Date.now(), ...options });

  it('does not wait without a stamp or a time, or once the stamp is past', async () => {
    const { read, submit } = await sit();
    await submit(at(0, 'a'));
    const views = await Promise.all([{ waitMs: 9 }, { after: 2 }, LONG].map((wait) => read('b', wait)));
    expect(views.map(stampOf)).toEqual([2, 2, 2]);
  });

  it("wakes at once for this host's commit, each seat with its own view", async () => {
    const { read, submit } = await sit();
    const waiting = Promise.all([read('a', LONG), read('b', LONG)]);
    expect(await after(1050, waiting)).toBeUndefined();
    await submit(at(0, 'a'));
    expect(await after(0, waiting)).toStrictEqual([await read('a'), await read('b')]);
  });

  it("wakes within 100 ms for another host's commit", async () => {
    const { another, read, submit } = await sit();
    const waiting = read('b', LONG);
    await after(1001, waiting);
    await submit(at(0, 'a'), another());
    expect(stampOf(await after(100, waiting))).toBe(2);
  });

  it('does not miss a commit that lands while its own load is on the way back', async () => {
    const { another, store, submit } = await sit();
    const { load } = store;
    const fresh = another();
    vi.spyOn(store, 'load').mockImplementationOnce(async (id) => {
      const stored = await load(id);
      await submit(at(0, 'a'), fresh);
      return stored;
    });
    expect(stampOf(await after(0, fresh.seat('s', 'b').read(LONG)))).toBe(2);
  });

  it('answers after waitMs with the view as it is, however short the wait', async () => {
    const { another, read, submit } = await sit();
    const waiting = read('b', LONG);
    expect(await after(24_999, waiting)).toBeUndefined();
    expect(stampOf(await after(1, waiting))).toBe(1);
    await submit(at(0, 'a'), another());
    expect(stampOf(await after(5, read('b', { after: 1, waitMs: 5 })))).toBe(2);
  });

  it('waits on through commits that do not pass its stamp', async () => {
    const { read, submit } = await sit();
    const waiting = read('b', { after: 9, waitMs: 1000 });
    await after(600, waiting);
    await submit(at(0, 'a'));
    expect(await after(399, waiting)).toBeUndefined();
    expect(stampOf(await after(1, waiting))).toBe(2);
  });

  it('wakes half a second after the deadline, and enforces it once', async () => {
    const { another, read } = await sit({ turnTimeoutMs: 1234 });
    const waiting = Promise.all([read('a', LONG), read('b', LONG), another().seat('s', 'b').read(LONG)]);
    expect(await after(1733, waiting)).toBeUndefined();
    expect((await after(1, waiting)).map((view) => [view.revision, stampOf(view)])).toEqual(Array(3).fill([1, 2]));
  });

  it('ends when its signal aborts, and leaves no listener on it', async () => {
    const { read, submit } = await sit();
    const controller = new AbortController();
    const { signal } = controller;
    await Promise.all([read('b', { ...LONG, signal }), submit(at(0, 'a'))]);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    const waiting = read('b', { ...LONG, after: 2, signal });
    await after(500, waiting);
    controller.abort('gone');
    expect([await after(0, waiting), await after(0, read('b', { signal }))]).toEqual(['gone', 'gone']);
  });

  it('fails with the store, and works again afterwards', async () => {
    const { another, store, read, submit } = await sit();
    const waiting = read('b', LONG);
    await after(50, waiting);
    vi.spyOn(store, store.versions ? 'versions' : 'load').mockRejectedValueOnce(new Error('connection lost'));
    expect((await after(100, waiting)).message).toBe('connection lost');
    await submit(at(0, 'a'), another());
    expect(stampOf(await after(100, read('b', LONG)))).toBe(2);
  });

  it('piles no calls on a store that hangs', async () => {
    const { store, read } = await sit();
    const hung = vi.spyOn(store, store.versions ? 'versions' : 'load').mockReturnValue(new Promise(() => {}));
    expect((await after(10_100, read('b', LONG))).message).toMatch('took over 10000 ms');
    expect(hung).toHaveBeenCalledOnce();
  });

  it('refuses a stranger without waiting', async () => {
    const { host, read } = await sit();
    const refusals = [read('c', LONG), host.seat('t', 'a').read(LONG)].map(codeOf);
    expect(await Promise.all(refusals)).toEqual(['unknown_participant', 'unknown_session']);
  });
});

it('asks about all its sessions in one call, and loads nothing for a wait that is renewed', async () => {
  const { host, store } = await table();
  const made = await Promise.all(
    Array.from({ length: 200 }, () => host.create({ game: 'tally', version: '1', config })),
  );
  const calls = [vi.spyOn(store, 'versions'), vi.spyOn(store, 'load')];
  const idle = async ({ sessionId }) => {
    for (let round = 0; round < 2; round++) await host.seat(sessionId, 'a').read({ after: 1, waitMs: 550 });
  };
  expect(await after(1100, Promise.all(made.map(idle)))).toHaveLength(200);
  expect(calls.map((spy) => spy.mock.calls.length)).toEqual([11, 0]);
});

it('ends the waits on a session that any host removes', async () => {
  const { host, another, read } = await table();
  const waiting = Promise.all([read('a', LONG), another().seat('s', 'a').read(LONG)].map(codeOf));
  await after(10, waiting);
  await host.remove('s');
  expect(await after(100, waiting)).toEqual(['unknown_session', 'unknown_session']);
});

it.each([
  [{ after: -1 }, 'after must be a safe integer from 0, but is -1'],
  [{ after: '1' }, 'after must be'],
  [{ waitMs: Infinity }, 'waitMs must be an integer from 0 to 2147483647'],
  [{ wait: 5 }, 'read has no option "wait"'],
])('refuses to read with %j', async (wait, message) => {
  await expect((await table()).read('a', wait)).rejects.toThrow(message);
});
