import fc from 'fast-check';
import { createHost, createReplay, memoryStore, verifyReplay } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { council, sit } from '../../session/council.js';
import { afterResolving, at, config, play, tally, WHOLE_GAME } from '../../session/tally.js';
import { codeOf, table } from './table.js';

it('plays as the pure session does, with one load and one commit a submission', async () => {
  const { host, store, submit, read } = await table();
  const calls = [vi.spyOn(store, 'load'), vi.spyOn(store, 'commit')];
  for (const submission of WHOLE_GAME) await submit(submission);
  expect(calls.map((spy) => spy.mock.calls.length)).toEqual([5, 5]);
  const pure = play(WHOLE_GAME);
  const view = pure.read('watcher');
  Object.assign(view.extensions.session, { stamp: 6, now: 1000 });
  expect(await read('watcher')).toStrictEqual(view);
  expect(await host.replay('s')).toStrictEqual(createReplay(pure.session, pure.turns));
});

it('stores just the session that the pure functions give, whichever host takes each submission', async () => {
  const seats = ['a', 'b', 'c', 'd', 'e'];
  const game = { ...tally, seats: () => seats, participants: () => seats };
  const turn = fc.tuple(fc.shuffledSubarray(seats, { minLength: 5 }), fc.infiniteStream(fc.nat(1)));
  const property = fc.asyncProperty(fc.array(turn, { maxLength: 3 }), async (turns) => {
    const { host, another, store, submit } = await table({ game });
    const hosts = [host, another()];
    const sent = [];
    for (const [revision, [order, picks]] of turns.entries()) {
      for (const seat of order) {
        sent.push(at(revision, seat, sent.length % 4));
        await submit(sent.at(-1), hosts[picks.next().value]);
        expect(JSON.parse((await store.load('s')).text).session).toStrictEqual(play(sent, game).session);
      }
    }
  });
  await fc.assert(property);
});

it('stores every field of a session with interrupts and carried intents', async () => {
  const { store, submit } = await table({ game: council });
  const pure = sit();
  for (const [seat, command] of [
    ['a', 1],
    ['b', 'wave'],
    ['b', 1],
    ['c', 1],
    ['c', 'resign'],
  ]) {
    const submission = pure.compose(seat, command);
    await submit(submission);
    expect(JSON.parse((await store.load('s')).text).session).toStrictEqual({
      ...pure.submit(submission).session,
      config,
      seed: 7,
    });
  }
});

it('queues the commits of one host, so that none loses', async () => {
  const { store, submit } = await table();
  const commit = vi.spyOn(store, 'commit');
  const codes = await Promise.all([at(0, 'b', 9), ...WHOLE_GAME, at(2, 'b')].map((sent) => codeOf(submit(sent))));
  expect(codes).toEqual(['illegal_command', ...Array(6).fill('accepted')]);
  expect(commit.mock.settledResults.map(({ value }) => value)).toEqual(Array(5).fill(true));
});

it('answers a pile of retries from one load, made after they all came', async () => {
  const { another, store, submit } = await table();
  await submit(at(0, 'a'));
  const { load } = store;
  const gate = {};
  const loads = vi.spyOn(store, 'load').mockImplementationOnce(async (id) => {
    const stored = await load(id);
    await new Promise((open) => (gate.open = open));
    return stored;
  });
  const early = submit(at(0, 'a'));
  await submit(at(0, 'b'), another());
  const late = Array.from({ length: 100 }, () => submit(at(0, 'a')));
  gate.open();
  expect((await early).revision).toBe(0);
  expect((await Promise.all(late)).map(({ revision }) => revision)).toEqual(Array(100).fill(1));
  expect(loads).toHaveBeenCalledTimes(3);
});

it('keeps every intent, once, when hosts race', async () => {
  const { host, another, submit } = await table();
  await Promise.all([at(0, 'a'), at(0, 'b'), at(0, 'a'), at(0, 'b')].map((sent) => submit(sent, another())));
  const { turns } = await host.replay('s');
  expect(turns.map(({ intents }) => intents.map((intent) => intent.submissionId))).toEqual([['a0', 'b0']]);
});

it.each([false, true])('passes on a store failure (write took effect: %s), and the retry plays once', async (wrote) => {
  const { host, store, submit } = await table();
  await submit(at(0, 'a'));
  const { commit } = store;
  vi.spyOn(store, 'commit').mockImplementationOnce(async (...write) => {
    if (wrote) await commit(...write);
    throw new Error('connection lost');
  });
  await expect(submit(at(0, 'b'))).rejects.toThrow('connection lost');
  expect(await submit(at(0, 'b'))).toMatchObject({ revision: 1, turn: { total: 2 } });
  expect((await host.replay('s')).turns).toHaveLength(1);
});

it('gives up on a store that refuses every commit', async () => {
  const { store, submit } = await table();
  store.commit = async () => false;
  await expect(submit(at(0, 'a'))).rejects.toThrow('test it with checkStore');
});

it('takes a submission as it was when sent', async () => {
  const { submit } = await table();
  const submission = at(0, 'a', 3);
  const reply = submit(submission);
  submission.participantId = 'b';
  submission.command.add = 0;
  expect((await reply).submittedParticipants).toEqual(['a']);
  expect((await submit(at(0, 'b', 0))).turn.total).toBe(3);
});

it('serves more sessions than it can remember', async () => {
  const padded = { ...tally, create: (own, seed) => ({ ...tally.create(own, seed), pad: 'x'.repeat(2_000_000) }) };
  const { host, submit } = await table({ game: padded });
  await submit(at(0, 'a'));
  for (let count = 0; count < 10; count++) await host.create({ game: 'tally', version: '1', config });
  expect((await submit(at(0, 'b'))).turn.total).toBe(2);
});

describe('refusals', () => {
  it('has a code for each', async () => {
    const { host, store, submit } = await table();
    const before = await store.load('s');
    const attempts = {
      unknown_game: host.create({ game: 'tally', version: '2', config }),
      session_exists: host.create({ game: 'tally', version: '1', config, sessionId: 's' }),
      unknown_session: host.seat('t', 'a').read(),
      unknown_participant: host.seat('s', 'c').read(),
      forbidden: host.seat('s', 'a').submit(at(0, 'b')),
      invalid_protocol: host.seat('s', 'a').submit(null),
      invalid_submission: submit(at(0, 'a', NaN)),
    };
    expect(await Promise.all(Object.values(attempts).map(codeOf))).toEqual(Object.keys(attempts));
    expect(await store.load('s')).toEqual(before);
  });

  it.each(['', ' ', 'a\0b', 'a\ud800', 'x'.repeat(257), 7])(
    'keeps the id %j away from the store',
    async (sessionId) => {
      const { host, store } = await table();
      store.load = store.commit = () => Promise.reject(new Error('asked'));
      await expect(host.create({ game: 'tally', version: '1', config, sessionId })).rejects.toThrow(
        'sessionId must be',
      );
      expect(await codeOf(host.replay(sessionId))).toBe('unknown_session');
    },
  );

  it('says what was probably meant', async () => {
    const { host } = await table();
    await expect(host.create({ game: 'tally', version: '2' })).rejects.toThrow('not registered; the registry has "1"');
    await expect(host.create({ game: tally })).rejects.toThrow('game must be the id of a registered game');
    await expect(host.seat('s', 'a').submit({ add: 1 })).rejects.toThrow('wrap a command with createSubmission');
    expect(await codeOf(host.seat('s', 'a').submit(at(0, undefined)))).toBe('unknown_participant');
    expect(verifyReplay(tally, host.replay('s')).reason).toBe('replay is a promise; await it first');
  });

  it('names a bad option', async () => {
    expect(() => createHost({})).toThrow('registry must be a GameRegistry');
    await expect(table({ turnTimeoutMs: 0 })).rejects.toThrow('turnTimeoutMs must be a positive finite number');
    await expect(table({ turnTimeoutMs: 1, now: () => new Date() })).rejects.toThrow('now() must return milliseconds');
  });
});

it('picks ids and 53-bit seeds of its own', async () => {
  const { host } = await table();
  const made = await Promise.all(
    Array.from({ length: 40 }, () => host.create({ game: 'tally', version: '1', config })),
  );
  const seeds = await Promise.all(made.map(async ({ sessionId }) => (await host.replay(sessionId)).seed));
  expect(made[0].seats).toEqual(['b', 'a', 'watcher']);
  expect(new Set(seeds.filter(Number.isSafeInteger)).size).toBe(40);
  expect(Math.max(...seeds)).toBeGreaterThan(2 ** 52);
});

it('runs two versions side by side, each session under its own', async () => {
  const { host, registry, submit } = await table();
  const doubling = { ...afterResolving((state) => (state.total *= 2)), version: '2' };
  registry.register(doubling);
  await host.create({ game: 'tally', version: '2', config, sessionId: 't' });
  for (const seat of ['a', 'b']) {
    await submit(at(0, seat));
    await host.seat('t', seat).submit({ ...at(0, seat), sessionId: 't', turnId: 't:0' });
  }
  expect(verifyReplay(tally, await host.replay('s')).state.total).toBe(2);
  expect(verifyReplay(doubling, await host.replay('t')).state.total).toBe(4);
});

describe('a damaged record', () => {
  const edit = (change) => (text) => {
    const record = JSON.parse(text);
    change(record, record.session);
    return JSON.stringify(record);
  };

  it.each([
    [(text) => text.slice(0, -5), 'its text is not JSON'],
    [() => 'null', 'record must be an object'],
    [edit((record) => (record.format = 5)), 'record has format 5, which is newer'],
    [
      edit((record) => Object.assign(record, { format: 4, drafted: { all: 1, bySeat: [2] } })),
      'drafted.bySeat must be',
    ],
    [edit((record) => (record.format = 2)), 'turnMs must be a finite number from 0'],
    [edit((record) => Object.assign(record, { format: 3, since: null })), 'since must be a finite number'],
    [edit((record) => Object.assign(record, { format: 3, leftMs: -1 })), 'leftMs must be a finite number from 0'],
    [edit((record) => delete record.deadline), 'deadline must be a number or null'],
    [edit((record) => delete record.turnTimeoutMs), 'turnTimeoutMs must be'],
    [edit((_, session) => (session.format = 4)), 'session has format 4, which is newer'],
    [edit((_, session) => (session.sessionId = 't')), 'it holds another session'],
    [edit((_, session) => delete session.state), 'session.state is missing'],
    [edit((_, session) => delete session.seed), 'seed must be'],
    [edit((_, session) => session.participants.reverse()), 'session.participants is not in order'],
    [edit((_, session) => session.receipts.push(null)), 'session.receipts[1] is not of a seat'],
    [edit((_, session) => delete session.receipts[0].command), 'session.receipts[0].command is undefined'],
    [edit((_, session) => (session.receipts[0].revision = 1)), 'revision does not fit the open turn'],
    [edit((_, session) => session.participants.pop()), 'revision does not fit the open turn'],
  ])('gets a clear error in case %#, and is never overwritten', async (damage, message) => {
    const { host, store, submit, read } = await table();
    await submit(at(0, 'a'));
    const text = damage((await store.load('s')).text);
    await store.commit('s', 2, text);
    const acts = [() => read('a'), () => submit(at(0, 'b')), () => host.expire('s'), () => host.voidTurn('s', 0)];
    for (const act of acts) await expect(act()).rejects.toThrow(message);
    expect(await codeOf(host.create({ game: 'tally', version: '1', config, sessionId: 's' }))).toBe('session_exists');
    expect(await store.load('s')).toEqual({ version: 3, text });
  });

  it('gives no replay with a turn missing', async () => {
    const { host, submit } = await table({ store: { ...memoryStore(), turns: async () => [] } });
    for (const submission of WHOLE_GAME) await submit(submission);
    await expect(host.replay('s')).rejects.toThrow('it is at revision 3, but turn 0 is missing');
  });
});
