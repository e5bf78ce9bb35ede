import { createSubmission, TurnClient, turnEnvelope } from 'quiesce';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { codeOf, table } from '../host/table.js';
import { at } from '../../session/tally.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const failure = (fields) => Object.assign(new Error('failed'), fields);
const fail = (fields) => () => Promise.reject(failure(fields));
const dropRequest = fail({ code: 'ECONNRESET' });
const dropReply = (send) => send().then(dropRequest);
const pass = (send) => send();

/** A reply that the host has given, and that arrives when the test says. */
function heldReply() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return Object.assign((send) => send().then((reply) => released.then(() => reply)), { release });
}

/** Seat "a", on a line that treats its next requests as `script` says. Turns go to a and b, to a, then to both. */
async function line(options) {
  const game = await table();
  const seat = game.host.seat('s', 'a');
  const script = [];
  const sent = [];
  const request = (text, send) => (sent.push(text), (script.shift() ?? pass)(send));
  const transport = {
    participantId: 'a',
    read: () => request('read', seat.read),
    submit: (submission) => request(JSON.stringify(submission), () => seat.submit(submission)),
  };
  const client = new TurnClient(transport, options);
  await client.read();
  sent.length = 0;
  const summary = () => sent.map((text) => (text === 'read' ? text : `add ${JSON.parse(text).command.add}`));
  return { ...game, client, transport, script, sent, summary };
}

async function afterWaits(promise) {
  await Promise.allSettled([promise, vi.runAllTimersAsync()]);
  return promise;
}

describe('submit', () => {
  it('refuses before the first read, and for a command that is not JSON, without a request', async () => {
    const { client, transport, sent } = await line();
    await expect(new TurnClient(transport).submit({ add: 1 })).rejects.toThrow('await read() or nextTurn() first');
    await expect(client.submit({ add: NaN })).rejects.toMatchObject({
      code: 'invalid_submission',
      message: expect.stringContaining('command.add'),
    });
    expect(sent).toEqual([]);
  });

  it('plays a double click once, whether or not the first has been answered', async () => {
    const { client, sent } = await line();
    const [first, second] = await Promise.all([client.submit({ add: 1, x: 2 }), client.submit({ x: 2, add: 1 })]);
    expect([first.kind, second, sent.length]).toEqual(['pending', first, 1]);
    expect(await client.submit({ add: 1, x: 2 })).toEqual(first);
    expect(sent).toEqual([sent[0], sent[0]]);
  });

  it("never takes an error's body for a view", async () => {
    const { client, script } = await line({ retries: 0 });
    script.push(async () => ({ error: 'no', code: 'illegal_command' }));
    await expect(client.submit({ add: 9 })).rejects.toMatchObject({ code: 'illegal_command' });
    script.push(async () => ({ error: 'busy' }));
    await expect(client.submit({ add: 1 })).rejects.toThrow('the transport must reject unless it has an envelope');
    expect((await client.submit({ add: 1 })).kind).toBe('pending');
  });

  it('says so when a command never left, because the one before is unanswered', async () => {
    const { client, script, summary } = await line({ retries: 0 });
    script.push(dropReply, dropReply);
    await expect(client.submit({ add: 1 })).rejects.toThrow('failed');
    await expect(client.submit({ add: 2 })).rejects.toThrow('this command was not sent and is not kept');
    expect(summary()).toEqual(['add 1', 'add 1']);
  });

  it('is not misled by a view that the caller changed, and can retry for ever', async () => {
    const { client, script } = await line({ retries: Infinity });
    (await client.read()).revision = 9;
    script.push(...Array(20).fill(dropRequest));
    expect((await afterWaits(client.read())).revision).toBe(0);
  });

  it('does not carry a double click over to the turn that it opens', async () => {
    const { client, submit, read } = await line();
    await submit(at(0, 'b', 0));
    await Promise.all([client.submit({ add: 1 }), client.submit({ add: 1 })]);
    expect(await read('a')).toMatchObject({ revision: 1, turn: { total: 1 } });
    expect(await client.submit({ add: 1 })).toMatchObject({ revision: 2, turn: { total: 2 } });
  });

  it('lets the first of two different commands win, even if its request is lost', async () => {
    const { client, script, summary } = await line();
    script.push(dropRequest);
    const codes = Promise.all([1, 2].map((add) => codeOf(client.submit({ add }))));
    expect(await afterWaits(codes)).toEqual(['accepted', 'conflicting_intent']);
    expect(summary()).toEqual(['add 1', 'add 1', 'add 2']);
  });

  it('stays on the turn that the caller saw, although a poll has seen a later one', async () => {
    const { client, host, submit } = await line();
    await host.voidTurn('s', 0);
    await submit(at(1, 'a'));
    await expect(client.nextTurn({ signal: abortedAfter(10) })).rejects.toBe('enough');
    expect(await codeOf(client.submit({ add: 2 }))).toBe('stale_turn');
  });

  it('gives two clients of one seat different ids', async () => {
    const { client, transport } = await line();
    const other = new TurnClient(transport);
    await other.read();
    await client.submit({ add: 1 });
    expect(await codeOf(other.submit({ add: 1 }))).toBe('conflicting_intent');
  });
});

describe('a lost reply', () => {
  it('sends the same bytes again, whatever the caller has done to the command or the view', async () => {
    const { client, script, sent, submit } = await line();
    await submit(at(0, 'b', 0));
    Object.assign(await client.read(), { turnId: 'changed', revision: -1 });
    script.push(dropRequest, dropReply);
    const command = { add: 2 };
    const result = client.submit(command);
    command.add = 3;
    expect(await afterWaits(result)).toMatchObject({ revision: 1, turn: { total: 2 } });
    expect(sent).toEqual(['read', sent[1], sent[1], sent[1]]);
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
    [{ status: 500, code: 'internal' }, 2],
    [{ status: 304 }, 2],
    [{ code: '57P01' }, 2],
    [{ code: 'constructor' }, 2],
    [{}, 2],
  ])('tells it from a refusal: after %o the command goes %i time(s)', async (fields, times) => {
    const { client, script, summary } = await line();
    script.push(fail(fields));
    await afterWaits(codeOf(client.submit({ add: 1 })));
    await client.read();
    expect(summary()).toEqual([...Array(times).fill('add 1'), 'read']);
  });
});

describe('a kept submission', () => {
  async function kept(loss = dropRequest) {
    const kit = await line({ retries: 0 });
    kit.script.push(loss);
    expect(await codeOf(kit.client.submit({ add: 1 }))).toBe('ECONNRESET');
    return kit;
  }

  it('goes before a read, and holds the read back for as long as it fails', async () => {
    const { client, script, sent } = await kept();
    script.push(dropRequest);
    expect(await codeOf(client.read())).toBe('ECONNRESET');
    await Promise.all([client.read(), client.read()]);
    expect(sent).toEqual([sent[0], sent[0], sent[0], 'read', 'read']);
  });

  it('is the same submission as an equal command', async () => {
    const { client, sent } = await kept(dropReply);
    expect((await client.submit({ add: 1 })).kind).toBe('pending');
    expect(sent).toEqual([sent[0], sent[0]]);
  });

  it('goes before another command, which is not moved to the turn that this opens', async () => {
    const { client, submit, summary } = await kept();
    await submit(at(0, 'b'));
    expect(await codeOf(client.submit({ add: 2 }))).toBe('stale_turn');
    expect(summary()).toEqual(['add 1', 'add 1', 'add 2']);
  });

  it('is dropped once refused, and never played on a newer turn', async () => {
    const { client, host, summary } = await kept();
    await host.voidTurn('s', 0);
    expect(await client.nextTurn()).toMatchObject({ kind: 'turn', revision: 1 });
    await client.read();
    expect(summary()).toEqual(['add 1', 'add 1', 'read', 'read']);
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
    await client.submit({ add: 1 });
    slow.release();
    expect(await late).toMatchObject(newest);
  });

  it('never show fewer intents than before', async () => {
    const { host } = await table();
    const view = await host.seat('s', 'a').submit(at(0, 'a'));
    const replies = [['a', 'c'], ['a']].map((submittedParticipants) => ({ ...view, submittedParticipants }));
    const client = new TurnClient({ participantId: 'a', read: async () => replies.shift(), submit() {} });
    await client.read();
    expect((await client.read()).submittedParticipants).toEqual(['a', 'c']);
  });
});

function abortedAfter(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort('enough'), milliseconds);
  void vi.advanceTimersByTimeAsync(milliseconds);
  return controller.signal;
}

describe('nextTurn', () => {
  it('reads afresh, and polls until the seat is awaited', async () => {
    const { client, submit, summary } = await line({ pollMs: 100 });
    await client.nextTurn();
    await client.submit({ add: 1 });
    const next = client.nextTurn();
    await vi.advanceTimersByTimeAsync(150);
    await submit(at(0, 'b'));
    expect(await afterWaits(next)).toMatchObject({ revision: 1, extensions: { session: { yourTurn: true } } });
    expect(summary()).toEqual(['read', 'add 1', 'read', 'read', 'read']);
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
    void client.submit({ add: 1 });
    expect((await afterWaits(client.nextTurn())).revision).toBe(1);
  });

  it.each([
    ['between polls', pass],
    ['in a back-off', dropRequest],
    ['while a read hangs', () => new Promise(() => {})],
  ])('stops at once when aborted %s, and leaves no timer', async (_, fault) => {
    const { client, script, summary } = await line();
    await client.submit({ add: 1 });
    script.push(fault);
    await expect(client.nextTurn({ signal: abortedAfter(10) })).rejects.toBe('enough');
    await expect(client.nextTurn({ signal: AbortSignal.abort('early') })).rejects.toBe('early');
    expect([summary(), vi.getTimerCount()]).toEqual([['add 1', 'read'], 0]);
  });

  it('says so if the host does not tell whose turn it is, while read and submit still work', async () => {
    const submit = vi.fn(async () => turnEnvelope('s', 1, {}));
    const client = new TurnClient({ participantId: 'a', read: async () => turnEnvelope('s', 0, {}), submit });
    await expect(client.nextTurn()).rejects.toThrow('nextTurn needs extensions.session');
    const view = await client.read();
    expect((await client.submit('go')).revision).toBe(1);
    expect(submit.mock.calls).toEqual([[createSubmission(view, 'a', expect.any(String), 'go')]]);
  });
});

it('refuses a bad transport or option by name', async () => {
  const { host, transport } = await line();
  expect(() => new TurnClient(host)).toThrow('use host.seat(...) or httpTransport(...)');
  expect(() => new TurnClient(transport, { retries: -1 })).toThrow('retries must be an integer from 0');
  expect(() => new TurnClient(transport, { pollMs: 2 ** 31 })).toThrow('pollMs must be an integer from 0');
});
