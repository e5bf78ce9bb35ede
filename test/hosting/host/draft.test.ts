import { memoryStore } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { at } from '../../session/tally.js';
import { inTime, pass, site, useFakeTime } from './run/site.js';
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

describe('on a clock', () => {
  useFakeTime();

  it("leaves no sign in another seat's stamps, and does not answer its waiting read", async () => {
    const { host, another, read, status, submit } = await site();
    let answer;
    void read('b', { after: 1, waitMs: 25_000 }).then((view) => (answer = view.extensions.session));
    for (const add of [1, 2, 3])
      await inTime(
        another()
          .seat('s', 'a')
          .draft(at(0, 'a', add, `d${add}`)),
      );
    await inTime(host.seat('s', 'a').draft(at(0, 'a', 0, 'd0')));
    const stamps = () => Promise.all(['a', 'b', 'watcher'].map(async (seat) => (await status(seat)).stamp));
    expect([answer, await stamps()]).toEqual([undefined, [5, 1, 1]]);

    await submit(at(0, 'a'));
    await pass(0);
    expect([answer.stamp, await stamps()]).toEqual([2, [6, 2, 2]]);
  });

  it('writes those that wait together, with an answer for each', async () => {
    const { host, store } = await site({ turnTimeoutMs: 100 });
    const draft = (seat, add) =>
      host
        .seat('s', seat)
        .draft(at(0, seat, add, `d${add}`))
        .then(
          ({ extensions: { session } }) => [session.stamp, session.draft.command.add],
          ({ code }) => code,
        );
    const early = [draft('a', 1), draft('b', 9), draft('b', 2), draft('a', 3)];
    await pass(150);
    expect(await inTime(Promise.all([...early, draft('b', 0)]))).toEqual([
      [2, 3],
      'illegal_command',
      [2, 2],
      [2, 3],
      'stale_turn',
    ]);
    expect([(await store.load('s')).version, (await host.seat('s', 'a').read()).turn.total]).toEqual([3, 5]);
  });

  it('keeps what was sent, though the sender reuses its objects', async () => {
    const { host } = await site();
    const sent = { ...at(0, 'a', 1), extensions: { draft: { client: 'c', n: 1 } } };
    const reply = host.seat('s', 'a').draft(sent);
    [sent.command.add, sent.extensions.draft.n] = [2, 'junk'];
    expect((await inTime(reply)).extensions.session.draft).toEqual({ command: { add: 1 } });
  });

  it.each([1, 3])(
    'lets a command in at once, while a seat drafts 60 times a second through %i other hosts',
    async (count) => {
      const waits = [];
      for (let phase = 0; phase < 200; phase += 17) {
        const inner = memoryStore();
        const travel = () => new Promise((resolve) => setTimeout(resolve, 10));
        const far =
          (call) =>
          (...all) =>
            travel()
              .then(() => call(...all))
              .finally(travel);
        const { another, submit } = await inTime(
          site({ store: { ...inner, load: far(inner.load), commit: far(inner.commit) } }),
        );
        const seats = Array.from({ length: count }, () => another().seat('s', 'a'));
        const drafts = [];
        const draft = (n) => drafts.push(seats[n % count].draft(at(0, 'a', n % 4, `d${n}`)));
        const drafting = setInterval(() => draft(drafts.length), 16);
        setTimeout(() => clearInterval(drafting), 1000);
        await pass(400 + phase);
        const start = Date.now();
        await inTime(submit(at(0, 'b')));
        waits.push(Date.now() - start);
        clearInterval(drafting);
        await inTime(Promise.all(drafts));
      }
      // A load and a commit take 40 ms, and each other host can win one race.
      expect(Math.max(...waits)).toBeLessThanOrEqual(40 * (count + 1));
    },
  );
});
