import { verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { afterResolving, at, config, tally, WHOLE_GAME } from '../../session/tally.js';
import { codeOf, table } from './table.js';

const deadlineOf = (result) => result.extensions.session.deadline;
const breaksOn = (add) =>
  afterResolving((state, intents) => {
    if (intents.some(({ command }) => command.add === add)) state.seen = new Map();
  });

describe('deadlines', () => {
  it('plays defaults for the awaited seats from the deadline on', async () => {
    const { host, clock, submit } = await table({ turnTimeoutMs: 100 });
    clock.time = 1099;
    expect(deadlineOf(await submit(at(0, 'b', 2)))).toBe(1100);
    expect(await host.expire('s')).toBe(false);
    clock.time = 1100;
    expect([await host.expire('s'), await host.expire('s')]).toEqual([true, false]);
    expect((await host.replay('s')).turns).toStrictEqual([
      {
        revision: 0,
        intents: [
          { participantId: 'a', submissionId: 'default:0', command: { add: 0 } },
          { participantId: 'b', submissionId: 'b0', command: { add: 2 } },
        ],
        digest: expect.any(String),
        defaulted: ['a'],
      },
    ]);
    expect(await codeOf(submit(at(0, 'b', 2)))).toBe('accepted');
    expect(await codeOf(submit(at(0, 'a', 0, 'default:0')))).toBe('stale_turn');
  });

  it('expires one turn at most, however long nobody asked, and counts anew from then', async () => {
    const { another, clock } = await table({ turnTimeoutMs: 100 });
    clock.time = 9000;
    const views = await Promise.all([another(), another()].map((host) => host.seat('s', 'watcher').read()));
    for (const view of views) expect([view.revision, deadlineOf(view)]).toEqual([1, 9100]);
  });

  it('expires one turn a request, even if the next is overdue at once', async () => {
    let time = 0;
    const { read } = await table({ turnTimeoutMs: 1, now: () => (time += 1000) });
    expect((await read('a')).revision).toBe(1);
  });

  it('commits the expiry although it refuses the late command', async () => {
    const { host, clock, submit } = await table({ turnTimeoutMs: 100 });
    clock.time = 2000;
    expect(await codeOf(submit(at(0, 'a')))).toBe('stale_turn');
    expect((await host.replay('s')).turns[0].defaulted).toEqual(['a', 'b']);
  });

  it('accepts a command that came in time, however long it waits behind others', async () => {
    const { host, store, clock, submit } = await table({ turnTimeoutMs: 100 });
    const { commit } = store;
    store.commit = (...write) => ((clock.time += 500), commit(...write));
    await Promise.all([submit(at(0, 'a')), submit(at(0, 'b'))]);
    expect((await host.replay('s')).turns[0]).not.toHaveProperty('defaulted');
  });

  it('keeps the turn open to real commands when the defaults cannot resolve', async () => {
    const { host, clock, read, submit } = await table({ game: breaksOn(0), turnTimeoutMs: 100 });
    clock.time = 2000;
    expect(await codeOf(host.expire('s'))).toBe('resolution_failed');
    expect((await read('a')).revision).toBe(0);
    await submit(at(0, 'a'));
    expect(deadlineOf(await submit(at(0, 'b')))).toBe(2100);
  });

  it("stores a session's own timeout with it", async () => {
    const { host, another } = await table({ turnTimeoutMs: 100 });
    await host.create({ game: 'tally', version: '1', config, sessionId: 't', turnTimeoutMs: 5 });
    expect(deadlineOf(await another().seat('t', 'a').read())).toBe(1005);
  });

  it.each([
    ['without a timeout', {}, []],
    ['without defaultCommand', { turnTimeoutMs: 1, game: { ...tally, defaultCommand: undefined } }, []],
    ['after the end', { turnTimeoutMs: 1 }, WHOLE_GAME],
  ])('has none %s', async (_, options, submissions) => {
    const { host, clock, read, submit } = await table(options);
    for (const submission of submissions) await submit(submission);
    clock.time = 1e12;
    expect((await read('a')).extensions.session).not.toHaveProperty('deadline');
    expect(await host.expire('s')).toBe(false);
  });
});

describe('voidTurn', () => {
  it('frees a turn that cannot resolve, and the replay verifies across voided and expired turns', async () => {
    const game = afterResolving((state) => {
      if (state.total === 4) throw new Error('only together');
    });
    const { host, store, clock, read, submit } = await table({ game, turnTimeoutMs: 100 });
    await submit(at(0, 'a', 3));
    const stuck = await store.load('s');
    expect(await codeOf(submit(at(0, 'b')))).toBe('resolution_failed');
    expect(await store.load('s')).toEqual(stuck);

    clock.time = 1050;
    expect([await host.voidTurn('s', 1), await host.voidTurn('s', 0), await host.voidTurn('s', 0)]).toEqual([
      false,
      true,
      false,
    ]);
    expect(await read('a')).toMatchObject({
      kind: 'turn',
      revision: 1,
      turn: { total: 0 },
      extensions: { session: { voided: true, yourTurn: true, deadline: 1150 } },
    });
    expect(await codeOf(submit(at(0, 'a', 3)))).toBe('stale_turn');

    await submit(at(1, 'a', 2, 'a0'));
    clock.time = 2000;
    expect((await read('a')).extensions.session).not.toHaveProperty('voided');
    const replay = await host.replay('s');
    expect(replay.turns[0]).toStrictEqual({ revision: 0, intents: [], digest: '7c43db7391d03976', voided: true });
    expect(verifyReplay(game, replay)).toMatchObject({ ok: true, turns: 2, state: { total: 2 } });
  });

  it('keeps the receipts of earlier turns', async () => {
    const { host, submit } = await table();
    for (const submission of WHOLE_GAME.slice(0, 2)) await submit(submission);
    await host.voidTurn('s', 1);
    expect((await submit(WHOLE_GAME[0])).revision).toBe(2);
  });

  it('has nothing to void after the end, and refuses a revision that is no number', async () => {
    const { host, submit } = await table();
    for (const submission of WHOLE_GAME) await submit(submission);
    expect(await host.voidTurn('s', 3)).toBe(false);
    await expect(host.voidTurn('s', '3')).rejects.toThrow('revision must be a safe integer');
  });
});
