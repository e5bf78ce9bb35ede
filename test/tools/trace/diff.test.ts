import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { diffTraces } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { throughJson } from '../../support.js';
import { anyTrace, chainOf, fullTurn, job, traceOf, turn } from './traces.js';

/** Whether jobs with these fields agree, which must not depend on the side they are on. */
function agree(a, b) {
  const [left, right] = [a, b].map((fields) => traceOf(job('a:b', fields)));
  const same = diffTraces(left, right) === undefined;
  expect(diffTraces(right, left) === undefined).toBe(same);
  return same;
}

it('finds nothing between equal traces', () => {
  expect(diffTraces(turn, throughJson(turn))).toBeUndefined();
  expect(diffTraces([], [])).toBeUndefined();
});

it.each([
  ['kind', { job: { kind: 'door', key: 'east' } }],
  ['key', { job: { kind: 'gate', key: 'north' } }],
  ['priority', { job: { kind: 'gate', key: 'east', priority: 1 } }],
  ['policy', { job: { kind: 'gate', key: 'east', policy: 'once' } }],
  ['payload', { job: { kind: 'gate', key: 'east', open: false } }],
  ['cause', { parentStep: 4 }],
  ['wave', { wave: 1 }],
])('gives both entries at the first other %s', (_, change) => {
  const other = turn.with(5, { ...turn[5], ...change }).slice(0, 6);
  expect(diffTraces(turn, other)).toStrictEqual({ step: 5, a: turn[5], b: other[5] });
});

it('leaves out the side that has ended', () => {
  expect(diffTraces(turn, turn.slice(0, 3))).toStrictEqual({ step: 3, a: turn[3] });
  expect(diffTraces([], turn)).toStrictEqual({ step: 0, b: turn[0] });
});

it('takes a default priority or policy as its value', () => {
  expect(agree({ priority: 0, policy: 'repeat' }, {})).toBe(true);
});

it('matches an infinite priority with the null that JSON makes of it, and with nothing else', () => {
  const last = traceOf(job('a:b', { priority: Infinity }));
  expect(diffTraces(last, throughJson(last))).toBeUndefined();
  expect(diffTraces(traceOf(job('a:b')), throughJson(last))?.step).toBe(0);
  expect(agree({ priority: Infinity }, { priority: -Infinity })).toBe(false);
});

it('finds nothing between any trace and its copy through JSON', () => {
  const anything = fc.anything({ withDate: true, withMap: true, withSet: true, withTypedArray: true, maxDepth: 3 });
  fc.assert(
    fc.property(anyTrace, anything, (shape, value) => {
      const trace = shape.map((entry) => ({ ...entry, job: { ...entry.job, value } }));
      expect(diffTraces(trace, throughJson(trace))).toBeUndefined();
    }),
  );
});

describe('payloads', () => {
  it('are equal exactly when deeply equal, for JSON', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(0, '0', null),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom('0', 'kind', '__proto__'), tie('value'), { maxKeys: 2 }),
      ),
    }));
    fc.assert(
      fc.property(value.map(throughJson), value.map(throughJson), (a, b) => {
        expect(agree({ value: a }, { value: b })).toBe(isDeepStrictEqual(a, b));
      }),
      { numRuns: 1000 },
    );
  });

  it.each([
    ['key order', { x: 1, y: 2 }, { y: 2, x: 1 }],
    ['closures', { run() {} }, { run() {} }],
    ['undefined', { x: undefined }, {}],
  ])('ignore %s', (_, a, b) => {
    expect(agree(a, b)).toBe(true);
  });

  it.each([
    ['maps', (n) => new Map([['hp', { n }]])],
    ['sets', (n) => new Set([n])],
    ['dates', (n) => new Date(n)],
    ['big integers', BigInt],
    ['typed arrays', (n) => Uint8Array.of(n)],
    ['NaN', (n) => [NaN, n]],
  ])('compare %s by value', (_, make) => {
    expect(agree({ value: make(1) }, { value: make(1) })).toBe(true);
    expect(agree({ value: make(1) }, { value: make(2) })).toBe(false);
  });

  it('may be nested 100,000 deep', () => {
    const nest = (core) => Array.from({ length: 100_000 }).reduce((inner) => ({ inner }), core);
    expect(agree(nest(1), nest(1))).toBe(true);
    expect(agree(nest(1), nest(2))).toBe(false);
  });

  it('may be cyclic, also through toJSON', () => {
    class Guard {
      #hp;
      constructor(hp) {
        this.#hp = hp;
      }
      toJSON() {
        return { hp: this.#hp, self: this };
      }
    }
    const ring = (hp) => {
      const guard = { hp };
      guard.squad = [guard];
      return { guard };
    };
    for (const make of [ring, (hp) => ({ guard: new Guard(hp) })]) {
      expect(agree(make(1), make(1))).toBe(true);
      expect(agree(make(1), make(2))).toBe(false);
    }
    const plain = { hp: 1 };
    plain.self = plain;
    expect(agree({ guard: new Guard(1) }, { guard: plain })).toBe(true);
  });

  it('are read once where every job holds the same world', () => {
    let reads = 0;
    const inWorld = () => {
      const world = Object.defineProperty({}, 'cells', { enumerable: true, get: () => (reads++, [1]) });
      return chainOf(1000).map((entry) => ({ ...entry, job: { ...entry.job, world } }));
    };
    expect(diffTraces(inWorld(), inWorld())).toBeUndefined();
    expect(reads).toBe(2);
  });
});

it('ignores the jobs that did not run', () => {
  const plain = fullTurn.map(({ step, wave, job, parentStep }) => ({ step, wave, job, parentStep }));
  expect([diffTraces(fullTurn, plain), diffTraces(plain, fullTurn)]).toEqual([undefined, undefined]);
});
