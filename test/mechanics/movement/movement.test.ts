import fc from 'fast-check';
import { resolveMovement } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { deepFreeze } from '../../support.js';

/** The manual's table, asked of each mover in turn. */
function model(movers, swaps) {
  const going = movers.filter(({ from, to = from }) => to !== from).sort((a, b) => (a.id < b.id ? -1 : 1));
  const rank = ({ priority = 0 }) => priority;
  function stop(mover, line = []) {
    const rivals = going.filter((other) => other !== mover && other.to === mover.to && rank(other) <= rank(mover));
    const best = rivals.find((rival) => rivals.every((other) => rank(rival) <= rank(other)));
    if (best) return { mover, reason: 'contested', by: best };
    const holder = movers.find(({ from }) => from === mover.to);
    if (holder === undefined) return undefined;
    if (holder.to === mover.from && !swaps) return { mover, reason: 'swap', by: holder };
    const leaves = going.includes(holder) && (line.includes(holder) || !stop(holder, [...line, mover]));
    return leaves ? undefined : { mover, reason: 'occupied', by: holder };
  }
  return { moved: going.filter((mover) => !stop(mover)), blocked: going.map((mover) => stop(mover)).filter(Boolean) };
}

/** The manual's rounds, each of which looks at every mover. */
function modelWithBodies(movers, swaps) {
  let { moved, blocked } = model(movers, swaps);
  function blockAll(reason, stops) {
    const found = moved.flatMap((mover) => {
      const by = blocked.find((other) => stops(other.mover, mover))?.mover;
      return by ? [{ mover, reason, by }] : [];
    });
    blocked = [...blocked, ...found].sort((a, b) => (a.mover.id < b.mover.id ? -1 : 1));
    moved = moved.filter((mover) => !found.some((block) => block.mover === mover));
    return found.length > 0;
  }
  while (blockAll('body', (other, { body }) => body !== undefined && other.body === body)) {
    while (blockAll('occupied', ({ from }, { to }) => from === to));
  }
  return { moved, blocked };
}

const bodyOf = ({ body }) => body;

/** `a 1>2 !-1` is mover a, from cell 1 to cell 2, at priority -1. `a 1>2 X` is part of body X. */
function outcome(moves, options) {
  const movers = moves.split(', ').map((move) => {
    const [, id, from, to, priority, body] = /(\w) (\d)>?(\d)?(?: !(.+))?(?: (.))?/.exec(move);
    return { id, from, to, priority: priority && Number(priority), body };
  });
  const { moved, blocked } = resolveMovement(movers, options);
  const stopped = blocked.map(({ mover, reason, by }) => `${mover.id} ${reason} ${by.id}`);
  return [...moved.map(({ id }) => `${id} moves`), ...stopped].join(', ');
}

describe('outcomes', () => {
  it.each([
    ['a line follows its leader', 'c 1>2, b 2>3, a 3>4', 'a moves, b moves, c moves'],
    ['a line waits for one who stays', 'a 1>2, b 2>3, c 3, d 4>4', 'a occupied b, b occupied c'],
    ['a ring turns', 'a 1>2, b 2>3, c 3>1', 'a moves, b moves, c moves'],
    ['a swap is stopped', 'a 1>2, b 2>1', 'a swap b, b swap a'],
    ['a tie stops them all', 'a 1>0, b 2>0, c 3>0', 'a contested b, b contested a, c contested a'],
    ['the lower priority wins', 'a 1>0, b 2>0 !-1', 'b moves, a contested b'],
    ['a tie leaves nothing to the third', 'a 1>0 !1, b 2>0, c 3>0', 'a contested b, b contested c, c contested b'],
    ['a blocked winner still stops its rival', 'a 1>2, b 2>1, c 3>2 !1', 'a swap b, b swap a, c contested a'],
    ['priority moves no holder', 'a 1>0 !-9, b 0>0 !9', 'a occupied b'],
    ['a contest comes before a swap', 'a 1>2, b 2>1, c 3>1', 'a swap b, b contested c, c contested b'],
    [
      'one who wins a cell of a ring stops it, and itself',
      'a 1>2, b 2>3, c 3>1, d 4>1 !-1',
      'a occupied b, b occupied c, c contested d, d occupied a',
    ],
  ])('%s', (_, moves, expected) => expect(outcome(moves)).toBe(expected));

  it('lets two trade places when asked to', () => {
    expect(outcome('a 1>2, b 2>1', { swaps: true })).toBe('a moves, b moves');
  });

  it('keeps 1 and "1" apart, and takes 0 and "" as cells and ids', () => {
    const movers = [
      { id: '', from: 0, to: '1' },
      { id: '0', from: 1, to: '' },
      { id: '1', from: '0', to: -0 },
    ];
    expect(resolveMovement(movers)).toEqual({ moved: movers, blocked: [] });
  });

  it('stops a line of any length', () => {
    const line = Array.from({ length: 100_000 }, (_, from) => ({ id: `m${from}`, from, to: from + 1 }));
    expect(resolveMovement(line).moved.length).toBe(line.length);
    expect(resolveMovement([...line, { id: 'rock', from: line.length }]).blocked.length).toBe(line.length);
  });
});

describe('bodies', () => {
  it.each([
    ['a block moves whole', 'h 1>2, a 2>3 X, b 5>6 X', 'a moves, b moves, h moves'],
    ['a rock before one half stops all', 'h 1>2, a 2>3 X, b 5>6 X, r 6', 'a body b, b occupied r, h occupied a'],
    ['a part that asked to stay stops no other', 'a 1>2 X, b 5 X', 'a moves'],
    ['a part that stays still holds its cell', 'a 1>2 X, b 2 X, c 5>6 X', 'a occupied b, c body a'],
    [
      'a stopped body still wins its contest',
      'a 1>2 X, b 5>6 X, r 6, c 3>2 !1',
      'a body b, b occupied r, c contested a',
    ],
    [
      'the cause is the first by id that was already blocked',
      'a 0>1 X, b 1>2 X, d 3>4 X, c 5>6 X, r 4, s 6',
      'a body c, b body c, c occupied s, d occupied r',
    ],
    [
      'a follower stops its own body in the next round',
      'a 7>8 Y, b 1>2 Y, c 2>3 X, d 5>6 X, r 6',
      'a body b, b occupied c, c body d, d occupied r',
    ],
  ])('%s', (_, moves, expected) => expect(outcome(moves, { bodyOf })).toBe(expected));

  // Were each round to look at every mover, this would take minutes.
  it('passes a block along 50,000 bodies', () => {
    const parts = Array.from({ length: 100_000 }, (_, n) => {
      return { id: `m${n}`, from: n, to: n % 2 === 0 ? n - 1 : -1 - n, body: `${n >> 1}` };
    });
    expect(resolveMovement(parts, { bodyOf }).moved.length).toBe(parts.length);
    expect(resolveMovement([...parts, { id: 'rock', from: -1 }], { bodyOf }).blocked.length).toBe(parts.length);
  });
});

describe('laws', () => {
  const ids = fc.string({ unit: fc.constantFrom('a', 'b', '0', '\0', 'é', '\uffff', '😀'), maxLength: 5 });
  const priorities = fc.constantFrom(undefined, undefined, 0, -0, 1, -0.5, Infinity, -Infinity);
  /** Each cell is near its mover's, so that lines, swaps and rings are common at any size. */
  const boards = (maxLength, cellOf) =>
    fc
      .uniqueArray(
        fc.tuple(ids, fc.option(fc.integer({ min: -2, max: 2 })), priorities, fc.nat(4), fc.option(fc.nat(5))),
        {
          selector: ([id]) => id,
          maxLength,
          size: 'max',
        },
      )
      .map((drawn) =>
        drawn.flatMap(([id, by, priority, gap, near], at) => {
          const body = near === null ? undefined : '#'.repeat((at + near) >> 2);
          const to = by === null ? undefined : cellOf(at + by);
          return gap === 0 ? [] : [{ id, from: cellOf(at), to, priority, body }];
        }),
      );
  const spellings = [(n) => n, (n) => `c${n}`, (n) => (n % 2 ? n >> 1 : `${n >> 1}`), (n) => n / 8, (n) => n * 2 ** 33];
  const anyBoard = fc.oneof(...spellings.flatMap((cellOf) => [boards(7, cellOf), boards(120, cellOf)]));

  it.each([
    ['without bodies', model, {}],
    ['with bodies', modelWithBodies, { bodyOf }],
  ])('agrees with a plain model %s, in any order, and leaves one mover a cell', (_, plain, options) => {
    fc.assert(
      fc.property(anyBoard, fc.boolean(), (movers, swaps) => {
        const expected = plain(movers, swaps);
        const byId = movers.toSorted((a, b) => (a.id < b.id ? -1 : 1));
        for (const order of [movers, byId, byId.toReversed()]) {
          expect(resolveMovement(deepFreeze(order), { swaps, ...options })).toEqual(expected);
        }
        const { moved } = resolveMovement(movers, { swaps, ...options });
        expect(moved.every((mover) => movers.includes(mover))).toBe(true);
        expect(new Set(movers.map((mover) => (moved.includes(mover) ? mover.to : mover.from))).size).toBe(
          movers.length,
        );
      }),
      { numRuns: 300 },
    );
  });

  it('finds a repeated id or cell anywhere', () => {
    fc.assert(
      fc.property(anyBoard, fc.nat(), (movers, pick) => {
        fc.pre(movers.length > 0);
        const { id, from } = movers[pick % movers.length];
        expect(() => resolveMovement([...movers, { id, from: 'new' }])).toThrow('two movers have the id');
        expect(() => resolveMovement([...movers, { id: 'new', from }])).toThrow('a cell holds one mover');
      }),
    );
  });

  it.each([
    ['are prefixes of each other', (n) => 'a'.repeat(n)],
    ['share a long prefix', (n) => `${'x'.repeat(500)}${n}`],
    ['span the alphabet', (n) => String.fromCharCode((n * 7919) % 65536, n)],
  ])('orders ids that %s', (_, idOf) => {
    const movers = Array.from({ length: 3000 }, (_, n) => ({ id: idOf((n * 7) % 3000), from: n, to: -1 - n }));
    expect(resolveMovement(movers).moved.map(({ id }) => id)).toEqual(movers.map(({ id }) => id).sort());
  });
});

const a = { id: 'a', from: 1 };
it.each([
  [[{ a }], 'movers must be an array, but is an object'],
  [[[a, null]], 'movers[1] must be an object, but is null'],
  [[new Array(1)], 'movers[0] must be an object, but is undefined'],
  [[[{ ...a, id: 7 }]], 'movers[0].id must be a string, but is 7'],
  [[[{ id: 'a' }]], 'movers[0].from must be a string or a number, but is undefined'],
  [[[{ ...a, from: [0, 1] }]], 'movers[0].from must be a string or a number, but is an array'],
  [[[{ ...a, from: NaN }]], 'movers[0].from must be a string or a number, but is NaN'],
  [[[{ ...a, to: NaN }]], 'movers[0].to must be a string or a number, or left out to stay, but is NaN'],
  [[[{ ...a, to: null }]], 'or left out to stay, but is null'],
  [[[{ ...a, priority: NaN }]], 'movers[0].priority must be a number, but is NaN'],
  [[[{ ...a, priority: '1' }]], 'movers[0].priority must be a number, but is "1"'],
  [[[a, { id: 'a', from: 2 }]], 'two movers have the id "a"'],
  [[Array.from({ length: 50 }, (_, from) => ({ id: 'a', from }))], 'two movers have the id "a"'],
  [[[a, { id: 'b', from: 1 }]], 'movers "a" and "b" are both from 1'],
  [[[], { swap: true }], 'resolveMovement has no option "swap"; its options are swaps, bodyOf'],
  [[[], { bodyOf: 'body' }], 'resolveMovement bodyOf must be a function, but is "body"'],
  [[[a], { bodyOf: () => 7 }], 'bodyOf(movers[0]) must be a string or undefined, but is 7'],
  [[[], { swaps: 'no' }], 'resolveMovement swaps must be true or false, but is "no"'],
])('%# says what is wrong', (parameters, message) => {
  expect(() => resolveMovement(...parameters)).toThrow(TypeError);
  expect(() => resolveMovement(...parameters)).toThrow(message);
});
