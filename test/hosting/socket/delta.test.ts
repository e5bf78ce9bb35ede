import fc from 'fast-check';
import { createRandom, randomInt, turnEnvelope } from 'quiesce';
import { expect, it, vi } from 'vitest';
import { readDelta, writeDelta } from '../../../src/hosting/socket/delta.js';
import { afterWaits, useFakeTimers } from '../client/line.js';
import { wire } from './wire.js';

useFakeTimers();

const deck = (count, seed = 1) => {
  const random = createRandom(seed);
  const roll = () => randomInt(random, 0, 9999);
  return Array.from({ length: count }, (_, id) => ({ id, name: `card "${roll()}"`, cost: roll(), isTapped: false }));
};

/** Sockets to a host whose seats see what the test last gave to `show`. */
async function showing(first) {
  const kit = await wire();
  let turn = first;
  const viewOf = (seat) => turnEnvelope('s', 0, { seat, turn });
  vi.spyOn(kit.host, 'seat').mockImplementation((_, seat) => ({
    read: async () => viewOf(seat),
    history: async () => [turnEnvelope('s', 0, deck(50, 2))],
    submit: () => Promise.reject(new Error('failed')),
  }));
  const transport = kit.seat('a');
  const show = (next, wait) => ((turn = next), afterWaits(transport.read(wait)));
  const lastFrame = () => kit.sockets.at(-1).replies.at(-1);
  await show(first);
  return { ...kit, transport, viewOf, show, lastFrame };
}

const headOf = (frame) => JSON.parse(frame.split('\n')[0]);

// Not through the entry, since JSON.stringify writes no view with a lone surrogate in it.
it('gives back any text, from any other', () => {
  const unit = fc.constantFrom('a', 'b', '"', '\\', '\n', 'é', '\ud83d', '\ude00');
  const part = fc.tuple(fc.string({ unit, maxLength: 200, size: 'max' }), fc.constantFrom(1, 1, 2, 20));
  const splice = fc.tuple(fc.nat(), fc.nat(600), fc.string({ unit }), fc.nat(), fc.nat(900));
  let deltas = 0;
  const property = fc.property(fc.array(part, { maxLength: 20, size: 'max' }), fc.array(splice), (parts, splices) => {
    const base = parts.map(([piece, times]) => piece.repeat(times)).join('');
    const text = splices.reduce((edited, [place, cut, put, source, length]) => {
      const [at, from] = [place, source].map((number) => number % (edited.length + 1));
      return edited.slice(0, at) + put + edited.slice(from, from + length) + edited.slice(at + cut);
    }, base);
    const delta = writeDelta(base, text);
    if (delta === undefined) return;
    deltas++;
    expect(readDelta(base, new TextDecoder().decode(new TextEncoder().encode(delta)))).toBe(text);
  });
  fc.assert(property, { numRuns: 500 });
  expect(deltas).toBeGreaterThan(200);
});

const tiles = Array.from({ length: 4000 }, (_, at) => ({ ground: at % 37 ? 'grass' : 'rock', unit: null }));

it.each([
  ['nothing', deck(4000), (cards) => cards, 100],
  ['a card', deck(4000), (cards) => cards.with(2000, { ...cards[2000], isTapped: true }), 200],
  ['a card that moves far', deck(4000), (cards) => [cards[3000], ...cards.toSpliced(3000, 1)], 300],
  ['half of the cards, which go', deck(4000), (cards) => cards.toSpliced(1000, 2000), 200],
  ['a hundred cards', deck(4000), (cards) => cards.map((card) => (card.id % 40 ? card : { ...card, cost: 1 })), 3000],
  ['the order of keys', { a: deck(400), b: deck(400, 2) }, ({ a, b }) => ({ b, a }), 300],
  ['one of many tiles that are alike', tiles, (all) => all.with(1000, { ground: 'grass', unit: { hp: 3 } }), 300],
])('sends a change of %s in few bytes', async (_, before, change, most) => {
  const { show, viewOf, lastFrame } = await showing(before);
  expect(JSON.stringify(await show(change(before)))).toBe(JSON.stringify(viewOf('a')));
  expect(lastFrame().length).toBeLessThan(most);
});

it('sends a view whole if it has changed too much, and goes on from it', async () => {
  const { show, viewOf, lastFrame } = await showing(deck(400));
  await show(deck(400, 2));
  expect(lastFrame()).toBe(`{"id":2,"status":200,"base":true}\n${JSON.stringify(viewOf('a'))}`);
  expect([await show(deck(401, 2)), headOf(lastFrame()).delta]).toEqual([viewOf('a'), expect.any(Number)]);
});

it('keeps its base through an error, a history and a small view, and moves it for a call that was given up', async () => {
  const { show, viewOf, transport, sockets } = await showing(deck(400));
  await afterWaits(Promise.allSettled([transport.submit({}), transport.history({ from: 0 })]));
  await show('small');
  const controller = new AbortController();
  const cancelled = show(deck(401), { signal: controller.signal });
  controller.abort('enough');
  await expect(cancelled).rejects.toBe('enough');
  await vi.advanceTimersByTimeAsync(5);
  expect(await show(deck(402))).toEqual(viewOf('a'));
  const kinds = sockets.map(({ replies }) => replies.map((frame) => Object.keys(headOf(frame))[2]));
  expect(kinds).toEqual([['base', undefined, undefined, undefined, 'delta', 'delta']]);
});

it('writes no delta unasked, nor of another seat’s view', async () => {
  const socket = (await showing(deck(400))).raw();
  for (const [id, [token, delta]] of [['a'], ['a', true], ['b', true], ['a', true], ['a'], ['a', true]].entries()) {
    socket.send(JSON.stringify({ id, path: 'turn', token, delta }));
    await vi.advanceTimersByTimeAsync(5);
  }
  const kinds = socket.replies.map((frame) => Object.keys(headOf(frame))[2]);
  expect(kinds).toEqual([undefined, 'base', 'base', 'base', undefined, 'delta']);
});

it('never makes a wrong view of a damaged delta, and recovers on a new socket', async () => {
  const damage = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', '1', '9', ',', '"', '[0,5],'));
  const property = fc.asyncProperty(damage, async ([place, cut, put]) => {
    const { show, viewOf, sockets } = await showing(deck(40));
    const { server } = sockets[0];
    const { send } = server;
    server.send = (frame) => {
      const start = frame.indexOf('"delta":') + '"delta":'.length;
      const at = start + (place % (frame.length - start));
      send(frame.slice(0, at) + put + frame.slice(at + cut));
    };
    const view = await show(deck(41)).catch(() => (expect(sockets[0].isClosed).toBe(true), show(deck(41))));
    expect(view).toEqual(viewOf('a'));
    vi.clearAllTimers();
  });
  await fc.assert(property, { numRuns: 100 });
});
