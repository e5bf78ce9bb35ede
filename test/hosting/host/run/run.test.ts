import { createHost, GameRegistry, memoryStore } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { at, tally } from '../../../session/tally.js';
import { threeMethods } from '../table.js';
import { inTime, pass, site, useFakeTime } from './site.js';

useFakeTime();

const never = () => new Promise(() => {});
const heardBy = (onChange) => onChange.mock.calls.map(([{ sessionId, stamp }]) => `${sessionId}@${stamp}`);
const revisions = async (host) => (await host.list({ limit: 1000 })).map(({ revision }) => revision);

describe('deadlines', () => {
  it('are enforced within two seconds, with nobody looking', async () => {
    const { host, run } = await site({ turnTimeoutMs: 5000 });
    run();
    await pass(4999);
    expect(await revisions(host)).toEqual([0]);
    await pass(1500);
    expect(await revisions(host)).toEqual([1]);
  });

  it('are shared among hosts, each turn resolved once', async () => {
    const resolveTurn = vi.fn(tally.resolveTurn);
    const { host, another, create, run } = await site({ game: { ...tally, resolveTurn }, turnTimeoutMs: 5000 });
    for (let index = 1; index < 300; index++) await create(`g${index}`);
    for (const each of [host, another(), another()]) run({ host: each });
    await pass(7000);
    expect([new Set(await revisions(host)), resolveTurn.mock.calls.length]).toEqual([new Set([1]), 300]);
  });

  it('are left to a host that has the rules', async () => {
    const { host, store, run, failures } = await site({ turnTimeoutMs: 1000 });
    run({ host: createHost({ registry: new GameRegistry(), store }) });
    await pass(5100);
    run();
    await pass(100);
    expect([await revisions(host), failures]).toEqual([[1], []]);
  });

  it('wait for the time that an outage gave back, with no write, no notice and one look', async () => {
    const store = memoryStore();
    const load = vi.spyOn(store, 'load');
    const { host, run } = await site({ store, turnTimeoutMs: 20_000 });
    const onChange = vi.fn();
    const stop = run({ onChange });
    await pass(5000);
    await stop();
    await pass(60_000);
    load.mockClear();
    run({ onChange });
    await pass(14_000);
    expect(await host.list()).toMatchObject([{ stamp: 1, deadline: 81_000 }]);
    expect([heardBy(onChange), load.mock.calls.filter(([id]) => id === 's').length]).toEqual([['s@1'], 1]);
    await pass(3000);
    expect(await revisions(host)).toEqual([1]);
  });

  it('of sound sessions are enforced beside a corrupt one, which is reported ever less often', async () => {
    const { host, store, create, run, failures } = await site({ turnTimeoutMs: 1000 });
    await create('t');
    const [summary] = await host.list();
    await store.commit('s', 1, 'junk', undefined, { summary: { ...summary, stamp: 2 }, owesNotice: false });
    run();
    await pass(60_000);
    expect(await revisions(host)).toEqual([0, 3]);
    expect(failures.map(({ message }) => message)).toEqual(
      Array(6).fill(expect.stringContaining('expiry failed for session "s": stored session "s" is corrupt')),
    );
  });
});

describe('onChange', () => {
  it('hears of a creation, an intent, a turn and a moved deadline, but of no draft or retry', async () => {
    const { host, submit, run } = await site({ sole: true });
    const onChange = vi.fn();
    run({ onChange });
    for (const change of [
      () => {},
      () => submit(at(0, 'a')),
      () => submit(at(0, 'a')),
      () => host.seat('s', 'b').draft(at(0, 'b')),
      () => submit(at(0, 'b')),
      () => host.setDeadline('s', 900_000),
      () => host.setDeadline('s', 900_000),
    ]) {
      await change();
      await pass(50);
    }
    await pass(60_000);
    expect(heardBy(onChange)).toEqual(['s@1', 's@2', 's@4', 's@5']);
  });

  it('hears of what happened before any was given, once, with the latest summary', async () => {
    const { host, submit, create, sweep } = await site();
    await create('t');
    await submit(at(0, 'a'));
    await sweep();
    const onChange = vi.fn();
    await sweep({ onChange });
    await sweep({ onChange });
    expect(onChange.mock.calls).toEqual((await host.list()).map((summary) => [summary]));
  });

  it('hears of a change that came during a call', async () => {
    const { submit, sweep } = await site();
    const onChange = vi.fn().mockImplementationOnce(() => submit(at(0, 'a')));
    await sweep({ onChange });
    await sweep({ onChange });
    expect(heardBy(onChange)).toEqual(['s@1', 's@2']);
  });

  it('is called again after it throws, backing off, and onError has the cause', async () => {
    const { run, failures } = await site();
    const [times, cause] = [[], new Error('no mail')];
    run({ onChange: () => (times.push(Date.now()) < 5 ? Promise.reject(cause) : undefined) });
    await pass(120_000);
    expect(times.slice(1).map((time, index) => Math.floor((time - times[index]) / 1000))).toEqual([1, 2, 4, 8]);
    expect(failures).toHaveLength(4);
    expect(failures[0]).toMatchObject({ message: 'onChange failed for session "s": no mail', cause });
  });

  it('is called again thirty seconds after it hangs, and holds up no other session, deadline or ending', async () => {
    const { host, create, run } = await site();
    for (let index = 0; index < 200; index++) await create(`hung${index}`);
    await create('timed', { turnTimeoutMs: 500 });
    const onChange = vi.fn(({ sessionId }) => sessionId !== 'timed' && never());
    const stop = run({ onChange });
    await pass(2000);
    expect(heardBy(onChange)).toContain('timed@2');
    const callsOfS = () => heardBy(onChange).filter((call) => call === 's@1').length;
    await pass(27_000);
    expect(callsOfS()).toBe(1);
    await pass(3000);
    expect(callsOfS()).toBe(2);
    const stoppedAt = Date.now();
    await stop();
    expect([Date.now() - stoppedAt <= 2100, vi.getTimerCount(), (await host.list({ over: true })).length]).toEqual([
      true,
      0,
      1,
    ]);
  });

  it('that is in hand is finished before the run ends, and is not owed again', async () => {
    const { run, sweep } = await site();
    let isDone = false;
    const stop = run({ onChange: () => new Promise((done) => setTimeout(done, 1000)).then(() => (isDone = true)) });
    await pass(10);
    await stop();
    expect(isDone).toBe(true);
    await pass(60_000);
    const onChange = vi.fn();
    await sweep({ onChange });
    expect(onChange).not.toHaveBeenCalled();
  });

  it('makes first calls in order, over a hundred a second, however many hang', async () => {
    const inner = memoryStore();
    // The replies to claims of first calls are slow, so that others could overtake them.
    const claim = (task, options) =>
      inner.claim(task, options).finally(() => options.dueBy === 0 && new Promise((done) => setTimeout(done, 5)));
    const { create, run } = await site({ store: { ...inner, claim } });
    const ids = ['s', ...Array.from({ length: 2500 }, (_, index) => `g${index}`)];
    for (const id of ids.slice(1)) await create(id);
    const onChange = vi.fn(never);
    run({ onChange });
    await pass(20_000);
    expect(heardBy(onChange)).toEqual(ids.map((id) => `${id}@1`));

    await pass(25_000);
    await create('new');
    await pass(100);
    expect(heardBy(onChange).slice(ids.length), 'a thousand retries in hand').toEqual(
      [...ids.slice(0, 1000), 'new'].map((id) => `${id}@1`),
    );
    await pass(60_000);
    expect(new Set(heardBy(onChange).slice(ids.length)).size, 'each has its retry').toBe(ids.length + 1);
  });
});

describe('sweep', () => {
  it('expires every overdue turn, tells of it in the same pass, and leaves no timer', async () => {
    const { host, create, sweep } = await site({ turnTimeoutMs: 60_000 });
    for (let index = 1; index < 130; index++) await create(`g${index}`);
    await pass(60_000);
    const onChange = vi.fn();
    await sweep({ onChange });
    expect(onChange.mock.calls.map(([{ revision }]) => revision)).toEqual(Array(130).fill(1));
    expect([new Set(await revisions(host)), vi.getTimerCount()]).toEqual([new Set([1]), 0]);
  });

  it('ends although every call throws, and rejects if the store is down', async () => {
    const store = memoryStore();
    const { create, sweep, failures } = await site({ store });
    for (let index = 1; index < 100; index++) await create(`g${index}`);
    await sweep({ onChange: () => Promise.reject(new Error('no mail')) });
    expect(failures).toHaveLength(100);
    store.claim = () => Promise.reject(new Error('down'));
    await expect(sweep()).rejects.toThrow('down');
  });
});

describe('sessions without a summary', () => {
  async function withOlderHost() {
    const kit = await site();
    const commit = (id, version, text, turnText) => kit.store.commit(id, version, text, turnText);
    const older = createHost({
      registry: kit.registry,
      store: { ...threeMethods(kit.store), commit },
      chargesOutages: true,
    });
    await kit.host.remove('s');
    for (let index = 0; index < 150; index++) {
      const config = { order: [['a', 'b'], ['a']] };
      await older.create({ game: 'tally', version: '1', config, sessionId: `g${index}`, turnTimeoutMs: 9000 });
    }
    return { ...kit, older };
  }

  it('are indexed when a run starts, owe no call until they change, and expire', async () => {
    const { host, run } = await withOlderHost();
    const onChange = vi.fn();
    run({ onChange });
    await pass(5000);
    expect([await revisions(host), heardBy(onChange)]).toEqual([Array(150).fill(0), []]);
    await pass(6000);
    expect([await revisions(host), heardBy(onChange).length]).toEqual([Array(150).fill(1), 150]);
  });

  it('are indexed by a sweep, which reports a corrupt one, and owes a call for what an older host changed', async () => {
    const { host, store, older, sweep, failures } = await withOlderHost();
    await store.commit('bad', 0, 'junk');
    await sweep();
    expect(failures.map(({ message }) => message)).toEqual([expect.stringContaining('"bad" is corrupt')]);
    await older.voidTurn('g7', 0);
    const onChange = vi.fn();
    await sweep({ onChange });
    expect([(await revisions(host)).length, heardBy(onChange)]).toEqual([150, ['g7@2']]);
  });
});

describe('run', () => {
  it('outlasts a store that is down, says so once, and then catches up', async () => {
    const store = memoryStore();
    const { run, failures } = await site({ store });
    const claim = vi.spyOn(store, 'claim').mockRejectedValue(new Error('down'));
    const onChange = vi.fn();
    run({ onChange });
    await pass(10_000);
    claim.mockRestore();
    await pass(1000);
    expect([failures.map(({ message }) => message), heardBy(onChange)]).toEqual([
      ['host.run cannot use the store, and will keep trying: down'],
      ['s@1'],
    ]);
  });

  it('keeps the pulse on a store of three methods', async () => {
    const { run, status } = await site({ store: threeMethods(memoryStore()), turnTimeoutMs: 20_000 });
    const stop = run();
    await pass(1000);
    await stop();
    await pass(60_000);
    run();
    expect((await inTime(status('a'))).deadline).toBeGreaterThanOrEqual(81_000);
  });

  it('does nothing under a signal that has aborted', async () => {
    const onChange = vi.fn();
    await (await site()).host.run({ signal: AbortSignal.abort(), onChange });
    expect([heardBy(onChange), vi.getTimerCount()]).toEqual([[], 0]);
  });

  it.each([
    [{}, 'signal must be an AbortSignal, but is undefined'],
    [{ signal: new AbortController() }, 'signal must be an AbortSignal, but is an AbortController'],
    [{ signal: AbortSignal.abort(), onChange: 'mail' }, 'onChange must be a function'],
    [{ signal: AbortSignal.abort(), serves: 'no' }, 'serves must be a boolean'],
    [{ signal: AbortSignal.abort(), onchange() {} }, 'host.run has no option "onchange"'],
  ])('refuses bad options, %#', async (options, message) => {
    await expect((await site()).host.run(options)).rejects.toThrow(message);
  });
});
