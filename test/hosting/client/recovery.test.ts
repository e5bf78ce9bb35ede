/** How a client comes through a server that is down, behind or restored. */
import { isRefusal, TurnClient, turnEnvelope } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { at } from '../../session/tally.js';
import { codeOf } from '../host/table.js';
import { abortedAfter, afterWaits, dropReply, dropRequest, fail, hang, line, pass, useFakeTimers } from './line.js';

useFakeTimers();

const viewAt = (revision, session, turn = {}) => ({ ...turnEnvelope('s', revision, turn), extensions: { session } });

/** A client that has read `first`, of a host whose answers the test sets. */
async function having(first, options) {
  const read = vi.fn(async () => first);
  const submit = vi.fn(hang);
  const client = new TurnClient({ participantId: 'a', read, submit }, options);
  await client.read();
  return { client, read, submit };
}

it('gives a read up when its signal aborts', async () => {
  const { client, script } = await line();
  script.push(hang);
  await expect(client.read({ signal: abortedAfter(10) })).rejects.toBe('enough');
  await expect(client.read({ after: 1 })).rejects.toThrow('read has no option "after"');
});

describe('while a clock runs', () => {
  const timed = viewAt(0, { stamp: 1, deadline: 60_000 });

  async function timesOfTries(first, fault, retries) {
    const { client, submit } = await having(first, { retries });
    const times = [];
    submit.mockImplementation(() => (times.push(Date.now()), fault()));
    expect(await afterWaits(codeOf(client.submit(1, first)))).toBe('unconfirmed');
    return { total: times.at(-1) - times[0], gaps: times.slice(1).map((time, index) => time - times[index]) };
  }

  it('tries more than once a second, and gives up no sooner for it', async () => {
    const random = vi.spyOn(Math, 'random').mockReturnValue(1);
    onTestFinished(() => random.mockRestore());
    const [hurried, calm] = [
      await timesOfTries(timed, dropRequest, 7),
      await timesOfTries(viewAt(0, { stamp: 1 }), dropRequest, 7),
    ];
    expect([Math.max(...hurried.gaps), Math.max(...calm.gaps), hurried.total]).toEqual([800, 5000, calm.total]);
  });

  it('obeys Retry-After, and counts those tries', async () => {
    const { gaps } = await timesOfTries(timed, fail({ status: 503, retryAfterMs: 7000 }), 6);
    expect(gaps).toEqual(Array(6).fill(7000));
  });
});

it.each([
  [9000, 5000],
  [5000, 9000],
])('asks again when a late reply has the deadline %i and the last one %i', async (late, right) => {
  const { client, read } = await having(viewAt(0, { stamp: 1, deadline: late }));
  let release;
  read.mockReturnValueOnce(new Promise((resolve) => (release = resolve)));
  read.mockImplementation(async () => viewAt(0, { stamp: 1, deadline: right }));
  const slow = client.read();
  await client.read();
  release(viewAt(0, { stamp: 1, deadline: late }));
  expect([(await slow).extensions.session.deadline, read.mock.calls.length]).toEqual([right, 4]);
});

describe('a host that lacks the version', () => {
  const lacks = fail({ code: 'unknown_game', status: 404 });

  it('is outlasted by a watch and a submission, once there has been a view', async () => {
    const { client, script, submit } = await line();
    script.push(lacks, pass, lacks, lacks);
    const watch = client.watch();
    const { value: view } = await afterWaits(watch.next());
    await submit(at(0, 'b'));
    expect((await afterWaits(watch.next())).value.extensions.session.awaiting).toEqual(['a']);
    script.push(lacks);
    expect((await afterWaits(client.submit({ add: 1 }, view))).revision).toBe(1);
  });

  it('refuses a client that has had none, but not a command that may be in', async () => {
    const { transport, script, read } = await line();
    script.push(lacks, dropReply, lacks);
    const client = new TurnClient(transport);
    expect(await codeOf(client.watch().next())).toBe('unknown_game');
    expect(await afterWaits(codeOf(client.submit({ add: 1 }, await read('a'))))).toBe('unconfirmed');
  });
});

describe('after a backup is restored', () => {
  it.each([3, 5])('a client that saw more than is left at revision %i fails, for good', async (revision) => {
    const lost = viewAt(5, { stamp: 9 });
    const { client, read, submit } = await having(lost);
    const watch = client.watch();
    await watch.next();
    read.mockResolvedValue(viewAt(revision, { stamp: 8 }));
    const error = await watch.next().catch((thrown) => thrown);
    expect([error.code, isRefusal(error)]).toEqual(['rolled_back', true]);
    read.mockResolvedValue(viewAt(5, { stamp: 10 }));
    const codes = [await codeOf(client.read()), await codeOf(client.submit(1, lost))];
    expect([codes, submit.mock.calls]).toEqual([['rolled_back', 'rolled_back'], []]);
  });

  it('a watch shows the game that has come to the same stamp by other moves', async () => {
    const { client, read } = await having(viewAt(5, { stamp: 9 }, 'lost'));
    const watch = client.watch();
    await watch.next();
    read.mockResolvedValue(viewAt(5, { stamp: 9 }, 'played since'));
    expect((await watch.next()).value.turn).toBe('played since');
  });
});
