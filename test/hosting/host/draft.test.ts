import { expect, it } from 'vitest';
import { at } from '../../session/tally.js';
import { codeOf, table, timedCouncil } from './table.js';

it('keeps a draft for its seat alone, on any host, and plays the last one at the deadline', async () => {
  const { host, another, clock, compose, status } = await table({ game: { ...timedCouncil, timeoutMs: () => 100 } });
  await host.seat('s', 'a').draft(await compose('a', 1));
  const view = await another()
    .seat('s', 'a')
    .draft(await compose('a', 2));
  expect(view.extensions.session).toMatchObject({ draft: { command: 2 }, yourTurn: true, stamp: 3, deadline: 1100 });
  expect(await status('b')).not.toHaveProperty('draft');

  clock.time = 1100;
  await host.expire('s');
  expect((await host.replay('s')).turns).toMatchObject([
    { intents: [{ command: 2, timeLeftMs: 0 }, { command: 0 }, { command: 0 }], defaulted: ['b', 'c'] },
  ]);
});

it("writes nothing for a retry, or for a client's earlier call that comes later", async () => {
  const { host, store } = await table();
  const draft = (n) =>
    host.seat('s', 'a').draft({ ...at(0, 'a', n, `d${n}`), extensions: { draft: { client: 'c', n } } });
  const views = await Promise.all([draft(2), draft(2), draft(1)]);
  expect(views.map(({ extensions }) => extensions.session.draft.command.add)).toEqual([2, 2, 2]);
  expect((await store.load('s')).version).toBe(2);
});

it('refuses a draft as it does an intent', async () => {
  const { host, clock } = await table({ turnTimeoutMs: 100 });
  const { draft } = host.seat('s', 'a');
  const codes = [await codeOf(draft(at(0, 'b'))), await codeOf(draft(at(0, 'a', 9)))];
  clock.time = 2000;
  expect([...codes, await codeOf(draft(at(0, 'a')))]).toEqual(['forbidden', 'illegal_command', 'stale_turn']);
});

it('owes no notice', async () => {
  const { host } = await table({ turnTimeoutMs: 100 });
  const stamps = [];
  const sweep = () => host.sweep({ onChange: ({ stamp }) => void stamps.push(stamp) });
  await sweep();
  await host.seat('s', 'a').draft(at(0, 'a'));
  await sweep();
  expect(stamps).toEqual([1]);
});
