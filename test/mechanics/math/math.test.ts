import { createHash } from 'node:crypto';
import Decimal from 'decimal.js';
import { portableMath } from 'quiesce';
import { describe, expect, it } from 'vitest';
import pinned from '../../fixtures/portable-math-1.json';
import { argumentsFor } from './arguments.js';

const names = Object.keys(portableMath);
const { pow, log2, log10, hypot } = portableMath;

const Exact = Decimal.clone({ precision: 50 });
const Long = Decimal.clone({ precision: 400 });
const TURN = Long.acos(-1).times(2);

/** The value of a number's bits, which its shortest decimal only approaches. */
function exactly(x) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(x)).buffer);
  const exponent = Math.max(1, Number(bits >> 52n)) - 1075;
  const whole = BigInt(Math.sign(x)) * (bits - (BigInt(exponent + 1074) << 52n));
  return exponent < 0 ? `${whole * 5n ** BigInt(-exponent)}e${exponent}` : `${whole << BigInt(exponent)}`;
}

function truth(name, values) {
  const texts = values.map(exactly);
  if (!['sin', 'cos', 'tan'].includes(name))
    return Exact[name === 'log' ? 'ln' : name](...texts.map((text) => Exact(text).toSD(70)));
  const angle = Long.mod(texts[0], TURN).toSD(70);
  return name === 'tan' ? Exact.sin(angle).div(Exact.cos(angle)) : Exact[name](angle);
}

/** In units of the last place of the true value. */
function errorOf(name, values) {
  const [result, expected] = [portableMath[name](...values), truth(name, values)];
  const nearest = expected.toNumber();
  if (result === nearest) return 0;
  if (!Number.isFinite(result) || !Number.isFinite(nearest)) return Infinity;
  const unit = Exact.pow(2, Math.max(-1074, Math.floor(Math.log2(Math.abs(nearest))) - 52));
  return expected.minus(exactly(result)).abs().div(unit).toNumber();
}

describe('beside exact arithmetic', () => {
  const drawn = argumentsFor(process.env.SEED ?? 'exact', Number(process.env.CASES ?? 150));

  it.each(names)('%s is within 0.52 of the last place, or 0.76 where the result is subnormal', (name) => {
    const bound = (values) => (Math.abs(portableMath[name](...values)) < 2.3e-308 ? 0.76 : 0.52);
    expect(drawn[name].filter((values) => !(errorOf(name, values) < bound(values)))).toEqual([]);
  });

  it('keeps its precision at the numbers closest to a multiple of a right angle', () => {
    const closest = [45.553093477052, 321307.9594422229, 642615.9188844458, 6381956970095103 * 2 ** 797];
    for (const name of ['sin', 'cos', 'tan']) {
      for (const x of [...closest, 2 ** 20, Number.MAX_VALUE]) expect(errorOf(name, [x])).toBeLessThan(0.52);
    }
  });
});

describe('exact results', () => {
  const range = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => low + index);

  it('has every power of ten and of two, and their logarithms', () => {
    expect(range(-330, 315).filter((n) => pow(10, n) !== Number(`1e${n}`))).toEqual([]);
    expect(range(-307, 308).filter((n) => log10(Number(`1e${n}`)) !== n)).toEqual([]);
    for (let n = -1074, power = Number.MIN_VALUE; n < 1024; n++, power *= 2) {
      expect([pow(2, n), log2(power)]).toEqual([power, n]);
    }
  });

  it('has whole powers, roots and hypotenuses', () => {
    for (const n of range(2, 200)) {
      for (let times = 1, power = -n; Number.isSafeInteger(power); times++, power *= -n) {
        expect(pow(-n, times)).toBe(power);
      }
      expect([pow(n * n, 1.5), pow(n * n * n * n, 0.25)]).toEqual([n * n * n, n]);
      expect([hypot(5 * n, 12 * n), hypot(2 * n, 3 * n, 6 * n)]).toEqual([13 * n, 7 * n]);
    }
  });
});

it.each(names)('%s treats zeros, infinities, NaN and what is not a number as Math does', (name) => {
  const sizes = [0, Number.MIN_VALUE, 0.5, 1, 2, 3, 2 ** 53, Number.MAX_VALUE, Infinity];
  const edges = [...sizes, ...sizes.map((size) => -size), NaN, undefined, null, '0.25', '-3', '1e30'];
  const calls = [[], ...edges.flatMap((x) => edges.map((y) => [x, y]))];
  const agree = (ours, theirs) => Object.is(ours, theirs) || Math.abs(ours / theirs - 1) < 1e-15;
  expect(calls.filter((values) => !agree(portableMath[name](...values), Math[name](...values)))).toEqual([]);
});

it.each(names)('%s gives the results that stored games depend on', (name) => {
  const rows = pinned[name].map((row) => row.split(' ').map(Number));
  expect(rows.map((row) => portableMath[name](...row.slice(0, -1)))).toEqual(rows.map((row) => row.at(-1)));
});

// Nearly every result is the nearest number, so it takes very many to notice a change in how the others round.
it('gives the same bits as ever for half a million arguments', () => {
  const hash = createHash('sha256');
  for (const [name, calls] of Object.entries(argumentsFor('pinned', 40_000))) {
    hash.update(Float64Array.from(calls, (values) => portableMath[name](...values)));
  }
  expect(hash.digest('hex')).toBe(pinned.digest);
});
