import fc from 'fast-check';
import { createHost, GameRegistry, memoryStore, verifyReplay } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { POISON } from '../../session/council.js';
import { at, tally, WHOLE_GAME } from '../../session/tally.js';
import { codeOf, table, threeMethods, timedCouncil } from './table.js';

/** The council under other rules, which sign both the log and the view. */
const councilVersion = (version) => ({
  ...timedCouncil,
  version,
  observe: ({ log }, seat) => [version, seat, log.length, log.at(-1) ?? null],
  resolveTurn: (state) => ({ ...state, log: [...state.log, `by ${version}`] }),
});
const seating = (seat) => (state) => ({ ...state, playing: [...state.playing, seat] });

async function sit(options) {
  const sitting = await table({ game: councilVersion('1'), ...options });
  sitting.registry.register(councilVersion('2'));
  const playTurn = async () => {
    for (const seat of (await sitting.status('a')).awaiting) await sitting.send(seat, 1);
  };
  return { ...sitting, playTurn };
}

it('moves a game to new rules, with its intents and its deadline', async () => {
  const { host, registry, clock, read, send } = await sit({ turnTimeoutMs: 100 });
  await send('a', 1);
  clock.time = 1050;
  expect(await host.amend('s', { version: '2', state: (state) => (state.log.push('fixed'), state) })).toBe(1);
  expect(await read('b')).toMatchObject({
    revision: 1,
    turn: ['2', 'b', 1, 'fixed'],
    extensions: { session: { version: '2', amended: true, awaiting: ['b', 'c'], deadline: 1100 } },
  });
  for (const seat of 'bc') await send(seat, 1);
  const replay = await host.replay('s');
  expect([replay.version, verifyReplay(registry, replay, { amendments: true }).state.log]).toEqual([
    '1',
    ['fixed', 'by 2'],
  ]);
  expect(await host.list()).toMatchObject([{ version: '2', revision: 2 }]);
});

it('needs only the new rules, and ends the deadline if they have no default', async () => {
  const { store, clock } = await sit({ turnTimeoutMs: 100 });
  const registry = new GameRegistry();
  registry.register({ ...councilVersion('2'), defaultCommand: undefined });
  const host = createHost({ registry, store, now: () => clock.time + 9000, chargesOutages: true });
  await host.amend('s', { version: '2' });
  expect((await host.seat('s', 'a').read()).extensions.session).not.toHaveProperty('deadline');
});

it('starts the deadline anew if a batch resolves, or a finished game goes on', async () => {
  const { host, clock, send, status } = await sit({ turnTimeoutMs: 100 });
  const deadlineAfter = async (playing) => {
    clock.time += 10;
    await host.amend('s', { state: (state) => ({ ...state, playing }) });
    return (await status('a')).deadline;
  };
  for (const seat of 'ab') await send(seat, 1);
  expect([await deadlineAfter(['a', 'b']), await deadlineAfter([]), await deadlineAfter(['a', 'c'])]).toEqual([
    1110,
    undefined,
    1130,
  ]);
});

describe('the clock, at 59 s of 60,', () => {
  const banked = {
    ...timedCouncil,
    create: () => ({ ...timedCouncil.create(), playing: ['a', 'b'], bank: 60_000 }),
    timeoutMs: ({ bank }) => bank ?? undefined,
  };
  const another = { playing: ['a', 'c'] };

  it.each([
    ['starts anew if another seat is awaited', false, another, { runs: 60_000 }],
    ['gains what the bank gains', false, { bank: 180_000 }, { runs: 121_000 }],
    ['loses what the bank loses', false, { bank: 59_400 }, { runs: 400 }],
    ['ends if the turn is no longer timed', false, { bank: null }, {}],
    ['stays stopped, with its gain', true, { bank: 70_000 }, { stopped: 11_000 }],
    ['stays stopped, with nothing left of it', true, { bank: 5 }, { stopped: 0 }],
    ["stays stopped, with the other seat's whole time", true, another, { stopped: 60_000 }],
  ])('%s', async (_, isStopped, fields, expected) => {
    const { host, clock, send, status } = await table({ game: banked });
    clock.time += 59_000;
    if (isStopped) await host.setDeadline('s', null);
    await host.amend('s', { state: (state) => ({ ...state, ...fields }) });
    // An interrupt must not pass the change off as a gift of its own.
    await send('a', 'wave');
    const { deadline, now, timeLeftMs } = await status('a');
    expect({ runs: deadline && deadline - now, stopped: timeLeftMs }).toEqual(expected);
  });

  it.each([
    ['starts anew after a rewind', false, { runs: 60_000 }],
    ['stays stopped after a rewind, with the whole time', true, { stopped: 60_000 }],
  ])('%s', async (_, isStopped, expected) => {
    const { host, clock, status } = await table({ game: banked });
    clock.time += 59_000;
    if (isStopped) await host.setDeadline('s', null);
    await host.amend('s', { rewindTo: 0 });
    const { deadline, now, timeLeftMs } = await status('a');
    expect({ runs: deadline && deadline - now, stopped: timeLeftMs }).toEqual(expected);
  });
});

it.each([
  ['timeoutMs', {}, { timeoutMs: () => 700 }],
  ['a default', { game: { ...councilVersion('1'), defaultCommand: undefined }, turnTimeoutMs: 700 }, {}],
])('starts a clock when the new rules bring %s', async (_, options, rules) => {
  const { host, registry, clock, status } = await sit(options);
  registry.register({ ...councilVersion('3'), ...rules });
  clock.time = 5000;
  await host.amend('s', { version: '3' });
  expect((await status('a')).deadline).toBe(5700);
});

it('calls state again, on the newer state, when another host commits first', async () => {
  const { host, another, store, send } = await sit();
  const { commit } = store;
  vi.spyOn(store, 'commit').mockImplementationOnce(async (...write) => {
    await send('a', 'wave', another());
    return commit(...write);
  });
  const logs = [];
  expect(await host.amend('s', { state: (state) => (logs.push(state.log), state) })).toBe(2);
  expect(logs).toEqual([[], ['a wave']]);
});

it.each([{}, { rewindTo: 0 }])('is safe to retry with its revision, given %j', async (options) => {
  const { host, playTurn } = await sit();
  await playTurn();
  const amend = () => codeOf(host.amend('s', { ...options, revision: 1 }));
  expect([...(await Promise.all([amend(), amend()])).sort(), await amend()]).toEqual([
    'accepted',
    'stale_turn',
    'stale_turn',
  ]);
});

it.each([
  [{ version: '3' }, 'version "3" is not registered'],
  [{ version: 2 }, 'version must be a non-blank string'],
  [{ rewindTo: 1 }, 'rewindTo must be an integer from 0 to 0, but is 1'],
  [{ revision: '0' }, 'revision must be a safe integer'],
  [{ state: {} }, 'state must be a function'],
  [{ state: (state) => void state.log.push('lost') }, 'must be the new state, but is undefined'],
  [{ state: () => Promise.reject(new Error('unseen')) }, 'must be the new state'],
  [{ state: (state) => ({ ...state, seen: new Set() }) }, 'state.seen is a Set'],
  [{ state: (state) => Object.assign(state, { log: null }) }, /null|observe/],
  [{ to: 0 }, 'host.amend has no option "to"'],
])('changes nothing in bad case %#', async (options, message) => {
  const { host, store, read } = await sit();
  const before = [await store.load('s'), await read('a')];
  await expect(host.amend('s', options)).rejects.toThrow(message);
  expect([await store.load('s'), await read('a')]).toStrictEqual(before);
});

describe('rewindTo', () => {
  it('reopens a finished game, with its dice, and starts the deadline anew', async () => {
    const { host, clock, read, submit } = await table({ turnTimeoutMs: 100 });
    for (const submission of WHOLE_GAME) await submit(submission);
    const end = (await read('a')).turn;
    clock.time = 5000;
    expect(await host.amend('s', { rewindTo: 2 })).toBe(4);
    expect((await read('a')).extensions.session).toMatchObject({ over: false, amended: true, deadline: 5100 });
    await submit(at(4, 'a'));
    expect((await submit(at(4, 'b'))).turn).toEqual(end);
    expect(verifyReplay(tally, await host.replay('s'), { amendments: true })).toMatchObject({ ok: true, turns: 5 });
  });

  it('drops the intents and drafts that were in, and crosses a change of version only if told which', async () => {
    const { host, compose, submit, status, playTurn } = await sit();
    await playTurn();
    await host.amend('s', { version: '2' });
    const intent = await compose('a', 1);
    await submit(intent);
    await host.seat('s', 'b').draft(await compose('b', 1));
    await expect(host.amend('s', { rewindTo: 1 })).rejects.toThrow(
      'revision 1 was played under version "1", but the session is now at "2"; give the version',
    );
    await host.amend('s', { rewindTo: 1, version: '1' });
    expect(await status('b')).toMatchObject({ version: '1', awaiting: ['a', 'b', 'c'] });
    expect([(await status('b')).draft, await codeOf(submit(intent))]).toEqual([undefined, 'stale_turn']);
    expect((await host.replay('s')).turns[2]).toMatchObject({ amended: { version: '1', rewindTo: 1 }, dropped: ['a'] });
  });

  it.each([
    ['an amendment', ({ host }) => host.amend('s', {})],
    ['a void', ({ host }) => host.voidTurn('s', 0)],
    ['a drop', ({ send }) => Promise.all([send('a', POISON), send('b', 1), send('c', 1)])],
  ])('notices an edited create, if the first record is %s', async (_, makeRecord) => {
    const sitting = await table({ game: timedCouncil });
    await makeRecord(sitting);
    const registry = new GameRegistry();
    registry.register({ ...timedCouncil, create: () => ({ ...timedCouncil.create(), cap: 5 }) });
    const hosts = [createHost({ registry, store: sitting.store, onError() {} }), sitting.host];
    const codes = await Promise.all(hosts.map((host) => codeOf(host.amend('s', { rewindTo: 0 }))));
    expect(codes).toEqual(['resolution_failed', 'accepted']);
  });
});

describe('history', () => {
  it('leads back to the start, though the version that replaced it at once is gone', async () => {
    const { host, store } = await sit();
    await host.amend('s', { version: '2' });
    const registry = new GameRegistry();
    registry.register(councilVersion('1'));
    expect(await createHost({ registry, store }).amend('s', { rewindTo: 0, version: '1' })).toBe(2);
  });

  it('shows what each seat saw, and a rewind restores it, through versions and newcomers, on any store', async () => {
    const act = fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom({ kind: 'turn' }, { kind: 'intent' }) },
      fc.record({ kind: fc.constant('version'), version: fc.constantFrom('1', '2') }),
      fc.record({ kind: fc.constantFrom('join', 'leave') }),
      fc.record({ kind: fc.constant('rewind'), to: fc.nat() }),
    );
    const page = fc.record({ from: fc.nat(45), limit: fc.integer({ min: 1, max: 30 }) });
    const cases = [fc.array(act, { minLength: 30, maxLength: 50 }), fc.array(page, { minLength: 3 }), fc.boolean()];
    const property = fc.asyncProperty(...cases, async (script, pages, isFull) => {
      const store = isFull ? memoryStore() : threeMethods(memoryStore());
      const { host, another, registry, read, send, status, playTurn } = await sit({ store });
      const gist = ({ revision, turn, extensions: { session } }) => [revision, turn, session.version, session.amended];
      const seen = { a: [gist(await read('a'))] };
      for (const [index, { kind, version, to }] of script.entries()) {
        const { awaiting } = await status('a');
        if (kind === 'turn') await playTurn();
        if (kind === 'intent') await send(awaiting[0], 1);
        if (kind === 'version') await host.amend('s', { version });
        if (kind === 'join') await host.amend('s', { state: seating(`n${index}`) });
        if (kind === 'join') seen[`n${index}`] = [];
        if (kind === 'leave') await host.amend('s', { state: (state) => ({ ...state, playing: ['a', 'b'] }) });
        if (kind === 'rewind') {
          const rewindTo = to % seen.a.length;
          await host.amend('s', { rewindTo, version: seen.a[rewindTo][2] });
          expect((await read('a')).turn).toEqual(seen.a[rewindTo][1]);
        }
        for (const [seat, views] of Object.entries(seen)) {
          const view = await read(seat);
          if (views.at(-1)?.[0] !== view.revision) views.push(gist(view));
        }
      }
      for (const [seat, views] of Object.entries(seen)) {
        for (const { from, limit } of pages) {
          const expected = views.filter(([revision]) => revision >= from).slice(0, limit);
          expect((await another().seat('s', seat).history({ from, limit })).map(gist)).toEqual(expected);
        }
      }
      expect(verifyReplay(registry, await host.replay('s'), { amendments: true }).ok).toBe(true);
    });
    await fc.assert(property, { numRuns: 12 });
  });

  it('needs old rules only for the revisions that were played under them', async () => {
    const { host, store, playTurn } = await sit();
    await playTurn();
    await host.amend('s', { version: '2' });
    await playTurn();
    await playTurn();
    const registry = new GameRegistry();
    registry.register(councilVersion('2'));
    const upgraded = createHost({ registry, store });
    const { history } = upgraded.seat('s', 'a');
    expect((await history({ from: 2 })).map(({ revision }) => revision)).toEqual([2, 3, 4]);
    const refusals = [history({ from: 1 }), upgraded.amend('s', { rewindTo: 1, version: '2' })].map(codeOf);
    expect(await Promise.all(refusals)).toEqual(['unknown_game', 'unknown_game']);
    expect(await upgraded.amend('s', { rewindTo: 3 })).toBe(5);
  });
});
