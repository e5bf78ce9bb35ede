import fc from 'fast-check';
import { createHost, memoryStore } from 'quiesce';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { codeOf, table, threeMethods, timedCouncil } from './table.js';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const clocked = { ...timedCouncil, timeoutMs: () => 60_000 };
const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds);
const statusOn = async (host, id = 's') => (await host.seat(id, 'a').read()).extensions.session;

/** Session "s", whose turn lasts a minute from time 0. `start()` gives a new host that runs until its `stop()`. */
async function service(store = memoryStore()) {
  const sitting = await table({ game: clocked, store, now: () => Date.now() });
  function start({ run, ...options } = {}) {
    const host = createHost({ registry: sitting.registry, store, ...options });
    const controller = new AbortController();
    const running = host.run({ signal: controller.signal, onError() {}, ...run });
    return { ...host, stop: () => (controller.abort(), Promise.all([running, pass(0)])) };
  }
  return { ...sitting, start };
}

/** Makes these methods fail, or hang, until the function that it returns is called. */
function breakDown(store, methods, answer = () => Promise.reject(new Error('connection refused'))) {
  const spies = methods.map((method) => vi.spyOn(store, method).mockImplementation(answer));
  return () => spies.forEach((spy) => spy.mockRestore());
}

describe.each([
  ['a full store', memoryStore],
  ['a store of three methods', () => threeMethods(memoryStore())],
])('on %s', (_, makeStore) => {
  it('gives back the time that the hosts were down, from the first request on, and writes no session', async () => {
    const { host, store, start, send } = await service(makeStore());
    const first = start();
    await pass(18_000);
    await first.stop();
    await pass(63_000);
    const second = start();
    expect(await statusOn(second)).toMatchObject({ now: 81_000, deadline: 123_000, stamp: 1 });
    expect((await statusOn(host)).deadline).toBe(123_000);
    expect((await store.load('s')).version).toBe(1);

    await pass(2000);
    for (const seat of 'abc') await send(seat, 1, seat === 'a' ? host : second);
    expect((await host.replay('s')).turns[0].intents.map(({ timeLeftMs }) => timeLeftMs)).toEqual([4e4, 4e4, 4e4]);
    expect((await statusOn(second)).deadline).toBe(143_000);
  });

  it('takes the retry of a command that was lost while the store was down', async () => {
    const { store, start, compose, submit } = await service(makeStore());
    const running = start();
    await pass(50_000);
    const submission = await compose('a', 1);
    const repair = breakDown(store, ['load', 'commit']);
    await expect(submit(submission, running)).rejects.toThrow('connection refused');
    await pass(100_100);
    repair();
    expect(await submit(submission, running)).toMatchObject({
      revision: 0,
      extensions: { session: { deadline: 160_100 } },
    });
  });
});

it('counts against a turn just the time in which some host ran', async () => {
  const beats = fc.integer({ min: 1, max: 12 }).map((count) => count * 500);
  const spell = fc.record({ upMs: beats, downMs: fc.oneof(beats, fc.nat(1e9)), createsAfter: fc.nat(100) });
  const property = fc.asyncProperty(fc.array(spell, { minLength: 1, maxLength: 4 }), async (spells) => {
    vi.setSystemTime(0);
    const { host, start } = await service();
    const deadlines = [];
    for (const { upMs, downMs, createsAfter } of spells) {
      const running = start();
      await pass(upMs);
      await running.stop();
      const [from, to] = [Date.now(), Date.now() + downMs];
      const isOutage = downMs > 2000;
      if (isOutage) for (const entry of deadlines) entry.deadline += downMs;
      vi.setSystemTime(from + Math.floor((downMs * createsAfter) / 100));
      const { sessionId } = await host.create({ game: 'council', version: '1' });
      deadlines.push({ sessionId, deadline: (isOutage ? to : Date.now()) + 60_000 });
      vi.setSystemTime(to);
    }
    const last = start();
    for (const through of [last, host]) {
      for (const { sessionId, deadline } of deadlines) {
        expect((await statusOn(through, sessionId)).deadline).toBe(deadline);
      }
    }
    await last.stop();
  });
  await fc.assert(property, { numRuns: 40 });
});

it('expires the turn once the time that was given back has gone too, and lists it with that time', async () => {
  const { host, start } = await service();
  const first = start();
  await pass(55_000);
  await first.stop();
  await pass(30_000);
  start();
  await pass(4999);
  expect(await host.list()).toMatchObject([{ revision: 0, deadline: 90_000 }]);
  expect(await host.expire('s')).toBe(false);
  await pass(2000);
  expect(await host.list()).toMatchObject([{ revision: 1 }]);
});

it('does not revive a turn that had run out before the outage', async () => {
  const { start } = await service(threeMethods(memoryStore()));
  const first = start();
  await pass(61_000);
  await first.stop();
  await pass(30_000);
  expect(await start().expire('s')).toBe(true);
});

it('is a quiet night to a host that does not run, and to a sweep', async () => {
  const { host, start } = await service();
  await start().stop();
  await pass(70_000);
  await host.sweep().then(() => pass(0));
  expect((await host.replay('s')).turns).toMatchObject([{ defaulted: ['a', 'b', 'c'] }]);
});

it('records one outage when several hosts come back at once, and none while any of them runs', async () => {
  const { host, start } = await service();
  const [first, second] = [start(), start()];
  await pass(1000);
  await first.stop();
  await pass(9000);
  await second.stop();
  await pass(5000);
  const views = await Promise.all([start(), start(), start()].map((each) => statusOn(each)));
  await pass(3000);
  expect([...views, await statusOn(host)].map(({ deadline }) => deadline)).toEqual(Array(4).fill(65_000));
});

it('records no gap at each beat of a clock that is ahead', async () => {
  const { host, start } = await service();
  start({ now: () => Date.now() + 5000 });
  await pass(250);
  start();
  await pass(20_000);
  expect((await statusOn(host)).deadline).toBe(60_000);
});

it.each([
  ['fail', undefined],
  ['hang', () => new Promise(() => {})],
])('serves reads while its writes %s, and counts the open gap', async (_, answer) => {
  const { store, start } = await service();
  const running = start();
  await pass(10_000);
  breakDown(store, ['commit'], answer);
  await pass(100_000);
  const [{ now, deadline, stamp }] = await Promise.all([statusOn(running), pass(500)]);
  expect([deadline - now, stamp]).toEqual([50_000, 1]);
});

it('credits a command with the time left when it came, though it then waited out an outage', async () => {
  const { host, store, start, compose, submit, send } = await service(threeMethods(memoryStore()));
  const running = start();
  await pass(10_000);
  const submission = await compose('a', 1);
  const { load } = store;
  const back = new Promise((resolve) => setTimeout(resolve, 8000));
  store.load = (id) => back.then(() => load(id));
  await pass(1000);
  await Promise.all([submit(submission, running), pass(8000)]);
  for (const seat of 'bc') await send(seat, 1, running);
  expect((await host.replay('s')).turns[0].intents.map(({ timeLeftMs }) => timeLeftMs)).toEqual([5e4, 49e3, 49e3]);
});

it('tells a waiting read that its deadline has moved, after the process was frozen', async () => {
  const { start } = await service();
  const running = start();
  await pass(1000);
  const waiting = running.seat('s', 'a').read({ after: 1, waitMs: 25_000 });
  await pass(0);
  vi.setSystemTime(Date.now() + 9500);
  await pass(1000);
  expect((await waiting).extensions.session).toMatchObject({ stamp: 1, now: 11_500, deadline: 70_000 });
});

it('adds only later outages to a deadline that was set, and none to a clock that is stopped', async () => {
  const { host, start } = await service();
  const restartAfter = async (running, downMs) => (await running.stop(), await pass(downMs), start());
  let running = await restartAfter(start(), 10_000);
  await running.setDeadline('s', 30_000);
  expect((await statusOn(running)).deadline).toBe(30_000);
  running = await restartAfter(running, 7000);
  expect((await statusOn(running)).deadline).toBe(37_000);
  await running.setDeadline('s', null);
  await restartAfter(running, 7000);
  expect((await statusOn(host)).timeLeftMs).toBe(20_000);
});

it('keeps its pulse out of reach of sessions, and asks for it seldom', async () => {
  const { host, store, start } = await service();
  const commit = vi.spyOn(store, 'commit');
  start();
  await pass(1000);
  const [[id]] = commit.mock.calls;
  expect([await codeOf(host.replay(id)), await host.remove(id)]).toEqual(['unknown_session', false]);
  const load = vi.spyOn(store, 'load');
  expect((await host.list()).map(({ sessionId }) => sessionId)).toEqual(['s']);
  for (let count = 0; count < 5; count++) await statusOn(host);
  expect(load.mock.calls.filter(([asked]) => asked === id)).toHaveLength(1);
});

it.each([
  ['keeps', (summary) => summary],
  ['drops', (summary) => ({ ...summary, since: undefined })],
])("gives a summary the deadline of a view, on a store that %s the clock's start", async (_, keep) => {
  const inner = memoryStore();
  const commit = (id, version, text, turn, listing) =>
    inner.commit(id, version, text, turn, listing && { ...listing, summary: keep(listing.summary) });
  const { host, start } = await service({ ...inner, commit });
  await start().stop();
  await pass(20_000);
  await host.create({ game: 'council', version: '1', sessionId: 't' });
  await pass(10_000);
  const onChange = vi.fn();
  start({ run: { onChange } });
  await pass(100);
  const listed = await host.list();
  expect(listed.map(({ deadline }) => deadline)).toEqual([90_000, 90_000]);
  expect(onChange.mock.calls.flat()).toStrictEqual(listed);
  expect(listed[0]).not.toHaveProperty('since');
});

it('does not expire a turn whose deadline came just after the store got stuck', async () => {
  const { store, start } = await service();
  const running = start();
  await pass(59_100);
  const { commit } = store;
  const unlocked = new Promise((resolve) => setTimeout(resolve, 8000));
  store.commit = (...write) => unlocked.then(() => commit(...write));
  await pass(1000);
  await Promise.all([statusOn(running), pass(7100)]);
  const { stamp, deadline, now } = await statusOn(running);
  expect([stamp, deadline - now]).toEqual([1, 400]);
});

describe('a wrong clock', () => {
  const DAY_MS = 86_400_000;
  const off = (milliseconds) => ({ now: () => Date.now() + milliseconds });
  const revisionOf = async (store, id) => JSON.parse((await store.load(id)).text).session.revision;

  it('is forgotten three seconds after its last beat, and turns expire unattended again', async () => {
    const { host, store, start } = await service();
    const right = start();
    await pass(55_250);
    const wrong = start(off(DAY_MS));
    await pass(3000);
    await wrong.stop();
    expect((await statusOn(right)).deadline).toBeGreaterThan(DAY_MS);
    await pass(3000);
    const { deadline, now } = await statusOn(right);
    expect(deadline - now).toBeGreaterThan(4000);
    expect(deadline - now).toBeLessThanOrEqual(5000);

    await host.create({ game: 'council', version: '1', sessionId: 't' });
    await pass(7000);
    expect([await revisionOf(store, 's'), (await statusOn(host, 't')).deadline]).toEqual([1, now + 60_000]);
  });

  it('is forgotten by a host that starts later, which tells a waiting read', async () => {
    const { start } = await service();
    await start().stop();
    await start(off(DAY_MS)).stop();
    await pass(100_000);
    const waiting = start().seat('s', 'a').read({ after: 1, waitMs: 25_000 });
    await pass(3000);
    expect((await waiting).extensions.session).toMatchObject({ stamp: 1, deadline: 162_000 });
  });

  it('that is behind takes no true outage away while a right one beats', async () => {
    const { host, start } = await service();
    await start().stop();
    await pass(30_000);
    start();
    await pass(250);
    start(off(-DAY_MS));
    await pass(10_000);
    expect((await statusOn(host)).deadline).toBe(90_000);
  });
});

describe('a worker that does not serve', () => {
  it.each([10_000, 59_600])('stops no outage that begins at %i ms, and expires nothing in it', async (downAt) => {
    const { store, start } = await service();
    const server = start();
    const worker = start({ run: { serves: false } });
    await pass(downAt);
    await server.stop();
    const commit = vi.spyOn(store, 'commit');
    for (let look = 0; look < 400; look++) await Promise.all([statusOn(worker), worker.expire('s'), pass(600)]);
    expect(commit).not.toHaveBeenCalled();
    const { deadline, now } = await statusOn(start());
    expect(deadline - now).toBe(60_000 - downAt + (downAt % 500));
  });

  it('hears notices, and expires turns while the pulse beats', async () => {
    const { store, start } = await service();
    const onChange = vi.fn();
    start({ run: { serves: false, onChange } });
    start({ store: threeMethods(store) });
    await pass(63_000);
    expect(onChange.mock.calls.map(([{ revision }]) => revision)).toEqual([0, 1]);
  });
});

it.each([
  ['warns once if no host runs', {}, () => {}, 1],
  ['is quiet if another host runs', {}, (start) => start(), 0],
  ['is quiet if it is told that outages are charged', { chargesOutages: true }, () => {}, 0],
])('a host that meets a deadline %s', async (_, options, prepare, count) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { registry, store, start } = await service();
  prepare(start);
  const host = createHost({ registry, store, ...options });
  for (let look = 0; look < 2; look++) await pass(3000).then(() => statusOn(host));
  expect(warn.mock.calls).toEqual(Array(count).fill([expect.stringContaining('Call host.run()')]));
});

describe('the half second of grace', () => {
  it.each([
    ['read', (host) => host.seat('s', 'b').read()],
    ['sweep', (host) => host.sweep()],
    ['late submission', (host, late) => codeOf(host.seat('s', 'b').submit(late))],
  ])("lets a command that came in time beat another host's %s", async (_, look) => {
    const { host, another, store, compose, submit } = await service();
    const [early, late] = [await compose('a', 1), await compose('b', 1)];
    const { commit } = store;
    vi.spyOn(store, 'commit').mockImplementationOnce(async (...write) => {
      await new Promise((resolve) => setTimeout(resolve, 590));
      return commit(...write);
    });
    await pass(59_900);
    const reply = submit(early);
    await pass(100);
    await Promise.all([reply, look(another(), late), pass(500)]);
    const [{ intents, defaulted }] = (await host.replay('s')).turns;
    expect([intents[0].timeLeftMs, defaulted]).toEqual([100, ['b', 'c']]);
  });

  it.each([
    [0, 500],
    [380, 120],
    [500, 0],
  ])('makes a read %i ms past the deadline wait %i ms, once, though the clock stands still', async (past, waitMs) => {
    const { clock, read } = await table({ game: clocked });
    clock.time = 61_000 + past;
    const answered = read('a').then(({ revision }) => [revision, Date.now()]);
    await pass(2000);
    expect(await answered).toEqual([1, waitMs]);
  });

  it('lets a command that came in time beat its own retry, which came late to another host', async () => {
    const { another, store, send, compose, submit } = await service();
    for (const seat of 'ab') await send(seat, 1);
    const last = await compose('c', 1);
    const { commit } = store;
    vi.spyOn(store, 'commit').mockImplementationOnce(async (...write) => {
      await new Promise((resolve) => setTimeout(resolve, 300));
      return commit(...write);
    });
    await pass(59_900);
    const first = codeOf(submit(last));
    await pass(150);
    const [codes] = await Promise.all([Promise.all([first, codeOf(another().seat('s', 'c').submit(last))]), pass(500)]);
    expect(codes).toEqual(['accepted', 'accepted']);
  });

  it('does not hold up an abort', async () => {
    const { clock, read } = await table({ game: clocked });
    clock.time = 61_000;
    const controller = new AbortController();
    const reading = read('a', { signal: controller.signal }).catch((reason) => reason);
    await pass(100);
    controller.abort('gone');
    expect(await reading).toBe('gone');
  });
});

it('serves an overdue turn as it is while it cannot write, and expires it afterwards', async () => {
  const { store, start } = await service(threeMethods(memoryStore()));
  const host = start();
  await pass(61_000);
  const mend = breakDown(store, ['commit']);
  await pass(600);
  const waiting = host.seat('s', 'a').read({ after: 1, waitMs: 300 });
  await pass(300);
  expect([(await host.seat('s', 'a').read()).revision, (await waiting).revision]).toEqual([0, 0]);
  mend();
  await pass(600);
  expect((await host.seat('s', 'a').read()).revision).toBe(1);
  await host.stop();
});
