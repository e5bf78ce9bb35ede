import { verifyReplay } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { nested, thrownBy } from '../support.js';
import { council, POISON, sit } from './council.js';

it('drops a bad command, carries the others, and tells the operator why', () => {
  const table = sit();
  table.send('b', POISON);
  table.send('a', 2);
  const { turn, result, failure } = table.send('c', 1);
  expect(turn).toStrictEqual({ revision: 0, intents: [], digest: 'b473ecba8fa4317f', dropped: ['b'] });
  expect(result).toMatchObject({ kind: 'pending', revision: 1, awaitingParticipants: ['b'] });
  expect(failure).toMatchObject({
    code: 'resolution_failed',
    message: 'the game failed to resolve turn 0, so the intents of "b" were dropped',
    cause: { message: 'poisoned' },
  });
  expect(thrownBy(() => table.send('b', POISON)).code).toBe('resolution_failed');
  expect(table.send('b', 1).result.turn).toEqual(['211']);
  expect(verifyReplay(council, table.replay())).toMatchObject({ ok: true, turns: 2 });
  expect([table.session.format, table.replay().format]).toEqual([2, 2]);
});

it("drops a command whose extra field is too deep for the game's view of the last turn", () => {
  const table = sit({
    ...council,
    legalCommands: () => [{ bid: 1 }],
    isCommandLegal: (_, __, { bid }) => bid === 1,
    resolveTurn: (state, intents) => ({ ...state, log: intents }),
  });
  table.send('a', { bid: 1, extra: nested(127) });
  table.send('b', { bid: 1 });
  expect(table.send('c', { bid: 1 }).turn.dropped).toEqual(['a']);
});

it('blames nobody if the stand-ins fail too, and prefers defaultCommand to the first listed command', () => {
  const table = sit({ ...council, defaultCommand: () => 3 });
  table.send('a', POISON);
  table.send('b', 1);
  expect(thrownBy(() => table.send('c', 1)).code).toBe('resolution_failed');
  expect(table.status('c').awaiting).toEqual(['c']);
});

it('tries the newest command first, so that sending a bad one again and again costs the host little', () => {
  const resolveTurn = vi.fn(council.resolveTurn);
  const table = sit({ ...council, resolveTurn });
  table.send('a', 2);
  table.send('b', 2);
  expect(thrownBy(() => table.send('c', POISON)).code).toBe('resolution_failed');
  const batches = resolveTurn.mock.calls.map(([, intents]) => intents.map(({ command }) => command).join(''));
  expect(batches).toEqual(['229', '111', '119']);
  expect(resolveTurn.mock.calls[1][1][0]).toStrictEqual({ participantId: 'a', submissionId: 'default:0', command: 1 });
});

it('tries each command alone once, and names every seat at fault', () => {
  const resolveTurn = vi.fn(council.resolveTurn);
  const table = sit({ ...council, resolveTurn });
  table.send('a', POISON);
  table.send('b', POISON);
  expect(table.send('c', 2).failure).toMatchObject({
    name: 'SessionError',
    message: expect.stringContaining('"a", "b" were dropped'),
  });
  expect(resolveTurn).toHaveBeenCalledTimes(5);
});

it('lists in order the seats that an interrupt outdates and those at fault, and voids nothing', () => {
  const table = sit();
  table.send('a', POISON);
  table.send('b', 1);
  expect(table.send('c', 'resign').turn.dropped).toEqual(['a']);
  expect(table.status('a')).not.toHaveProperty('voided');

  const crowd = sit({
    ...council,
    create: () => ({ playing: ['a', 'b', 'c', 'd'], cap: POISON, log: [] }),
    resolveInterrupt: (state) => ({ ...state, playing: ['a', 'b'] }),
  });
  for (const [seat, bid] of [
    ['a', POISON],
    ['b', 1],
    ['c', 1],
  ])
    crowd.send(seat, bid);
  expect(crowd.send('d', 'wave').turn.dropped).toEqual(['a', 'c']);
});

it('makes no search when one seat acts', () => {
  const resolveTurn = vi.fn(council.resolveTurn);
  const table = sit({ ...council, resolveTurn, participants: () => ['a'] });
  expect(thrownBy(() => table.send('a', POISON)).code).toBe('resolution_failed');
  expect(resolveTurn).toHaveBeenCalledTimes(1);
});

describe('in a crowd', () => {
  const seats = Array.from({ length: 129 }, (_, seat) => `p${100 + seat}`);

  /** The seats that are dropped once all have bid, and how often the turn was resolved. */
  function search(bids, resolve = council.resolveTurn) {
    const resolveTurn = vi.fn(resolve);
    const table = sit({ ...council, create: () => ({ ...council.create(), playing: seats }), resolveTurn });
    const outcomes = seats.map((seat) => table.send(seat, bids[seat] ?? 2));
    return [outcomes.at(-1).turn.dropped, resolveTurn.mock.calls.length];
  }

  it('tries each intent alone, once', () => {
    expect(search({ p100: POISON, p227: POISON })).toEqual([['p100', 'p227'], 2 + seats.length]);
  });

  it('blames no commands that fail only together', () => {
    expect(search({ p100: 3, p101: 3, p200: POISON })[0]).toEqual(['p200']);
  });

  it('blames a command that fails alone, although its neighbour covers for it', () => {
    const resolve = (state, intents) => {
      const has = (bid) => intents.some(({ command }) => command === bid);
      if (has(4) && (!has(5) || has(6))) throw new Error('4 needs 5, which 6 cancels');
      return state;
    };
    expect(search({ p100: 4, p101: 5, p200: 6 }, resolve)).toEqual([['p100'], 2 + seats.length]);
  });
});

it('blames nobody if the stand-ins fail, although the newest command would cure that', () => {
  const table = sit({ ...council, defaultCommand: (_, seat) => (seat === 'c' ? POISON : 1) });
  table.send('a', 3);
  table.send('b', 3);
  expect(thrownBy(() => table.send('c', 1)).code).toBe('resolution_failed');
});
