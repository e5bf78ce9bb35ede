import { checkGame, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { POISON } from '../../session/council.js';
import { at, tally, WHOLE_GAME } from '../../session/tally.js';
import { codeOf, table, timedCouncil } from './table.js';

const clocked = { ...timedCouncil, timeoutMs: ({ log }) => 500 + log.length };
const timesIn = ({ interrupt, intents }) => [interrupt ?? [], intents].flat().map((intent) => intent.timeLeftMs);

describe('timeoutMs', () => {
  it('gives each turn its time, and each intent and interrupt what was left of it', async () => {
    const { host, another, clock, send, status } = await table({ game: clocked });
    clock.time = 1100;
    await send('a', 1);
    clock.time = 1300;
    await send('c', 'wave', another());
    await send('b', 1, another());
    clock.time = 2100;
    expect((await status('a')).deadline).toBe(2602);
    const replay = await host.replay('s');
    expect(replay.turns.map(timesIn)).toEqual([[200], [400, 201, 0]]);
    expect(verifyReplay(clocked, replay).ok).toBe(true);
  });

  it("counts from the command's arrival, up to the turn's time, whatever the sender claims", async () => {
    const { host, another, store, clock, compose, submit, send } = await table({ game: clocked });
    const { commit } = store;
    store.commit = (...write) => ((clock.time += 50), commit(...write));
    const together = [await compose('a', 1), { ...(await compose('b', 1)), timeLeftMs: 499 }];
    clock.time = 1400;
    await Promise.all(together.map((submission) => submit(submission)));
    clock.time = 900;
    await send('c', 1, another());
    expect(timesIn((await host.replay('s')).turns[0])).toEqual([100, 100, 500]);
  });

  it.each([
    ['undefined leaves it to the session', undefined, 70, 1070, 70],
    ['undefined without a timeout runs no clock', undefined, undefined, undefined, undefined],
    ["a number outranks the session's", 30, 70, 1030, 30],
  ])('%s', async (_, own, turnTimeoutMs, deadline, timeLeftMs) => {
    const { host, send, status } = await table({ game: { ...clocked, timeoutMs: () => own }, turnTimeoutMs });
    expect((await status('a')).deadline).toBe(deadline);
    for (const seat of 'abc') await send(seat, 1);
    expect(timesIn((await host.replay('s')).turns[0])).toEqual(Array(3).fill(timeLeftMs));
  });

  it('may be 0, and the turn then expires at the first look', async () => {
    const { host } = await table({ game: { ...clocked, timeoutMs: () => 0 } });
    expect([await host.expire('s'), await host.expire('s')]).toEqual([true, true]);
  });

  it('is what makes a game record times', async () => {
    const { host, send } = await table({ game: timedCouncil, turnTimeoutMs: 100 });
    for (const seat of 'abc') await send(seat, 1);
    expect(JSON.stringify(await host.replay('s'))).not.toContain('timeLeftMs');
  });

  it('fails a session that cannot be timed before storing it', async () => {
    await expect(table({ game: { ...clocked, timeoutMs: () => -1 } })).rejects.toThrow('timeoutMs() must be');
  });

  it('costs only the sender of a command that leads to no time', async () => {
    const game = { ...clocked, timeoutMs: ({ log }) => (log.at(-1)?.includes('7') ? NaN : 500) };
    const { host, clock, errors, send, status } = await table({ game });
    for (const [seat, bid] of Object.entries({ a: 7, b: 1, c: 1 })) await send(seat, bid);
    expect((await status('a')).awaiting).toEqual(['a']);
    expect(await codeOf(send('a', 7))).toBe('resolution_failed');
    await send('a', 1);
    await send('b', 7);
    clock.time = 1500;
    await host.expire('s');
    expect((await host.replay('s')).turns.map(({ dropped }) => dropped)).toEqual([['a'], undefined, ['b']]);
    expect(errors.map(({ error }) => error.cause.message)).toEqual(Array(3).fill(expect.stringMatching('timeoutMs')));
  });
});

describe('the deadline', () => {
  it.each([
    ['stays for an interrupt', [['a', 'wave']], 1100],
    ['stays when a seat leaves', [['a', 'resign']], 1100],
    [
      "stays when the interrupt drops only its sender's intent",
      [
        ['a', 2],
        ['a', 'lower'],
      ],
      1100,
    ],
    [
      'stays when a bad command is dropped',
      [
        ['a', POISON],
        ['b', 1],
        ['c', 1],
      ],
      1100,
    ],
    [
      'moves when another seat is awaited again',
      [
        ['b', 2],
        ['a', 'lower'],
      ],
      1150,
    ],
    [
      'moves when the interrupt completes the batch',
      [
        ['a', 1],
        ['b', 1],
        ['c', 'resign'],
      ],
      1150,
    ],
    [
      'goes when the interrupt ends the game',
      [
        ['a', 'resign'],
        ['b', 'resign'],
      ],
      undefined,
    ],
  ])('%s', async (_, script, deadline) => {
    const { clock, send, status } = await table({ game: timedCouncil, turnTimeoutMs: 100 });
    clock.time = 1050;
    for (const [seat, command] of script) await send(seat, command);
    expect((await status('a')).deadline).toBe(deadline);
  });
});

describe('an interrupt that changes the answer of timeoutMs', () => {
  const banked = {
    ...timedCouncil,
    create: () => ({ ...timedCouncil.create(), bank: 60_000 }),
    timeoutMs: ({ bank }) => bank,
    legalInterrupts: () => [{ give: 15_000 }, { give: -20_000 }],
    resolveInterrupt: (state, { command }) => ({ ...state, bank: state.bank + command.give }),
  };

  it.each([
    ['moves the deadline by what it adds', [15_000], undefined, 76_000],
    ['leaves the deadline when it takes time away', [-20_000], undefined, 61_000],
    ['counts from the last answer', [-20_000, 15_000], undefined, 76_000],
    ['adds to a deadline that was set', [15_000], 200_000, 215_000],
  ])('%s', async (_, gifts, set, deadline) => {
    const { host, another, clock, send, status } = await table({ game: banked });
    clock.time = 2000;
    if (set) await host.setDeadline('s', set);
    for (const give of gifts) await send('b', { give }, another());
    expect((await status('a')).deadline).toBe(deadline);
    for (const seat of 'abc') await send(seat, 1);
    expect(timesIn((await host.replay('s')).turns.at(-1))).toEqual(Array(3).fill(deadline - 2000));
  });
});

describe('setDeadline', () => {
  it('rescues an overdue turn, with its intents, for that turn only', async () => {
    const { host, clock, submit } = await table({ turnTimeoutMs: 100 });
    await submit(at(0, 'a', 2));
    clock.time = 9000;
    expect(await host.setDeadline('s', 9500, 0)).toBe(true);
    expect(await submit(at(0, 'b'))).toMatchObject({ turn: { total: 3 }, extensions: { session: { deadline: 9100 } } });
  });

  it('times a turn that had no deadline', async () => {
    const { host, clock, read } = await table();
    await host.setDeadline('s', 1010);
    clock.time = 2000;
    const { revision, extensions } = await read('a');
    expect([revision, extensions.session.deadline]).toEqual([1, undefined]);
  });

  it('stops the clock until the next turn, with the time that was left', async () => {
    const { host, clock, send, status } = await table({ game: clocked });
    await send('a', 1);
    clock.time = 1400;
    await host.setDeadline('s', null);
    clock.time = 9000;
    await host.setDeadline('s', null);
    expect((await status('a')).timeLeftMs).toBe(100);
    await send('b', 'wave');
    expect(await status('a')).not.toHaveProperty('deadline');
    for (const seat of 'bc') await send(seat, 1);
    expect((await host.replay('s')).turns.map(timesIn)).toEqual([[100], [500, 101, 101]]);
    expect((await status('a')).deadline).toBe(9502);
    expect(await status('a')).not.toHaveProperty('timeLeftMs');
  });

  it('changes nothing unless that revision is open', async () => {
    const { host, store, submit } = await table();
    expect(await host.setDeadline('s', 5, 1)).toBe(false);
    for (const submission of WHOLE_GAME) await submit(submission);
    expect([await host.setDeadline('s', 5), await host.setDeadline('s', 5, 3)]).toEqual([false, false]);
    expect((await store.load('s')).version).toBe(6);
  });

  it('needs a time, and a game with defaults', async () => {
    const { host } = await table({ game: { ...tally, defaultCommand: undefined } });
    await expect(host.setDeadline('s', 5)).rejects.toThrow('game "tally" has no defaultCommand');
    for (const time of [undefined, NaN, new Date()]) {
      await expect(host.setDeadline('s', time)).rejects.toThrow('deadline must be a number or null');
    }
  });
});

it.each([
  ['no clock', timedCouncil, 1],
  ['a clock', clocked, 2],
])('stores an intent of a game with %s in the oldest format that holds it', async (_, game, format) => {
  const { store, send } = await table({ game, turnTimeoutMs: 100 });
  await send('a', 1);
  expect(JSON.parse((await store.load('s')).text).session.format).toBe(format);
});

it('opens a new turn after voiding one that carries nothing', async () => {
  const { host, store, send } = await table({ game: timedCouncil });
  await send('a', 1);
  await host.voidTurn('s', 0);
  expect(JSON.parse((await store.load('s')).text).session).not.toHaveProperty('openedAt');
});

it('gives checkGame a replay whose times reach the rules', async () => {
  const resolveTurn = (state, intents) => ({ ...state, log: intents.map(({ timeLeftMs }) => timeLeftMs ?? null) });
  const game = { ...clocked, resolveTurn };
  const { host, send } = await table({ game });
  for (const seat of 'abc') await send(seat, 1);
  const logs = [];
  checkGame(game, { replay: await host.replay('s'), invariant: ({ log }) => void logs.push(log) });
  expect(logs).toContainEqual([500, 500, 500]);
});
