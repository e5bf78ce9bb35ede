import { createHandler, httpTransport, memoryStore } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { at } from '../../session/tally.js';
import { afterWaits, hang, useFakeTimers } from '../client/line.js';
import { codeOf } from '../host/table.js';
import { byToken, wire } from '../socket/wire.js';

useFakeTimers();

const large = (seat) => ({ ...at(0, seat), command: 'x'.repeat(990_000) });

const overHttp =
  (headersOf) =>
  ({ host }) => {
    const handler = createHandler(host, { authenticate: byToken });
    const fetch = (url, { method, body, headers }) =>
      handler(new Request(url, { method, body, headers: { ...headers, ...headersOf(body) } }));
    return (seat) =>
      httpTransport({ baseUrl: 'http://games.test', sessionId: 's', participantId: seat, token: seat, fetch });
  };

describe.each([
  ['over HTTP', overHttp((body) => ({ 'content-length': `${body.length}` }))],
  ['over HTTP, in chunks', overHttp(() => ({}))],
  ['over sockets', ({ seat }) => seat],
])('%s', (_, connect) => {
  it('has one large body of a seat waiting, parses no other, and lets the rest play', async () => {
    const store = memoryStore();
    const seat = connect(await wire({ store }));
    const { load } = store;
    store.load = (id) => new Promise((resolve) => setTimeout(resolve, 100)).then(() => load(id));
    const parse = vi.spyOn(JSON, 'parse');
    onTestFinished(() => parse.mockRestore());
    const sent = [large('a'), large('a'), large('a'), large('b'), at(0, 'a')];
    const codes = await afterWaits(Promise.all(sent.map((each) => codeOf(seat(each.participantId).submit(each)))));
    expect(codes).toEqual(['illegal_command', 'busy', 'busy', 'illegal_command', 'accepted']);
    expect(parse.mock.calls.filter(([text]) => text.length > 900_000)).toHaveLength(2);
    expect(await afterWaits(codeOf(seat('b').submit(large('b'))))).toBe('illegal_command');
  });

  it('forgets a body whose request never ends', async () => {
    const kit = await wire();
    const seat = connect(kit);
    vi.spyOn(kit.host, 'seat').mockReturnValueOnce({ submit: hang });
    const send = () => afterWaits(codeOf(seat('a').submit(large('a'))));
    await send();
    expect(await send()).toBe('busy');
    await vi.advanceTimersByTimeAsync(30_000);
    expect(await send()).toBe('illegal_command');
  });
});
