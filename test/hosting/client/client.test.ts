import { createSubmission, isRefusal, TurnClient, turnEnvelope } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { council } from '../../session/council.js';
import { at } from '../../session/tally.js';
import { codeOf, table } from '../host/table.js';
import {
  abortedAfter,
  afterWaits,
  dropReply,
  dropRequest,
  fail,
  hang,
  heldReply,
  line,
  pass,
  useFakeTimers,
} from './line.js';

useFakeTimers();

const view = turnEnvelope('s', 0, {});

describe('submit', () => {
  it('refuses to go without a view, or with a command that is not JSON, before any request', async () => {
    const { client, sent } = await line();
    await expect(client.submit({ add: 1 })).rejects.toThrow('view must be the view that the command was chosen from');
    await expect(client.submit({ add: 1 }, view.turn)).rejects.toThrow('as submit(command, view)');
    await expect(client.submit({ add: NaN }, view)).rejects.toMatchObject({
      code: 'invalid_submission',
      message: expect.stringContaining('command.add'),
    });
    expect(sent).toEqual([]);
  });

  it('plays a double click once, whether or not the first has been answered', async () => {
    const { client, sent } = await line();
    const [first, second] = await Promise.all([
      client.submit({ add: 1, x: 2 }, view),
      client.submit({ x: 2, add: 1 }, view),
    ]);
    expect([first.kind, second, sent.length]).toEqual(['pending', first, 1]);
    expect(await client.submit({ add: 1, x: 2 }, view)).toEqual(first);
    expect(sent).toEqual([sent[0], sent[0]]);
  });

  it("never takes an error's body for a view", async () => {
    const { client, script } = await line({ retries: 0 });
    script.push(async () => ({ error: 'no', code: 'illegal_command' }));
    await expect(client.submit({ add: 9 }, view)).rejects.toMatchObject({ code: 'illegal_command' });
    script.push(async () => ({ error: 'busy' }));
    await expect(client.submit({ add: 1 }, view)).rejects.toThrow(
      'the transport must reject unless it has an envelope',
    );
    expect((await client.submit({ add: 1 }, view)).kind).toBe('pending');
  });

  it('takes a view that was saved and loaded, without a read of its own', async () => {
    const { transport } = await line();
    expect((await new TurnClient(transport).submit({ add: 1 }, structuredClone(view))).kind).toBe('pending');
  });

  it('is not misled by a view that the caller changed, and can retry for ever', async () => {
    const { client, script } = await line({ retries: Infinity });
    (await client.read()).revision = 9;
    script.push(...Array(20).fill(dropRequest));
    expect((await afterWaits(client.read())).revision).toBe(0);
  });

  it('does not carry a second click over to a later turn, however late it comes', async () => {
    const { client, submit, read } = await line();
    await submit(at(0, 'b', 0));
    const next = await client.submit({ add: 1 }, view);
    await client.read();
    expect(await client.submit({ add: 1 }, view)).toEqual(next);
    await client.submit({ add: 1 }, next);
    expect(await codeOf(client.submit({ add: 1 }, view))).toBe('stale_turn');
    expect(await read('a')).toMatchObject({ revision: 2, turn: { total: 2 } });
  });

  it('lets the first of two different commands win, even if its request is lost', async () => {
    const { client, script, summary } = await line();
    script.push(dropRequest);
    const codes = Promise.all([1, 2].map((add) => codeOf(client.submit({ add }, view))));
    expect(await afterWaits(codes)).toEqual(['accepted', 'conflicting_intent']);
    expect(summary()).toEqual(['add 1', 'add 1', 'add 2']);
  });

  it('stays on the turn of its view, although a read has seen a later one', async () => {
    const { client, host } = await line();
    await host.voidTurn('s', 0);
    await client.read();
    expect(await codeOf(client.submit({ add: 2 }, view))).toBe('stale_turn');
  });

  it('gives two clients of one seat different ids', async () => {
    const { client, transport } = await line();
    const other = new TurnClient(transport);
    await other.read();
    await client.submit({ add: 1 }, view);
    expect(await codeOf(other.submit({ add: 1 }, view))).toBe('conflicting_intent');
  });
});

describe('a lost reply', () => {
  it('sends the same bytes again, whatever the caller has done to the command or the view', async () => {
    const { client, script, sent, submit } = await line();
    await submit(at(0, 'b', 0));
    Object.assign(await client.read(), { turnId: 'changed', revision: -1 });
    script.push(dropRequest, dropReply);
    const command = { add: 2 };
    const result = client.submit(command, view);
    command.add = 3;
    expect(await afterWaits(result)).toMatchObject({ revision: 1, turn: { total: 2 } });
    expect(sent).toEqual(['read', sent[1], sent[1], sent[1]]);
  });

  it('is made good by a view that shows the receipt', async () => {
    const { client, script, summary } = await line({ retries: 0 });
    script.push((send) => send().then(() => client.read().then(dropRequest)));
    expect((await client.submit({ add: 1 }, view)).kind).toBe('pending');
    expect(summary()).toEqual(['add 1', 'read']);
  });

  it('backs off, to five seconds at most, and then throws the last error', async () => {
    const { client, script } = await line({ retries: 7 });
    const times = [];
    script.push(...Array(8).fill(() => (times.push(Date.now()), dropRequest())));
    expect(await afterWaits(codeOf(client.read()))).toBe('ECONNRESET');
    expect(times).toHaveLength(8);
    for (const [index, most] of [250, 500, 1000, 2000, 4000, 5000, 5000].entries()) {
      expect(times[index + 1] - times[index]).toSatisfy((wait) => wait >= most / 2 && wait <= most);
    }
  });

  it.each([
    [{ code: 'stale_turn' }, 1],
    [{ code: 'resolution_failed', status: 500 }, 1],
    [{ status: 400 }, 1],
    [{ status: 401, code: 'unauthorized' }, 1],
    [{ status: 499 }, 1],
    [{ status: 408 }, 2],
    [{ status: 429 }, 2],
    [{ code: 'busy' }, 2],
    [{ status: 500, code: 'internal' }, 2],
    [{ status: 304 }, 2],
    [{ code: '57P01' }, 2],
    [{ code: 'constructor' }, 2],
    [{}, 2],
  ])('tells it from a refusal: after %o the command goes %i time(s)', async (fields, times) => {
    const { client, script, summary } = await line();
    expect(isRefusal(fields)).toBe(times === 1);
    script.push(fail(fields));
    await afterWaits(codeOf(client.submit({ add: 1 }, view)));
    await client.read();
    expect(summary()).toEqual([...Array(times).fill('add 1'), 'read']);
  });
});

describe('a proxy', () => {
  it.each([400, 404])('does not speak for the host with a bare %i after a lost reply', async (status) => {
    const { client, script, summary } = await line();
    script.push(dropRequest, fail({ status }), fail({ status }));
    expect((await afterWaits(client.submit({ add: 1 }, view))).kind).toBe('pending');
    expect(summary()).toEqual(Array(4).fill('add 1'));
  });

  it.each([
    ['was not confirmed', dropRequest],
    ['was aborted on its way', hang],
  ])('does not refuse a command that %s and is sent again', async (_, fault) => {
    const { client, script } = await line({ retries: 0 });
    script.push(fault, fail({ status: 404 }));
    await codeOf(client.submit({ add: 1 }, view, { signal: abortedAfter(10) }));
    await expect(client.submit({ add: 1 }, view)).rejects.toMatchObject({
      code: 'unconfirmed',
      cause: { status: 404 },
    });
  });

  it('is believed on a first attempt, as is the host at any time', async () => {
    const { client, script } = await line();
    script.push(fail({ status: 404 }), dropRequest, fail({ status: 404, code: 'unknown_session' }));
    await expect(client.read()).rejects.toMatchObject({ status: 404 });
    expect(await afterWaits(codeOf(client.submit({ add: 1 }, view)))).toBe('unknown_session');
  });

  it.each([
    [120_000, 120_000],
    [86_400_000, 300_000],
  ])('that asks for a pause of %i ms gets %i', async (retryAfterMs, pause) => {
    const { client, script } = await line();
    script.push(fail({ status: 503, retryAfterMs }));
    const start = Date.now();
    await afterWaits(client.read());
    expect(Date.now() - start).toBe(pause);
  });
});

describe('an unconfirmed submission', () => {
  async function unconfirmed(loss = dropRequest) {
    const kit = await line({ retries: 0 });
    kit.script.push(loss);
    return { ...kit, error: await kit.client.submit({ add: 1 }, view).catch((error) => error) };
  }

  it('says that it may still be played, and why it is not known', async () => {
    const { error } = await unconfirmed();
    const message = expect.stringContaining('may still be played');
    expect([error, isRefusal(error)]).toMatchObject([
      { code: 'unconfirmed', message, cause: { code: 'ECONNRESET' } },
      false,
    ]);
  });

  it('is not sent again, so that the player’s next choice is played', async () => {
    const { client, summary } = await unconfirmed();
    await client.read();
    const { extensions } = await client.submit({ add: 2 }, await client.nextTurn());
    expect([extensions.session.receipt.command, summary()]).toEqual([{ add: 2 }, ['add 1', 'read', 'read', 'add 2']]);
  });

  it('shows in the receipt if it did arrive', async () => {
    const { client } = await unconfirmed(dropReply);
    expect(await codeOf(client.submit({ add: 2 }, view))).toBe('conflicting_intent');
    expect((await client.read()).extensions.session.receipt.command).toEqual({ add: 1 });
  });

  it('keeps its id when the caller sends it again', async () => {
    const { client, sent } = await unconfirmed(dropReply);
    expect((await client.submit({ add: 1 }, view)).kind).toBe('pending');
    expect(sent).toEqual([sent[0], sent[0]]);
  });
});

describe('an aborted submission', () => {
  it.each([
    ['in a back-off', dropRequest],
    ['while it hangs', hang],
  ])('stops %s, makes way for the next, and leaves no timer', async (_, fault) => {
    const { client, script, summary } = await line();
    script.push(fault);
    const first = client.submit({ add: 1 }, view, { signal: abortedAfter(10) });
    const second = client.submit({ add: 2 }, view);
    await expect(first).rejects.toBe('enough');
    expect([(await second).kind, summary(), vi.getTimerCount()]).toEqual(['pending', ['add 1', 'add 2'], 0]);
  });

  it('is never sent if it had not left, and disturbs no other', async () => {
    const { client, script, summary } = await line();
    script.push(dropRequest);
    const first = client.submit({ add: 1 }, view);
    await expect(client.submit({ add: 2 }, view, { signal: abortedAfter(10) })).rejects.toBe('enough');
    await expect(client.submit({ add: 3 }, view, { signal: AbortSignal.abort('early') })).rejects.toBe('early');
    await afterWaits(first);
    await vi.runAllTimersAsync();
    expect(summary()).toEqual(['add 1', 'add 1']);
  });

  it('goes on for the other half of a double click', async () => {
    const { client, script } = await line();
    script.push(dropRequest);
    const first = client.submit({ add: 1 }, view, { signal: abortedAfter(10) });
    const second = client.submit({ add: 1 }, view, { signal: new AbortController().signal });
    await expect(first).rejects.toBe('enough');
    expect((await afterWaits(second)).kind).toBe('pending');
  });

  it.each(['submit', 'draft'])('is taken from the transport by %s', async (method) => {
    const send = vi.fn(hang);
    const client = new TurnClient({ participantId: 'a', read: hang, submit: send, draft: send });
    await expect(client[method]('go', view, { signal: abortedAfter(10) })).rejects.toBe('enough');
    expect(send.mock.calls.map(([, { signal }]) => signal.reason)).toEqual(['enough']);
  });
});

describe('onConnection', () => {
  it('stays offline while the host fails, although it answers', async () => {
    const onConnection = vi.fn();
    const { client, script } = await line({ onConnection, retries: 0 });
    script.push(...Array(2).fill(fail({ status: 500, code: 'internal' })));
    await codeOf(client.read());
    await codeOf(client.submit({ add: 1 }, view));
    expect(onConnection.mock.calls.map(([isUp]) => isUp)).toEqual([false]);
  });

  it.each([
    ['is slow', (send) => new Promise((resolve) => setTimeout(resolve, 9999)).then(send), [false, true]],
    ['is lost', dropRequest, [false, true]],
    ['finds the host busy', fail({ code: 'busy' }), []],
    ['is refused', fail({ code: 'stale_turn' }), []],
  ])('of a submission that %s', async (_, fault, heard) => {
    const onConnection = vi.fn();
    const { client, script } = await line({ onConnection });
    script.push(fault);
    await afterWaits(codeOf(client.submit({ add: 1 }, view)));
    expect([onConnection.mock.calls.map(([isUp]) => isUp), vi.getTimerCount()]).toEqual([heard, 0]);
  });
});

describe('an interrupt', () => {
  const logOf = async (read) => (await read('a')).turn;

  it('goes after the seat’s intent is in, and a second click on either plays nothing', async () => {
    const { client, play, read } = await line({ game: council });
    const pending = await client.submit(1, view);
    await client.submit('wave', pending);
    expect(await client.submit('wave', pending)).toMatchObject({ kind: 'pending', revision: 1 });
    expect(await client.submit(1, view)).toMatchObject({ kind: 'pending', revision: 1 });
    for (const seat of ['b', 'c']) await play(seat, 2);
    await client.submit(1, view);
    expect(await logOf(read)).toEqual(['a wave', '122']);
  });

  it('of another seat carries an intent whose reply was lost', async () => {
    const { client, script, play, read } = await line({ game: council });
    script.push((send) => send().then(() => play('b', 'wave').then(dropRequest)));
    expect(await afterWaits(client.submit(1, view))).toMatchObject({ kind: 'pending', revision: 1 });
    for (const seat of ['b', 'c']) await play(seat, 2);
    expect(await logOf(read)).toEqual(['b wave', '122']);
  });

  it('waits for the seat’s own intent, which it would otherwise make stale', async () => {
    const { client, script, summary } = await line({ game: council });
    script.push(dropRequest);
    const [, last] = await afterWaits(Promise.all([client.submit(1, view), client.submit('wave', view)]));
    expect([summary(), last.revision, last.extensions.session.receipt.command]).toEqual([[1, 1, 'wave'], 1, 1]);
  });

  it('that drops an intent gives the seat its turn again, where the same command is a new one', async () => {
    const { client, play } = await line({ game: { ...council, isCommandLegal: ({ log }) => log.length !== 1 } });
    await client.submit(1, view);
    for (const seat of ['b', 'c']) await play(seat, 'wave');
    expect(await codeOf(client.submit(1, view))).toBe('stale_turn');
    expect(await client.submit(1, await client.nextTurn())).toMatchObject({ kind: 'pending', revision: 2 });
  });
});

describe('views', () => {
  it.each([
    ['an earlier revision', [at(0, 'b')], { kind: 'turn', revision: 1 }],
    ['a turn after a pending', [], { kind: 'pending', revision: 0 }],
  ])('never show %s', async (_, others, newest) => {
    const { client, script, submit } = await line();
    const slow = heldReply();
    script.push(slow);
    const late = client.read();
    await vi.advanceTimersByTimeAsync(0);
    for (const other of others) await submit(other);
    await client.submit({ add: 1 }, view);
    slow.release();
    expect(await late).toMatchObject(newest);
  });

  it('never show fewer intents than before, from a host without stamps', async () => {
    const { host } = await table();
    const bare = { ...(await host.seat('s', 'a').submit(at(0, 'a'))), extensions: {} };
    const replies = [['a', 'c'], ['a']].map((submittedParticipants) => ({ ...bare, submittedParticipants }));
    const client = new TurnClient({ participantId: 'a', read: async () => replies.shift(), submit() {} });
    await client.read();
    expect((await client.read()).submittedParticipants).toEqual(['a', 'c']);
  });
});

describe('nextTurn', () => {
  it.each([
    [true, ['read', 'read'], 0],
    [false, ['read', 'read', 'read', 'read', 'read'], 50],
  ])('reads afresh, and waits until the seat is awaited; the transport can wait: %s', async (canWait, reads, late) => {
    const { client, submit, summary } = await line({ pollMs: 100, canWait });
    await client.submit({ add: 1 }, view);
    const next = client.nextTurn();
    await vi.advanceTimersByTimeAsync(250);
    await submit(at(0, 'b'));
    const start = Date.now();
    expect(await afterWaits(next)).toMatchObject({ revision: 1, extensions: { session: { yourTurn: true } } });
    expect([summary().slice(1), Date.now() - start]).toEqual([reads, late]);
  });

  it('fails if the host cannot be reached at all, but outlasts an outage once it waits', async () => {
    const { client, script, submit } = await line({ retries: 0 });
    await client.submit({ add: 1 }, view);
    script.push(dropRequest, pass, ...Array(20).fill(dropRequest));
    expect(await codeOf(client.nextTurn())).toBe('ECONNRESET');
    const next = client.nextTurn();
    await vi.advanceTimersByTimeAsync(1000);
    await submit(at(0, 'b'));
    expect((await afterWaits(next)).revision).toBe(1);
  });

  it('gives a spectator the end of the game', async () => {
    const { host, submit } = await table();
    const next = new TurnClient(host.seat('s', 'watcher')).nextTurn();
    for (const move of [at(0, 'a'), at(0, 'b'), at(1, 'a'), at(2, 'a'), at(2, 'b')]) await submit(move);
    expect(await afterWaits(next)).toMatchObject({ revision: 3, extensions: { session: { over: true } } });
  });

  it('does not offer a turn whose command is still on its way', async () => {
    const { client, script, submit } = await line();
    await submit(at(0, 'b'));
    script.push(dropRequest);
    void client.submit({ add: 1 }, view);
    expect((await afterWaits(client.nextTurn())).revision).toBe(1);
  });

  it.each([
    ['between polls', pass],
    ['in a back-off', dropRequest],
    ['while a read hangs', hang],
  ])('stops at once when aborted %s, and leaves no timer', async (_, fault) => {
    const { client, script, summary } = await line({ canWait: false });
    await client.submit({ add: 1 }, view);
    script.push(pass, fault);
    await expect(client.nextTurn({ signal: abortedAfter(10) })).rejects.toBe('enough');
    await expect(client.nextTurn({ signal: AbortSignal.abort('early') })).rejects.toBe('early');
    expect([summary(), vi.getTimerCount()]).toEqual([['add 1', 'read', 'read'], 0]);
  });

  it('says so if the host does not tell whose turn it is, while read and submit still work', async () => {
    const submit = vi.fn(async () => turnEnvelope('s', 1, {}));
    const client = new TurnClient({ participantId: 'a', read: async () => turnEnvelope('s', 0, {}), submit });
    await expect(client.nextTurn()).rejects.toThrow('nextTurn needs extensions.session');
    expect((await client.submit('go', view)).revision).toBe(1);
    expect(submit.mock.calls).toEqual([[createSubmission(view, 'a', expect.any(String), 'go')]]);
  });
});

it('refuses a bad transport or option by name', async () => {
  const { client, host, transport } = await line();
  expect(() => new TurnClient(host)).toThrow('use host.seat(...) or httpTransport(...)');
  expect(() => new TurnClient(transport, { retries: -1 })).toThrow('retries must be an integer from 0');
  expect(() => new TurnClient(transport, { pollMs: 2 ** 31 })).toThrow('pollMs must be an integer from 0');
  expect(() => new TurnClient(transport, { retry: 1 })).toThrow('TurnClient has no option "retry"');
  expect(() => client.watch({ since: 1 })).toThrow('watch has no option "since"');
  expect(() => client.watch({ from: -1 })).toThrow('from must be a safe integer from 0');
  await expect(client.submit(1, view, { signal: new AbortController() })).rejects.toThrow('pass controller.signal');
  await expect(new TurnClient({ ...transport, draft: undefined }).draft(1, view)).rejects.toThrow(
    'needs a transport with draft',
  );
  await expect(client.nextTurn({ timeoutMs: 1 })).rejects.toThrow('nextTurn has no option "timeoutMs"');
});

describe('after a lost reply', () => {
  it.each([
    ['unauthorized', 401],
    ['forbidden', 403],
  ])('takes %s for no refusal of a command that may be in', async (code, status) => {
    const { client, script, summary } = await line();
    const view = await client.read();
    script.push(dropReply, fail({ code, status }));
    const error = await afterWaits(client.submit({ add: 1 }, view).catch((thrown) => thrown));
    expect([error.code, error.cause.code, summary()]).toEqual(['unconfirmed', code, ['read', 'add 1', 'add 1']]);
  });

  it('says at once that the line is up, although a read is waiting', async () => {
    const onConnection = vi.fn();
    const { client, script } = await line({ retries: 0, onConnection });
    const watch = client.watch();
    const { value: view } = await watch.next();
    void watch.next();
    await vi.advanceTimersByTimeAsync(0);
    script.push(dropRequest);
    await client.submit({ add: 1 }, view).catch(() => {});
    await vi.advanceTimersByTimeAsync(0);
    expect(onConnection.mock.calls.map(([isUp]) => isUp)).toEqual([false, true]);
    await watch.return();
  });
});

it("hands a watch's end to its first read too", async () => {
  const read = vi.fn(hang);
  const watch = new TurnClient({ participantId: 'a', read, submit: hang }).watch();
  void watch.next();
  await watch.return();
  expect(read.mock.calls[0][0].signal.aborted).toBe(true);
});
