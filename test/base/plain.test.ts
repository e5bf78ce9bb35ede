import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { assertJsonObject, assertJsonValue, canonicalJson } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { nested, thrownBy, throughJson } from '../support.js';

const messageFor = (value) => {
  const error = thrownBy(() => assertJsonValue(value, 'command'));
  expect(error).toBeInstanceOf(TypeError);
  return error.message;
};

describe('assertJsonValue', () => {
  it('accepts whatever JSON.parse can return', () => {
    fc.assert(fc.property(fc.json(), (text) => void expect(() => assertJsonValue(JSON.parse(text))).not.toThrow()));
  });

  it('accepts null-prototype objects, shared objects and values from another realm', () => {
    const shared = { x: 1 };
    const value = [Object.create(null), shared, shared, runInNewContext('({ list: [{}] })')];
    expect(canonicalJson(value)).toBe('[{},{"x":1},{"x":1},{"list":[{}]}]');
  });

  class Unit {}
  class Path extends Array {}
  it.each([
    [undefined, 'is undefined, which is not plain JSON; use null'],
    [NaN, 'is NaN, which is not plain JSON; numbers must be finite'],
    [-Infinity, 'is -Infinity, which is not plain JSON; numbers must be finite'],
    [1n, 'is a BigInt, which is not plain JSON; use a number or a string'],
    [() => {}, 'is a function, which is not plain JSON'],
    [Symbol('x'), 'is a symbol, which is not plain JSON'],
    [new Date(0), 'is a Date, which is not plain JSON; use what its toJSON() returns'],
    [new Map(), 'is a Map, which is not plain JSON; use a plain object'],
    [new Set(), 'is a Set, which is not plain JSON; use an array'],
    [new Int8Array(1), 'is an Int8Array, which is not plain JSON; use an array'],
    [Promise.resolve(), 'is a Promise, which is not plain JSON; rules must be synchronous'],
    [new Unit(), 'is a Unit, which is not plain JSON; use a plain object'],
    [new Path(), 'is a Path, which is not plain JSON; use a plain object'],
    [Object.create({ x: 1 }), 'is an object with a prototype of its own, which is not plain JSON; use a plain object'],
    [
      Object.create(Object.create(null)),
      'is an object with a prototype of its own, which is not plain JSON; use a plain object',
    ],
  ])('refuses case %# and names its path', (bad, problem) => {
    expect(messageFor(bad)).toBe(`command ${problem}`);
    expect(messageFor({ path: [0, 1, bad] })).toBe(`command.path[2] ${problem}`);
    expect(messageFor({ to: bad })).toBe(`command.to ${problem}`);
  });

  it('tells a hole from an undefined item', () => {
    expect(messageFor({ path: new Array(2) })).toMatch(/^command\.path\[0\] is a hole in a sparse array/);
  });

  it('names both ends of a cycle', () => {
    const guard = { patrol: {} };
    guard.patrol.owner = guard;
    expect(messageFor({ guards: [guard] })).toMatch(
      /^command\.guards\[0\]\.patrol\.owner refers back to command\.guards\[0\], and a cycle/,
    );
  });

  it('keeps odd keys short, quoted and free of control characters', () => {
    expect(messageFor({ 'a b\u001b\u009b': NaN })).toMatch(/^command\["a b\\u\{1b\}\\u\{9b\}"\] is NaN/);
    expect(messageFor({ ['k'.repeat(1000)]: NaN })).toContain(`["${'k'.repeat(30)}…${'k'.repeat(30)}"] is NaN`);
  });

  it('allows nesting of exactly 128', () => {
    expect(() => assertJsonValue(nested(128))).not.toThrow();
    const message = `command${'[0]'.repeat(12)}... is nested more than 128 levels deep`;
    expect(messageFor(nested(129))).toBe(message);
    expect(messageFor(nested(100_000))).toBe(message);
  });

  it.each([
    ['text', 'abcdef'],
    ['small numbers', 7],
    ['long integers', -1_234_567_890],
    ['fractions', 1 / 3],
    ['short fractions', 0.5],
    ['nulls', null],
    ['objects', { name: 'x', list: [true] }],
  ])('draws the line at about 16 MiB of %s', (_, item) => {
    const row = new Array(1000).fill(item);
    const rows = (share) => new Array(Math.round((share * 2 ** 24) / JSON.stringify(row).length)).fill(row);
    expect(() => assertJsonValue(rows(0.97))).not.toThrow();
    expect(messageFor(rows(1.03))).toMatch(
      /^command is too large: the limit is about 16 MiB of JSON, passed at command\[/,
    );
  });

  it('is not led astray by a polluted Object.prototype', () => {
    Object.prototype.stray = NaN;
    try {
      expect(canonicalJson({ a: 1 })).toBe('{"a":1}');
    } finally {
      delete Object.prototype.stray;
    }
  });
});

it('assertJsonObject wants an object of plain JSON', () => {
  expect(() => assertJsonObject({ a: [] })).not.toThrow();
  expect(() => assertJsonObject([])).toThrow('value must be a JSON object, but is an array');
  expect(() => assertJsonObject(null, 'config')).toThrow('config must be a JSON object, but is null');
  expect(() => assertJsonObject({ a: NaN }, 'config')).toThrow('config.a is NaN');
});

describe('canonicalJson', () => {
  const model = (value) => {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    if (Array.isArray(value)) return `[${value.map(model)}]`;
    const keys = Object.keys(value).sort();
    return `{${keys.map((key) => `${JSON.stringify(key)}:${model(value[key])}`)}}`;
  };

  it('agrees with a plain model', () => {
    const values = fc.jsonValue({ stringUnit: 'binary' }).map(throughJson);
    fc.assert(fc.property(values, (value) => void expect(canonicalJson(value)).toBe(model(value))));
  });

  it('escapes every code unit as JSON.stringify does', () => {
    const units = Array.from({ length: 0x10000 }, (_, unit) => String.fromCharCode(unit));
    expect(canonicalJson(units)).toBe(JSON.stringify(units));
  });

  it('sorts integer keys as text, keeps __proto__ and writes -0 as 0', () => {
    const value = JSON.parse('{"b":-0,"2":0,"10":0,"__proto__":1,"B":0}');
    expect(canonicalJson(value)).toBe('{"10":0,"2":0,"B":0,"__proto__":1,"b":0}');
  });

  it('refuses what JSON.stringify would drop', () => {
    expect(() => canonicalJson({ a: undefined })).toThrow('value.a is undefined');
  });
});
