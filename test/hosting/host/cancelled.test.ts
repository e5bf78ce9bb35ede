/** Cloudflare Workers cancel a request by never again running its timers, or what awaits its calls to the store. */
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { at } from '../../session/tally.js';
import { table } from './table.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds);
const LONG = { after: 1, waitMs: 25_000 };

/** Starts requests, and cancels them once they wait. */
async function cancelled(start) {
  const spies = [vi.spyOn(globalThis, 'setTimeout'), vi.spyOn(globalThis, 'setInterval')];
  start();
  for (let tick = 0; tick < 50; tick++) await null;
  const timers = spies.flatMap((spy) => spy.mock.results.map(({ value }) => value));
  for (const spy of spies) spy.mockRestore();
  timers.forEach(clearTimeout);
}

it.each([
  ['load', 1],
  ['commit', 1],
  ['commit', 101],
])('goes on with a session whose %s was cancelled, with %i submissions in hand', async (method, count) => {
  const { store, submit } = await table({ storeTimeoutMs: 2000 });
  vi.spyOn(store, method).mockReturnValueOnce(new Promise(() => {}));
  await cancelled(() => Array.from({ length: count }, () => submit(at(0, 'a'))));
  const [view] = await Promise.all([submit(at(0, 'b')), pass(3000)]);
  expect(view.submittedParticipants).toContain('b');
  expect((await submit(at(0, 'a'))).revision).toBe(1);
});

it("hears of other hosts' commits after the read that was polling is cancelled", async () => {
  const { another, read, submit } = await table();
  await cancelled(() => read('a', LONG));
  const answered = vi.fn();
  read('b', LONG).then(answered);
  await submit(at(0, 'a'), another());
  await pass(1100);
  expect(answered).toHaveBeenCalledOnce();
});

it('stops asking about a session whose reads were all cancelled', async () => {
  const { host, store, read } = await table();
  await cancelled(() => read('a', LONG));
  await pass(100_000);
  const { sessionId } = await host.create({ game: 'tally', version: '1', config: { order: [['a']] } });
  const versions = vi.spyOn(store, 'versions');
  await Promise.all([host.seat(sessionId, 'a').read({ after: 1, waitMs: 250 }), pass(250)]);
  expect([versions.mock.lastCall, vi.getTimerCount()]).toEqual([[[sessionId]], 0]);
});
