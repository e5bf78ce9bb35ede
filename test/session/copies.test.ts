/** A result depends on the game and its commands: not on the size or shape of the state, nor on a reload. */
import fc from 'fast-check';
import { createHost, createSubmission, GameRegistry, readSession, startSession, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy, throughJson } from '../support.js';
import { council, sit } from './council.js';

const mapOf = (tiles) => Array.from({ length: tiles }, (_, x) => ({ x, ground: 'grass' }));

/** Two seats take turns to step along a map. */
const walk = (tiles, members) => ({
  id: 'walk',
  version: '1',
  create: () => ({ map: mapOf(tiles), at: 0, purses: { a: 1, b: 2 } }),
  seats: () => ['a', 'b'],
  participants: ({ at }) => [at % 2 === 0 ? 'a' : 'b'],
  observe: ({ at }) => at,
  legalCommands: ({ at }) => [at + 1],
  isCommandLegal: () => true,
  resolveTurn: (state, [{ command }]) => ({ ...state, at: command }),
  ...members,
});

function remembered(cache, key, compute) {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key);
}

describe.each([30, 400, 4000])('on a map of %i tiles', (tiles) => {
  it("shows no seat another's value, although observe remembers it by the map", async () => {
    const cache = new WeakMap();
    const registry = new GameRegistry();
    registry.register(walk(tiles, { observe: ({ map, purses }, seat) => remembered(cache, map, () => purses[seat]) }));
    const host = createHost({ registry });
    const { sessionId } = await host.create({ game: 'walk', version: '1' });
    for (let turn = 0; turn < 6; turn++) {
      const [name, purse] = turn % 2 === 0 ? ['a', 1] : ['b', 2];
      const seat = host.seat(sessionId, name);
      const view = await seat.read();
      const reply = await seat.submit(createSubmission(view, name, `${turn}`, turn + 1));
      const [past] = await seat.history({ from: turn, limit: 1 });
      expect([view.turn, reply.turn, past.turn]).toEqual([purse, purse, purse]);
    }
  });

  it('keeps no list that legalCommands remembers by the map', () => {
    const cache = new WeakMap();
    const game = walk(tiles, {
      legalCommands: ({ map, at }) => remembered(cache, map, () => [at + 1]),
      resolveTurn: (state, [{ command }]) => ({ ...structuredClone(state), at: command }),
    });
    const table = sit(game);
    const positions = [...'abab'].map((seat) => table.send(seat, table.status(seat).legalCommands[0]).result.turn);
    expect(positions).toEqual([1, 2, 3, 4]);
    expect(verifyReplay(game, table.replay()).ok).toBe(true);
  });

  it('lends no object to two requests, and neither lends nor freezes the stored state', () => {
    const lentTo = new Map();
    let request = 0;
    const note = (state) => {
      for (const part of [state, state.map, state.map[0]])
        expect(remembered(lentTo, part, () => request)).toBe(request);
      return state;
    };
    const plain = walk(tiles);
    const rules = ['participants', 'observe', 'legalCommands', 'isCommandLegal', 'resolveTurn'];
    const noting = rules.map((rule) => [rule, (state, ...rest) => plain[rule](note(state), ...rest)]);
    const table = sit({ ...plain, ...Object.fromEntries(noting) });
    for (const [turn, seat] of [...'ababab'].entries()) {
      request++;
      const submission = table.compose(seat, turn + 1);
      request++;
      const { map } = table.submit(submission).session.state;
      expect([lentTo.has(map), Object.isFrozen(map), Object.isFrozen(map[0])]).toEqual([false, false, false]);
    }
  });
});

describe('keys that are whole numbers', () => {
  const holding = (value) => startSession(walk(0, { create: () => ({ at: 0, value }) }), { sessionId: 's', seed: 1 });

  it('are copied exactly, with their order', () => {
    const key = fc.oneof(
      fc.nat(40),
      fc.nat(3000),
      fc.constantFrom(2 ** 29 - 1, 2 ** 29, 2 ** 32 - 2, 2 ** 32, -20, 20.5, '020', '2e1', '', ' ', '__proto__', 'a'),
    );
    const property = fc.property(fc.array(fc.tuple(key, fc.nat())), (entries) => {
      const value = Object.fromEntries(entries);
      expect(JSON.stringify(holding(value).state.value)).toBe(JSON.stringify(value));
    });
    fc.assert(property, { numRuns: 300 });
  });

  it.each(['{"910":1}', '{"0":1,"1":1,"999":1}'])('take no room for the numbers below them, as in %s', (stock) => {
    const tiles = JSON.parse(`[${Array(40_000).fill(stock).join()}]`);
    const before = process.memoryUsage().heapUsed;
    const session = holding(tiles);
    // With a slot for each number, one copy takes over 400 MB.
    expect(process.memoryUsage().heapUsed - before).toBeLessThan(150e6);
    expect(session.state.value).toHaveLength(40_000);
  });
});

describe('a state that was replaced by hand', () => {
  function replaced() {
    const table = sit(walk(1));
    const first = table.compose('a', 1);
    table.submit(first);
    table.session = { ...table.session, state: { ...table.session.state, at: 2 } };
    return { table, first };
  }

  it.each(['a', 'b'])('is refused when seat %s submits, if it has others act', (seat) => {
    const error = thrownBy(() => replaced().table.send(seat, 3));
    expect(error).toBeInstanceOf(TypeError);
    expect(error.message).toMatch(/is \["b"\], but participants\(state\) gives \["a"\].* use amendSession$/);
  });

  it('still answers a retry', () => {
    const { table, first } = replaced();
    const { session } = table;
    expect(table.submit(first).session).toBe(session);
  });

  it('is not mistaken for one whose seats are listed in another order', () => {
    expect(sit({ ...council, participants: () => ['c', 'a', 'b'] }).send('a', 1).result.kind).toBe('pending');
  });
});

it('starts from a position that create gives', () => {
  const game = walk(1, { create: () => ({ at: 7 }) });
  const table = sit(game);
  table.send('b', 8);
  expect(readSession(game, throughJson(table.session), 'a').turn).toBe(8);
  expect(verifyReplay(game, table.replay())).toEqual({ ok: true, turns: 1, state: { at: 8 }, over: false });
});

it('fails a turn that leads to a state which timeoutMs cannot time, and blames its command', () => {
  const timeoutMs = ({ log }) => (log.at(-1)?.includes('2') ? NaN : 1000);
  const table = sit({ ...council, defaultCommand: () => 1, timeoutMs });
  table.send('a', 2);
  table.send('b', 1);
  expect(table.send('c', 1).turn.dropped).toEqual(['a']);
  expect(Object.keys(table.send('a', 1))).toEqual(['session', 'result', 'turn']);
});
