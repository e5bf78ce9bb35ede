/** What many requests at once may cost a host. */
import { createHandler, memoryStore } from 'quiesce';
import { expect, it, onTestFinished, vi } from 'vitest';
import { at, config, tally } from '../../session/tally.js';
import { codeOf, table } from './table.js';

const LONG = { after: 1, waitMs: 25_000 };
const padded = (length) => ({
  ...tally,
  create: (own, seed) => ({ ...tally.create(own, seed), pad: 'x'.repeat(length) }),
  participants: () => ['a'],
});

function spyOnGlobal(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

it('parses a record once for all its waiting reads, though there are more than it would otherwise remember', async () => {
  const { host, another } = await table({ game: padded(3_000_000) });
  const ids = ['s', 't', 'u', 'v'];
  for (const sessionId of ids.slice(1)) await host.create({ game: 'tally', version: '1', config, sessionId });
  const parse = spyOnGlobal(JSON, 'parse');
  const fresh = another();
  const reads = ['a', 'b', 'watcher'].flatMap((seat) => ids.map((id) => fresh.seat(id, seat).read({ waitMs: 1 })));
  await Promise.all(reads);
  expect(parse).toHaveBeenCalledTimes(ids.length);
});

it('forgets its records past 8 MB, but for those that reads wait on', async () => {
  const { host, read, send } = await table({ game: padded(2_000_000), sole: true });
  const create = (sessionId) => host.create({ game: 'tally', version: '1', config, sessionId });
  const parse = spyOnGlobal(JSON, 'parse');
  const isParsedAgain = async (id) => (parse.mockClear(), await host.seat(id, 'a').read(), parse.mock.calls.length > 0);
  await create('idle');
  for (let turn = 0; turn < 5; turn++) await send('a', { add: 1 });
  expect(await isParsedAgain('idle')).toBe(false);

  const controller = new AbortController();
  const waiting = read('a', { after: 99, waitMs: 25_000, signal: controller.signal }).catch(() => {});
  for (const sessionId of ['t', 'u', 'v', 'w']) await create(sessionId);
  expect([await isParsedAgain('idle'), await isParsedAgain('s')]).toEqual([true, false]);
  controller.abort();
  await waiting;
});

it("makes one view for a seat's waiting reads, and gives each its own copy", async () => {
  const observe = vi.fn(({ total }, seat) => ({ total, seat }));
  const { read, submit } = await table({ game: { ...tally, observe } });
  const waiting = Array.from({ length: 1000 }, (_, index) => read(index % 2 ? 'b' : 'watcher', LONG));
  observe.mockClear();
  await submit(at(0, 'a'));
  const views = await Promise.all(waiting);
  expect(observe.mock.calls.map(([, seat]) => seat).sort()).toEqual(['a', 'b', 'watcher']);
  views[0].turn.total = 9;
  expect(views.slice(2, 4)).toStrictEqual([await read('watcher'), await read('b')]);
});

it('serialises it once too, with the time of each reply, unless a wrapper has replaced read', async () => {
  const game = { ...tally, observe: (_, seat) => ({ secret: seat, nested: [{}] }) };
  const { host, clock, read, submit } = await table({ game, turnTimeoutMs: 9000 });
  const get = async (through, query = '') => {
    const handle = createHandler(through, { authenticate: () => 'b' });
    return (await handle(new Request(`http://game.test/v1/sessions/s/turn${query}`))).json();
  };
  const waiting = Array.from({ length: 20 }, () => get(host, '?after=1&waitMs=25000'));
  const stringify = spyOnGlobal(JSON, 'stringify');
  await submit(at(0, 'a'));
  const views = await Promise.all(waiting);
  expect(stringify.mock.calls.filter(([value]) => value?.turn?.secret === 'b')).toHaveLength(1);
  expect(views).toStrictEqual(Array(20).fill(await read('b')));
  clock.time = 1500;
  expect(await get(host)).toStrictEqual(await read('b'));

  const censored = (seat) => ({ ...seat, read: async () => ({ ...(await seat.read()), turn: null }) });
  expect((await get({ seat: (...ids) => censored(host.seat(...ids)) })).turn).toBeNull();
});

it.each([
  [100_000, 'x', [2, 2, 1]],
  [100_000, '将', [1, 1, 1, 1, 1]],
])('ends a page of views of %i times %s at about 256 kB, and after one at least', async (count, letter, expected) => {
  const { host, send } = await table({ game: { ...padded(0), observe: () => letter.repeat(count) } });
  for (let turn = 0; turn < 4; turn++) await send('a', { add: 1 });
  const pages = [];
  for (let from = 0; from <= 4; from += pages.at(-1)) pages.push((await host.seat('s', 'a').history({ from })).length);
  expect(pages).toEqual(expected);
});

it("serves others while it plays one seat's history again, a page at a time", async () => {
  const game = padded(0);
  const { host, send, read } = await table({ game });
  for (let turn = 0; turn < 10; turn++) await send('a', { add: 1 });
  let played = 0;
  game.resolveTurn = (state, intents) => (played++, tally.resolveTurn(state, intents));
  // Each turn seems to take 10 ms.
  spyOnGlobal(Date, 'now').mockImplementation(() => played * 10);
  const flood = Array.from({ length: 10 }, () => host.seat('s', 'a').history({ from: 0 }));
  await new Promise((resolve) => setTimeout(resolve));
  await Promise.all([read('b'), host.seat('s', 'b').history({ from: 10 })]);
  expect(played).toBeLessThan(5);
  expect((await Promise.all(flood)).map((page) => page.length)).toEqual(Array(10).fill(11));
});

it('tells a seat with over 100 pages of history in hand that it is busy', async () => {
  const { history } = (await table()).host.seat('s', 'a');
  const codes = await Promise.all(Array.from({ length: 102 }, () => codeOf(history({ from: 0 }))));
  expect(codes).toEqual([...Array(101).fill('accepted'), 'busy']);
});

it('does not poll a store that it has to itself', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const store = memoryStore();
  const { host, read, submit } = await table({ store, sole: true });
  const calls = [vi.spyOn(store, 'versions'), vi.spyOn(store, 'load')];
  const waiting = read('b', LONG);
  await vi.advanceTimersByTimeAsync(20_000);
  expect(calls.map((spy) => spy.mock.calls.length)).toEqual([0, 0]);
  await submit(at(0, 'a'));
  expect((await waiting).extensions.session.stamp).toBe(2);
  expect(await Promise.all([codeOf(read('b', { ...LONG, after: 2 })), host.remove('s')])).toEqual([
    'unknown_session',
    true,
  ]);
});

it("wakes a sole host's waiting reads for a commit whose reply was lost, once the retry finds it", async () => {
  const { store, read, submit } = await table({ sole: true });
  const { commit } = store;
  vi.spyOn(store, 'commit').mockImplementationOnce((...write) => commit(...write).then(() => Promise.reject('lost')));
  const waiting = read('b', { after: 1, waitMs: 1e9 });
  await expect(submit(at(0, 'a'))).rejects.toBe('lost');
  await submit(at(0, 'a'));
  expect((await waiting).extensions.session.stamp).toBe(2);
});
