import { createHost, GameRegistry, memoryStore } from 'quiesce';
import { expect, it } from 'vitest';
import { at, WHOLE_GAME } from '../../../session/tally.js';
import { threeMethods } from '../table.js';
import { pass, site, useFakeTime } from './site.js';

useFakeTime();

it('shows where a session stands after each commit', async () => {
  const { host, another, submit } = await site({ turnTimeoutMs: 5000 });
  const start = { sessionId: 's', game: 'tally', version: '1', seats: ['b', 'a', 'watcher'], over: false };
  expect(await host.list()).toEqual([{ ...start, revision: 0, stamp: 1, awaiting: ['a', 'b'], deadline: 6000 }]);
  await submit(WHOLE_GAME[0]);
  expect(await another().list()).toMatchObject([{ revision: 0, stamp: 2, awaiting: ['a'] }]);
  for (const submission of WHOLE_GAME.slice(1)) await submit(submission);
  expect(await host.list()).toEqual([{ ...start, revision: 3, stamp: 6, awaiting: [], over: true, deadline: null }]);
  await host.remove('s');
  expect(await host.list()).toEqual([]);
});

it('gives pages of 100 by id, and copies that the caller may change', async () => {
  const { host, create, submit } = await site();
  const ids = Array.from({ length: 120 }, (_, index) => `g${(index * 7) % 120}`);
  for (const id of ids) await create(id);
  const first = await host.list();
  const second = await host.list({ after: first.at(-1).sessionId });
  expect([first.length, [...first, ...second].map(({ sessionId }) => sessionId)]).toEqual([100, [...ids.sort(), 's']]);
  second.at(-1).seats.length = 0;
  await submit(at(0, 'a'));
  expect(await host.list({ seat: 'a', after: 'h' })).toHaveLength(1);
  expect(await host.list({ awaiting: 'a', after: 'h' })).toEqual([]);
});

it('never shows the pulse', async () => {
  const { host, run, sweep, failures } = await site();
  const stop = run();
  await pass(2000);
  await stop();
  await sweep();
  expect([(await host.list()).map(({ sessionId }) => sessionId), failures]).toEqual([['s'], []]);
});

it.each([
  [{ player: 'a' }, 'host.list has no option "player"'],
  [{ seat: 7 }, 'seat must be a string, but is 7'],
  [{ over: 'false' }, 'over must be a boolean, but is "false"'],
  [{ limit: 1001 }, 'limit must be an integer from 1 to 1000'],
  [null, 'host.list options must be an object'],
])('refuses %o', async (options, message) => {
  await expect((await site()).host.list(options)).rejects.toThrow(message);
});

it('says what a store of three methods lacks, as sweep and a run with onChange do', async () => {
  const host = createHost({ registry: new GameRegistry(), store: threeMethods(memoryStore()) });
  const { signal } = new AbortController();
  for (const call of [host.list, host.sweep, () => host.run({ signal, onChange() {} })]) {
    await expect(call()).rejects.toThrow('needs a store that keeps summaries, but this one lacks list, claim, release');
  }
});
