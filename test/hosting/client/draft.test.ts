import fc from 'fast-check';
import { createHandler, httpTransport, TurnClient, turnEnvelope } from 'quiesce';
import { expect, it, vi } from 'vitest';
import { at } from '../../session/tally.js';
import { codeOf } from '../host/table.js';
import { byToken, wire } from '../socket/wire.js';
import { afterWaits, dropReply, dropRequest, line, pass, useFakeTimers } from './line.js';

useFakeTimers();

const view = turnEnvelope('s', 0, {});
const draftOf = ({ extensions }) => extensions.session.draft?.command;

function overHttp({ host }) {
  const handler = createHandler(host, { authenticate: byToken });
  const fetch = (url, init) => handler(new Request(url, init));
  return httpTransport({ baseUrl: 'http://games.test', sessionId: 's', participantId: 'a', token: 'a', fetch });
}

it.each([
  ['HTTP', overHttp],
  ['a socket', ({ seat }) => seat('a')],
])('is changed, refused and played at the deadline over %s', async (_, connect) => {
  const kit = await wire({ turnTimeoutMs: 5000 });
  const client = new TurnClient(connect(kit));
  await afterWaits(client.draft({ add: 1 }, view));
  const drafted = await afterWaits(client.draft({ add: 3 }, view));
  expect([draftOf(drafted), drafted.extensions.session.yourTurn]).toEqual([{ add: 3 }, true]);
  expect(await afterWaits(codeOf(client.draft({ add: 9 }, view)))).toBe('illegal_command');
  kit.clock.time += 6000;
  expect(await afterWaits(client.read())).toMatchObject({ revision: 1, turn: { total: 3 } });
});

it('leaves the client’s last call standing, whatever is lost or late', async () => {
  const late = (milliseconds) => (send) => new Promise((resolve) => setTimeout(resolve, milliseconds)).then(send);
  const fault = fc.constantFrom(pass, dropRequest, dropReply, late(50), late(700));
  const adds = fc.array(fc.nat(3), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(adds, fc.array(fault, { maxLength: 8 }), async (orders, faults) => {
    const { client, script, read } = await line({ retries: Infinity });
    script.push(...faults);
    await afterWaits(Promise.all(orders.map((add) => client.draft({ add }, view))));
    expect(draftOf(await read('a'))).toEqual({ add: orders.at(-1) });
  });
  await fc.assert(property, { numRuns: 40 });
});

it('gives way to another client’s later draft, and to an intent', async () => {
  const { client, transport } = await line();
  for (const add of [1, 2]) await client.draft({ add }, view);
  expect(draftOf(await new TurnClient(transport).draft({ add: 0 }, view))).toEqual({ add: 0 });
  const submitted = await client.submit({ add: 2 }, view);
  expect([submitted.kind, draftOf(submitted)]).toEqual(['pending', undefined]);
  expect(await codeOf(client.draft({ add: 3 }, view))).toBe('conflicting_intent');
});

it('is unconfirmed when its replies are lost, and is not sent again', async () => {
  const { client, script, summary, submit } = await line({ retries: 1 });
  script.push(dropRequest, dropRequest);
  expect(await afterWaits(codeOf(client.draft({ add: 1 }, view)))).toBe('unconfirmed');
  await submit(at(0, 'b'));
  await client.read();
  expect([summary(), vi.getTimerCount()]).toEqual([['add 1', 'add 1', 'read'], 0]);
});
