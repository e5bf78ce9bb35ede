import { createHost, GameRegistry, memoryStore, TurnClient } from 'quiesce';
import { expect, it } from 'vitest';
import { council, POISON } from '../../session/council.js';

async function hosted(game, options) {
  const registry = new GameRegistry();
  registry.register(game);
  const host = createHost({ registry, onError() {}, ...options });
  await host.create({ game: 'council', version: '1', sessionId: 's' });
  const send = async (seat, command) => {
    const client = new TurnClient(host.seat('s', seat));
    return client.submit(command, await client.read());
  };
  return { host, send };
}

it.each([
  [(session) => (session.voided = 0), 'session.voided must be a boolean'],
  [(session) => (session.game = 1), 'session.game must be a non-blank string'],
  [(session) => (session.version = 1), 'session.version must be a non-blank string'],
  [(session) => session.seats.push('a'), 'session.seats has "a" twice'],
  [(session) => (session.receipts = [null]), 'session.receipts[0] is not of a seat'],
  [(session) => (session.receipts[0].revision = -1), 'session.receipts[0].revision must be a safe integer'],
  [(session) => session.participants.push('z'), 'session.participants[3] is not of a seat'],
  [(session) => session.participants.reverse(), 'session.participants is not in order of seat'],
  [(session) => (session.receipts[0].revision = 2), 'session.receipts[0].revision does not fit the open turn'],
  [(session) => (session.participants = ['b', 'c']), 'session.receipts[0].revision does not fit'],
  [(session) => (session.participants = ['a']), 'session.receipts[0].revision does not fit'],
  [(session) => (session.receipts[0].timeLeftMs = '5'), 'session.receipts[0].timeLeftMs must be a finite number'],
  [(session) => (session.interrupts[0].revision = 1), 'session.interrupts[0].revision does not fit'],
  [(session) => (session.interrupts[0].participantId = 'z'), 'session.interrupts[0].revision does not fit'],
])('refuses a stored session with a carried intent that is damaged in case %#', async (damage, message) => {
  const store = memoryStore();
  const { host, send } = await hosted(council, { store });
  await send('a', 1);
  await send('b', 'wave');
  const { version, text } = await store.load('s');
  const record = JSON.parse(text);
  damage(record.session);
  await store.commit('s', version, JSON.stringify(record));
  await expect(host.seat('s', 'a').read()).rejects.toThrow(message);
});

it("gives stand-ins their seats' real time, so that a game that needs it can still find the bad command", async () => {
  const resolveTurn = (state, intents) =>
    intents.every(({ timeLeftMs }) => timeLeftMs === 100) ? council.resolveTurn(state, intents) : state;
  const { send } = await hosted(
    { ...council, resolveTurn, timeoutMs: () => 100, defaultCommand: () => 1 },
    { now: () => 0 },
  );
  await send('a', POISON);
  await send('b', 1);
  expect((await send('c', 1)).extensions.session.awaiting).toEqual(['a']);
});
