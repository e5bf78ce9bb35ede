/** A positive number is a whole number of steps of 2^(1/64), from a table, times a rest near 1, from a short series. */
import {
  crossTerms,
  decompose,
  headOf,
  remainder,
  type Pair,
  pair,
  round,
  roundSum,
  sum,
  tabulate,
  twoTo,
} from './pair.js';

/** 2^(1/64), in units of 2⁻¹²⁸. */
const STEP = 0x102c9a3e778060ee6f7caca4f7a29bde9n;
const POWERS = /* @__PURE__ */ tabulate(0x100000000000000000000000000000000n, STEP, (last) => (last * STEP) >> 128n);
const LOG_OF_STEP: Pair = { head: 0.010830424726009369, tail: -2.9760223436840126e-11 };
const LOG2_OF_E: Pair = { head: 1.4426950514316559, tail: -1.0542692476429138e-8 };
const LOG10_OF_E: Pair = { head: 0.4342944845557213, tail: -2.6524694553078553e-9 };

/** Beyond this, either way, `exp` is 0 or Infinity. */
const MAX_LOG = 746;

export function exp(x: number): number {
  return Math.abs(x) < MAX_LOG ? exponential(x, 0) : x < 0 ? 0 : x * Infinity;
}

export function log(x: number): number {
  return x > 0 && x < Infinity ? round(logarithm(x)) : logAtEdge(x);
}

export function log2(x: number): number {
  return x > 0 && x < Infinity ? inBase(logarithm(x), LOG2_OF_E) : logAtEdge(x);
}

export function log10(x: number): number {
  return x > 0 && x < Infinity ? inBase(logarithm(x), LOG10_OF_E) : logAtEdge(x);
}

export function pow(base: number, exponent: number): number {
  const x = Math.abs(base);
  const y = +exponent;
  if (y === 0) return 1;
  if (y === 2) return x * x;
  const isOrdinary = x > 0 && x < Infinity;
  let sign = 1;
  if (base < 0 || 1 / base < 0) {
    if (isOrdinary && Math.floor(y) !== y) return NaN;
    if (Math.abs(y % 2) === 1) sign = -1;
  }
  if (!isOrdinary) return sign * exp(y * logAtEdge(x));
  if (y === 0.5) return Math.sqrt(x);
  const logOfX = logarithm(x);
  const rough = y * round(logOfX);
  if (rough === 0 || !(Math.abs(rough) < MAX_LOG)) return sign * exp(rough);
  const power = pair(y, 0);
  return sign * exponential(power.head * logOfX.head, crossTerms(power, logOfX));
}

function inBase(natural: Pair, logOfE: Pair): number {
  return natural.head * logOfE.head + crossTerms(logOfE, natural);
}

function logAtEdge(x: number): number {
  return +x === 0 ? -Infinity : Math.sqrt(x);
}

/** e to the `x + small`. */
function exponential(x: number, small: number): number {
  const steps = Math.floor(x * (64 / Math.LN2) + 0.5) | 0;
  const rest = pair(x - steps * LOG_OF_STEP.head, small - steps * LOG_OF_STEP.tail);
  const r = round(rest);
  const series = r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040))))));
  const power = POWERS[steps & 63]!;
  const lesser = power.tail + crossTerms(power, rest) + round(power) * series;
  const scaled = roundSum(power.head, power.head * rest.head, lesser);
  // In two halves, since the whole power of two may be out of range.
  return scaled * twoTo(steps >> 7) * twoTo((steps >> 6) - (steps >> 7));
}

/** By ln(m / p) = 2 atanh((m - p) / (m + p)), where p is the power in the table that is near m. */
function logarithm(x: number): Pair {
  const lift = x < 1e-300 ? 52 : 0;
  const { mantissa: m, exponent } = decompose(lift ? x * 0x10000000000000 : x);
  // A parabola is within half a step of 64 log2(m), and meets it at 1 and 2.
  const place = ((m - 1) * (64 + 22 * (2 - m)) + 0.5) | 0;
  const { head, tail } = POWERS[place]!;
  const inverse = 1 / (m + head + tail);
  const r = (m - head - tail) * inverse;
  const z = r * r;
  const series = r * z * (2 / 3 + z * (2 / 5) + z * z * (2 / 7 + z * (2 / 9)));
  const ratio = headOf(r);
  const missed = remainder(m - head, -tail, sum(head, m, tail), ratio) * inverse;
  const steps = 64 * (exponent - lift) + place;
  return sum(steps * LOG_OF_STEP.head, 2 * ratio, steps * LOG_OF_STEP.tail + 2 * missed + series);
}
