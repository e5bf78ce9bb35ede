import fc from 'fast-check';
import { memoryStore } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { POISON, SEATS } from '../../session/council.js';
import { tally, WHOLE_GAME } from '../../session/tally.js';
import { codeOf, table, threeMethods, timedCouncil } from './table.js';

/** Seat a plays alone for ever, on a state that is mostly padding. */
const solo = {
  ...tally,
  create: (config, seed) => ({ ...tally.create(config, seed), pad: 'x'.repeat(5000) }),
  participants: () => ['a'],
};

async function aged(turns, options) {
  const sitting = await table({ game: solo, ...options });
  for (let turn = 0; turn < turns; turn++) await sitting.send('a', { add: 1 });
  return { ...sitting, history: sitting.host.seat('s', 'a').history };
}

it('shows each revision up to the open one, with nothing to act on', async () => {
  const { host, submit } = await table({ turnTimeoutMs: 100 });
  for (const submission of WHOLE_GAME.slice(0, 4)) await submit(submission);
  const { history } = host.seat('s', 'a');
  const status = (awaiting) => ({ session: { game: 'tally', version: '1', over: false, yourTurn: false, awaiting } });
  const views = await history({ from: 0 });
  expect(views.map(({ kind, turnId, turn, extensions }) => [kind, turnId, turn.total, extensions])).toStrictEqual([
    ['turn', 's:0', 0, status(['a', 'b'])],
    ['turn', 's:1', 3, status(['a'])],
    ['turn', 's:2', 6, status(['a', 'b'])],
  ]);
  expect([await history({ from: 2 }), await history({ from: 3 })]).toStrictEqual([[views[2]], []]);
});

it('shows what each seat saw at the time, through interrupts, drops, deadlines and voids, on any store', async () => {
  const game = { ...timedCouncil, observe: ({ log }, seat) => [seat, log.length, log.at(-1) ?? null] };
  const act = fc.tuple(fc.constantFrom(...SEATS), fc.constantFrom(1, 1, 2, POISON, 'wave', 'lower', 'void', 'expire'));
  const page = fc.record({ from: fc.nat(70), limit: fc.integer({ min: 1, max: 40 }) });
  const acts = fc.array(act, { minLength: 60, maxLength: 120 });
  const property = fc.asyncProperty(
    acts,
    fc.array(page, { minLength: 8 }),
    fc.boolean(),
    async (script, pages, isFull) => {
      const store = isFull ? memoryStore() : threeMethods(memoryStore());
      const { host, another, read, send } = await table({ game, store });
      const gist = ({ revision, turn, extensions }) => [revision, turn, extensions.session.voided];
      const seen = [gist(await read('b'))];
      for (const [seat, command] of script) {
        if (command === 'void') await host.voidTurn('s', seen.length - 1);
        else if (command === 'expire') await host.setDeadline('s', 0);
        else await codeOf(send(seat, command));
        const view = await read('b');
        seen[view.revision] = gist(view);
      }
      for (const { from, limit } of pages) {
        const views = await another().seat('s', 'b').history({ from, limit });
        expect(views.map(gist)).toEqual(seen.slice(from, from + limit));
      }
    },
  );
  await fc.assert(property, { numRuns: 15 });
});

describe('its cost', () => {
  it.each([0, 31, 32, 290])('follows the limit and not the age, from revision %i', async (from) => {
    const resolveTurn = vi.fn(solo.resolveTurn);
    const { history, store } = await aged(300, { game: { ...solo, resolveTurn } });
    resolveTurn.mockClear();
    const [turns, turnsAfter] = [vi.spyOn(store, 'turns'), vi.spyOn(store, 'turnsAfter')];
    expect((await history({ from, limit: 3 })).map(({ turn }) => turn.total)).toEqual([from, from + 1, from + 2]);
    expect(resolveTurn.mock.calls.length).toBeLessThan(3 + 16);
    expect(turns).not.toHaveBeenCalled();
    expect(turnsAfter.mock.settledResults.flatMap(({ value }) => value).length).toBeLessThan(3 + 2 * 16);
    expect(turnsAfter.mock.calls.length).toBeLessThanOrEqual(2);
  });

  it('is a few calls to the store, however unevenly the turns took their commits', async () => {
    const pauses = fc.array(fc.record({ revision: fc.nat(199), commits: fc.nat(2000) }), { maxLength: 3 });
    const property = fc.asyncProperty(pauses, async (extras) => {
      const { host, store, send, history } = await aged(0);
      for (let turn = 0; turn < 200; turn++) {
        const commits = extras.find(({ revision }) => revision === turn)?.commits ?? 0;
        for (let commit = 0; commit < commits; commit++) await host.setDeadline('s', null);
        await send('a', { add: 1 });
      }
      const turnsAfter = vi.spyOn(store, 'turnsAfter');
      for (let from = 0; from < 200; from += 7) {
        turnsAfter.mockClear();
        expect((await history({ from, limit: 1 })).map(({ turn }) => turn.total)).toEqual([from]);
        expect(turnsAfter.mock.calls.length).toBeLessThanOrEqual(2 * Math.log2(6200) + 1);
      }
    });
    await fc.assert(property, { numRuns: 8 });
  });

  it('is a page of 100 at most', async () => {
    expect(await (await aged(120)).history({ from: 5 })).toHaveLength(100);
  });

  it('is under a tenth more bytes written, even with one commit a turn, and none in the replay', async () => {
    const store = memoryStore();
    const commit = vi.spyOn(store, 'commit');
    const { host } = await aged(160, { store });
    const written = commit.mock.calls.flatMap(([, , text, turnText = '']) => [text, turnText]).join('').length;
    const replay = JSON.stringify((await host.replay('s')).turns);
    const without = commit.mock.calls.map(([, , text]) => text).join('').length + replay.length;
    expect(written / without).toBeLessThan(1.1);
    expect(replay).not.toContain('xxx');
  });
});

describe('a state that no longer has its digest', () => {
  it.each([
    ['resolveTurn', 20, (state, intents) => ({ ...solo.resolveTurn(state, intents), die: 0 })],
    ['create', 0, (config, seed) => ({ ...solo.create(config, seed), total: 5 })],
  ])('is an error, reported once, after a change to %s', async (rule, from, changed) => {
    const game = { ...solo };
    const { history, errors } = await aged(24, { game });
    game[rule] = changed;
    for (let ask = 0; ask < 2; ask++) expect(await codeOf(history({ from, limit: 1 }))).toBe('resolution_failed');
    expect(errors.map(({ error }) => error.cause.message)).toEqual([expect.stringContaining('digest')]);
  });

  it('is an error in a damaged checkpoint too', async () => {
    const inner = memoryStore();
    const turnsAfter = async (...range) => (await inner.turnsAfter(...range)).map((text) => text.replace('xx', 'xy'));
    const { history } = await aged(20, { store: { ...inner, turnsAfter } });
    expect(await codeOf(history({ from: 16, limit: 1 }))).toBe('resolution_failed');
  });
});

it('refuses a stranger, and a range that is none', async () => {
  const { host, history } = await aged(1);
  expect(await codeOf(host.seat('s', 'c').history({ from: 9 }))).toBe('unknown_participant');
  await expect(history({})).rejects.toThrow('from must be a safe integer from 0, but is undefined');
  await expect(history({ from: 0, limit: 101 })).rejects.toThrow('limit must be an integer from 1 to 100');
  await expect(history({ from: 0, to: 1 })).rejects.toThrow('history has no option "to"');
});

it('does not call an earlier revision over because the game now is', async () => {
  const { host, submit } = await table();
  for (const submission of WHOLE_GAME) await submit(submission);
  const views = await host.seat('s', 'a').history({ from: 0 });
  expect(views.map(({ extensions }) => extensions.session.over)).toEqual([false, false, false, true]);
});
