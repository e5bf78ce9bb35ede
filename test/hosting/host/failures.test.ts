import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { POISON } from '../../session/council.js';
import { at } from '../../session/tally.js';
import { nested } from '../../support.js';
import { codeOf, table, timedCouncil } from './table.js';

const sit = (options) => table({ game: timedCouncil, turnTimeoutMs: 100, ...options });
const gistOf = (errors) => errors.map(({ error, sessionId, revision }) => [error.cause.message, sessionId, revision]);

describe('a bad command', () => {
  it('is reported once when it is refused, however often it is sent', async () => {
    const { errors, compose, submit, send } = await sit();
    for (const seat of 'ab') await send(seat, 1);
    const bad = await compose('c', POISON);
    expect([await codeOf(submit(bad)), await codeOf(submit(bad))]).toEqual(Array(2).fill('resolution_failed'));
    expect(gistOf(errors)).toEqual([['poisoned', 's', 0]]);
  });

  it('is reported once when it is dropped, though hosts race to drop it', async () => {
    const { another, errors, compose, submit, send, status } = await sit();
    await send('a', POISON);
    await send('b', 1);
    const last = await compose('c', 1);
    await Promise.all([another(), another(), another()].map((host) => submit(last, host)));
    expect(await status('a')).toMatchObject({ yourTurn: true, awaiting: ['a'] });
    expect(gistOf(errors)).toEqual([['poisoned', 's', 0]]);
  });

  it.each([false, true])('is reported once if the store then fails (write took effect: %s)', async (wrote) => {
    const { store, errors, compose, submit, send } = await sit();
    await send('a', POISON);
    await send('b', 1);
    const { commit } = store;
    vi.spyOn(store, 'commit').mockImplementationOnce(async (...write) => {
      if (wrote) await commit(...write);
      throw new Error('connection lost');
    });
    const last = await compose('c', 1);
    await expect(submit(last)).rejects.toThrow('connection lost');
    expect([(await submit(last)).revision, errors.length]).toEqual([1, 1]);
  });

  it('gives way to its default at the deadline, even if it only breaks a view', async () => {
    const resolveTurn = (state, intents) => ({ ...state, log: intents.map(({ command }) => command) });
    const game = { ...timedCouncil, isCommandLegal: () => true, resolveTurn };
    const { clock, errors, read, send } = await sit({ game });
    await send('a', nested(127));
    await send('b', 2);
    clock.time = 2000;
    expect((await read('b')).turn).toEqual([0, 2, 0]);
    expect(gistOf(errors)).toEqual([[expect.stringContaining('nested'), 's', 0]]);
  });
});

it('stops the clock when not even the defaults resolve, and says so once', async () => {
  const { host, another, clock, errors, status } = await sit({
    game: { ...timedCouncil, defaultCommand: () => POISON },
  });
  clock.time = 2000;
  await Promise.all([another(), another()].map((each) => each.seat('s', 'a').read()));
  expect(await status('a')).not.toHaveProperty('deadline');
  expect([await host.expire('s'), errors.length]).toEqual([false, 1]);
  await host.setDeadline('s', 1100);
  expect([await codeOf(host.expire('s')), errors.length]).toEqual(['resolution_failed', 2]);
});

it.each([
  ['by default', undefined, 'resolve turn 0'],
  ['if onError throws', () => JSON.parse('{'), 'JSON'],
  ['if onError rejects', () => Promise.reject(new Error('no pager')), 'no pager'],
])('writes to the console %s, and still replies', async (_, onError, message) => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const { send } = await sit({ onError });
  for (const [seat, bid] of Object.entries({ a: POISON, b: 1, c: 1 })) await send(seat, bid);
  await vi.waitFor(() =>
    expect(log.mock.calls.map(([error]) => error.message)).toEqual([expect.stringMatching(message)]),
  );
});

describe('a store call that hangs', () => {
  it('fails, frees the queue, and plays once if it lands after all', async () => {
    const { host, store, submit } = await table({ storeTimeoutMs: 20 });
    const { commit } = store;
    let land;
    vi.spyOn(store, 'commit').mockImplementationOnce(
      (...write) => new Promise((resolve) => (land = () => resolve(commit(...write)))),
    );
    const [hung, next] = [submit(at(0, 'a', 2)), submit(at(0, 'b'))];
    await expect(hung).rejects.toThrow("the store's commit() took over 20 ms, and may still take effect");
    expect((await next).submittedParticipants).toEqual(['b']);
    land();
    expect((await submit(at(0, 'a', 2))).turn.total).toBe(3);
    expect((await host.replay('s')).turns).toHaveLength(1);
  });

  it.each([
    ['load', (host) => host.seat('s', 'a').read()],
    ['turns', (host) => host.replay('s')],
    ['turnsAfter', (host) => host.seat('s', 'a').history({ from: 0 })],
    ['remove', (host) => host.remove('s')],
  ])('fails in %s too', async (method, act) => {
    const { host, store } = await table({ storeTimeoutMs: 5 });
    await host.voidTurn('s', 0);
    store[method] = () => new Promise(() => {});
    await expect(act(host)).rejects.toThrow(`${method}() took over 5 ms`);
  });
});

it('tells a seat with over 100 submissions in hand that it is busy, and only that seat, for only that long', async () => {
  const { submit } = await table();
  const flood = () => Promise.all([...Array(103).fill(at(0, 'a')), at(0, 'b')].map((sent) => codeOf(submit(sent))));
  const codes = [...Array(101).fill('accepted'), 'busy', 'busy', 'accepted'];
  expect([await flood(), await flood()]).toEqual([codes, codes]);
});
