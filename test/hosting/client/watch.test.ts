import { getEventListeners } from 'node:events';
import fc from 'fast-check';
import { TurnClient, turnEnvelope } from 'quiesce';
import { expect, it, vi } from 'vitest';
import { council } from '../../session/council.js';
import { at, tally, WHOLE_GAME } from '../../session/tally.js';
import { abortedAfter, afterWaits, dropReply, dropRequest, fail, hang, line, pass, useFakeTimers } from './line.js';

useFakeTimers();

const label = ({ kind, revision }) => `${kind} ${revision}`;

/** Watches in the background. */
function follow(client, options) {
  const views = [];
  const ended = (async () => {
    for await (const view of client.watch(options)) views.push(view);
    return views.map(label);
  })();
  return { views, ended };
}

async function playSlowly(submit, moves) {
  for (const move of moves) {
    await vi.advanceTimersByTimeAsync(1000);
    await submit(move);
  }
}

it.each([true, false])('yields every change, and ends with the game; the transport can wait: %s', async (canWait) => {
  const { client, submit, sent } = await line({ canWait });
  const { ended } = follow(client);
  await playSlowly(submit, WHOLE_GAME);
  // The second is for b's intent, which shows in `awaiting`.
  expect(await afterWaits(ended)).toEqual(['turn 0', 'turn 0', 'turn 1', 'turn 2', 'pending 2', 'turn 3']);
  expect(sent.length).toSatisfy((reads) => (canWait ? reads === 6 : reads > 20 && reads < 30));
});

it('shows the reply to its own move, with no read', async () => {
  const { client, summary } = await line();
  const watch = client.watch();
  await client.submit({ add: 1 }, (await watch.next()).value);
  expect(label((await watch.next()).value)).toBe('pending 0');
  expect(summary()).toEqual(['read', 'add 1']);
});

it.each([
  ['is lost afterwards', 5000, []],
  ['was lost before', 0, [false, true]],
])('has no more use for a read that %s, once its own move has brought the change', async (_, lostAfterMs, told) => {
  const onConnection = vi.fn();
  const { client, script, summary } = await line({ onConnection });
  const watch = client.watch();
  const { value } = await watch.next();
  script.push(() => new Promise((_, reject) => setTimeout(reject, lostAfterMs, new Error('lost'))));
  const next = watch.next();
  await vi.advanceTimersByTimeAsync(1);
  await client.submit({ add: 1 }, value);
  await vi.advanceTimersByTimeAsync(20_000);
  expect(label((await next).value)).toBe('pending 0');
  expect(summary()).toEqual(['read', 'read', 'add 1']);
  expect(onConnection.mock.calls.map(([isUp]) => isUp)).toEqual(told);
});

it('leaves no listener on a signal that outlives its calls', async () => {
  const { client, script } = await line();
  const { signal } = new AbortController();
  script.push(dropRequest);
  await afterWaits(client.submit({ add: 1 }, await afterWaits(client.nextTurn({ signal })), { signal }));
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

it('fills a gap from history, and opens a revision with its turn', async () => {
  const { client, submit, summary } = await line();
  const watch = client.watch();
  await watch.next();
  for (const move of WHOLE_GAME.slice(0, 4)) await submit(move);
  const views = [];
  for (let count = 0; count < 3; count++) views.push((await watch.next()).value);
  expect(views.map(label)).toEqual(['turn 1', 'turn 2', 'pending 2']);
  expect(views.map(({ turn }) => turn.total)).toEqual([3, 6, 6]);
  expect(views[1]).not.toHaveProperty('submittedParticipants');
  expect(summary()).toEqual(['read', 'read', 'history']);
});

it.each([
  [0, ['turn 0', 'turn 1', 'turn 2', 'turn 3']],
  [2, ['turn 2', 'turn 3']],
  [9, []],
])('starts from revision %i', async (from, labels) => {
  const { client, submit } = await line();
  await playSlowly(submit, WHOLE_GAME.slice(0, 2));
  const { ended } = follow(client, { from });
  await playSlowly(submit, WHOLE_GAME.slice(2));
  expect((await afterWaits(ended)).filter((text) => text.startsWith('turn'))).toEqual(labels);
});

it('reads a long history page by page', async () => {
  const { client, host, play, summary } = await line({ game: council });
  for (let revision = 0; revision < 230; revision++) await host.voidTurn('s', revision);
  for (const seat of ['b', 'c']) await play(seat, 'resign');
  expect(await follow(client, { from: 0 }).ended).toEqual(Array.from({ length: 233 }, (_, index) => `turn ${index}`));
  expect(summary()).toEqual(['read', 'history', 'history', 'history']);
});

it.each([
  ['a transport without history', undefined],
  ['a server without the route', fail({ status: 404, code: 'not_found' })],
  ['turns whose rules are gone', fail({ code: 'unknown_game' })],
  ['turns whose rules have changed', fail({ code: 'resolution_failed' })],
])('leaves gaps on %s', async (_, history) => {
  const { transport, submit } = await line();
  for (const move of WHOLE_GAME) await submit(move);
  expect(await follow(new TurnClient({ ...transport, history }), { from: 1 }).ended).toEqual(['turn 3']);
});

it('polls a host that sends no stamp, and yields when the revision changes', async () => {
  const revisions = [0, 0, 1, 1, 1, 4];
  const read = vi.fn(async () => turnEnvelope('s', revisions.shift() ?? 4, {}));
  const client = new TurnClient({ participantId: 'a', read, submit() {} });
  const { views, ended } = follow(client, { signal: abortedAfter(1100) });
  await expect(ended).rejects.toBe('enough');
  expect([views.map(label), read.mock.calls.length]).toEqual([['turn 0', 'turn 1', 'turn 4'], 8]);
});

it('shows a deadline that was moved, and the turn that it ends', async () => {
  const { client, host, clock } = await line();
  const watch = client.watch();
  await watch.next();
  await host.setDeadline('s', 5000);
  expect((await watch.next()).value.extensions.session.deadline).toBe(5000);
  const next = watch.next();
  await vi.advanceTimersByTimeAsync(0);
  clock.time = 5000;
  expect(label((await afterWaits(next)).value)).toBe('turn 1');
});

it('skips and repeats no revision, whatever is lost and whenever the others play', async () => {
  const fault = fc.constantFrom(pass, dropRequest, dropReply, fail({ status: 502 }), fail({ code: 'busy' }));
  const pauses = fc.array(fc.constantFrom(0, 0, 100, 30_000), { minLength: 5, maxLength: 5 });
  const property = fc.asyncProperty(
    fc.array(fault, { maxLength: 30 }),
    pauses,
    fc.boolean(),
    async (faults, waits, canWait) => {
      const { client, script, submit, read } = await line({ retries: 0, canWait });
      script.push(...faults);
      const { views, ended } = follow(client, { from: 0 });
      const truth = [(await read('a')).turn];
      for (const [index, move] of WHOLE_GAME.entries()) {
        await vi.advanceTimersByTimeAsync(waits[index]);
        const { revision } = await submit(move);
        truth[revision] = (await read('a')).turn;
      }
      await afterWaits(ended);
      const firsts = views.filter(({ revision }, index) => revision !== views[index - 1]?.revision);
      expect(firsts.map(label)).toEqual(['turn 0', 'turn 1', 'turn 2', 'turn 3']);
      expect(views.map(({ turn }) => turn)).toEqual(views.map(({ revision }) => truth[revision]));
    },
  );
  await fc.assert(property, { numRuns: 40 });
});

it('outlasts a proxy’s 404, but not a refusal', async () => {
  const { client, script, submit } = await line();
  script.push(pass, fail({ status: 404 }), pass, pass, fail({ status: 401 }));
  const { views, ended } = follow(client);
  await Promise.all([expect(ended).rejects.toMatchObject({ status: 401 }), playSlowly(submit, [at(0, 'a')])]);
  expect(views.map(label)).toEqual(['turn 0', 'pending 0']);
});

it('says when the host is lost and, although nothing has changed, when it is back', async () => {
  const onConnection = vi.fn();
  const { client, script } = await line({ onConnection });
  script.push(pass, dropRequest, dropRequest);
  await expect(follow(client, { signal: abortedAfter(2000) }).ended).rejects.toBe('enough');
  expect(onConnection.mock.calls.map(([isUp, error]) => [isUp, error?.code])).toEqual([
    [false, 'ECONNRESET'],
    [true, undefined],
  ]);
});

it('refuses a history that is not what it asked for', async () => {
  const { transport, submit } = await line();
  for (const move of WHOLE_GAME) await submit(move);
  const client = new TurnClient({ ...transport, history: () => transport.history({ from: 0 }) });
  await expect(follow(client, { from: 1 }).ended).rejects.toThrow('the envelopes from revision 1 on');
});

it.each([
  ['while it waits', pass],
  ['in a back-off', dropRequest],
  ['while a read hangs', hang],
])('stops at once when aborted %s, and leaves no timer', async (_, fault) => {
  const { client, script } = await line();
  script.push(pass, fault);
  await expect(follow(client, { signal: abortedAfter(10) }).ended).rejects.toBe('enough');
  await vi.advanceTimersByTimeAsync(0);
  expect(vi.getTimerCount()).toBe(0);
});

it('ends a waiting read at once on return(), without an error', async () => {
  const { client, sent } = await line();
  const watch = client.watch();
  await watch.next();
  const waiting = watch.next();
  await vi.advanceTimersByTimeAsync(10);
  const done = { done: true, value: undefined };
  expect([await watch.return(), await waiting, sent, vi.getTimerCount()]).toEqual([done, done, ['read', 'read'], 0]);
});

it('yields the reply to a submission without waiting for its own read', async () => {
  const { client, script } = await line();
  script.push(pass, hang);
  const watch = client.watch();
  const { value: view } = await watch.next();
  const next = watch.next();
  await vi.advanceTimersByTimeAsync(10);
  expect(await client.submit({ add: 1 }, view)).toEqual((await next).value);
});

it('yields a deadline that an outage has moved either way, but not the passing of time', async () => {
  const deadlines = [5000, 5000, 9000, 9000];
  const read = async () => {
    const session = { stamp: 1, deadline: deadlines.shift() ?? 6000, now: Date.now() };
    return { ...turnEnvelope('s', 0, {}), extensions: { session } };
  };
  const { views, ended } = follow(new TurnClient({ participantId: 'a', read, submit() {} }), {
    signal: abortedAfter(2000),
  });
  await expect(ended).rejects.toBe('enough');
  expect(views.map(({ extensions }) => extensions.session.deadline)).toEqual([5000, 9000, 6000]);
});

it.each([
  [2, [2, 3, 4, 5]],
  [5, [5]],
])('starts a newcomer at revision %i, where it joined, whatever the length of a page', async (joined, revisions) => {
  const viewAt = (revision) => ({
    ...turnEnvelope('s', revision, {}),
    extensions: { session: { over: revision === 5 } },
  });
  const history = async ({ from }) => [0, 1].map((index) => viewAt(Math.max(from, joined) + index));
  const client = new TurnClient({ participantId: 'a', read: async () => viewAt(5), submit() {}, history });
  expect(await follow(client, { from: 0 }).ended).toEqual(revisions.map((revision) => `turn ${revision}`));
});

it('follows a real newcomer from where it joined, and skips turns whose rules have changed', async () => {
  const game = { ...tally, seats: ({ order }) => [...new Set(['a', 'b', ...order.flat()])] };
  const { host, submit } = await line({ game });
  for (const move of WHOLE_GAME.slice(0, 3)) await submit(move);
  await host.amend('s', { state: (state) => ({ ...state, order: [['new'], ['new']] }) });
  for (const revision of [3, 4]) await submit(at(revision, 'new'));
  const watchAs = (seat) => follow(new TurnClient(host.seat('s', seat)), { from: 0 }).ended;
  expect(await watchAs('new')).toEqual(['turn 3', 'turn 4', 'turn 5']);
  game.resolveTurn = (state) => tally.resolveTurn(state, []);
  expect(await watchAs('a')).toEqual(['turn 5']);
});
