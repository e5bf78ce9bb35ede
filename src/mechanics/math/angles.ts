/** An angle is a whole number of steps of π/32, whose sines are in a table, and a small rest, for a short series. */
import {
  crossTerms,
  decompose,
  headOf,
  fromFixedPoint,
  remainder,
  type Pair,
  pair,
  round,
  roundSum,
  sum,
  tabulate,
  twoTo,
} from './pair.js';

const STEP: Pair = { head: 0.09817477129399776, tail: -8.693167258854448e-10 };
/** The steps in a right angle. */
const RIGHT = 16;
/** Both in units of 2⁻¹²⁸. */
const SINE_OF_STEP = 0x1917a6bc29b42be1d8e72d912977ee71n;
const COSINE_OF_STEP = 0xfec46d1e89292cf041390efdc726e9efn;
const SINES = /* @__PURE__ */ tabulate(0n, SINE_OF_STEP, (last, before) => ((last * COSINE_OF_STEP) >> 127n) - before);
/** 32/π, in units of 2⁻¹¹⁵²: enough to place the largest number within its step to 128 bits. */
const STEPS_PER_RADIAN =
  0xa2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1deb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d085n;

/** Below this, an angle, its sine and its tangent round to the same number. */
const TINY = 1e-9;

interface Angle {
  readonly steps: number;
  readonly rest: Pair;
}

export function sin(x: number): number {
  return Math.abs(x) < TINY ? +x : round(sine(reduce(x), 0));
}

export function cos(x: number): number {
  return round(sine(reduce(x), RIGHT));
}

export function tan(x: number): number {
  if (Math.abs(x) < TINY) return +x;
  const angle = reduce(x);
  const { head, tail } = sine(angle, 0);
  const cosine = sine(angle, RIGHT);
  const inverse = 1 / round(cosine);
  const ratio = headOf(head * inverse);
  return ratio + remainder(head, tail, cosine, ratio) * inverse;
}

export function asin(x: number): number {
  const size = Math.abs(x);
  return size < TINY ? +x : Math.sign(x) * direction(pair(size, 0), otherLeg(size));
}

export function acos(x: number): number {
  return direction(otherLeg(+x), pair(+x, 0));
}

export function atan(x: number): number {
  // Steeper slopes all round to a right angle.
  const size = Math.min(Math.abs(x), 1e20);
  return size < TINY ? +x : Math.sign(x) * direction(pair(size, 0), pair(1, 0));
}

export function atan2(y: number, x: number): number {
  const sign = y < 0 || 1 / y < 0 ? -1 : 1;
  const height = Math.abs(y);
  const longest = Math.max(height, Math.abs(x));
  if (longest === 0) return 1 / x < 0 ? sign * Math.PI : +y;
  if (longest === Infinity) return atan2(sign * Number(height === Infinity), Math.sign(x) * Number(1 / x === 0));
  if (height < x * TINY * TINY) return y / x;
  const scale = scaleFor(longest);
  return sign * direction(pair(height * scale, 0), pair(x * scale, 0));
}

export function hypot(...sides: number[]): number {
  let longest = 0;
  for (let index = 0; index < sides.length; index++) {
    const size = Math.abs(sides[index]!);
    if (size === Infinity) return size;
    if (size > longest) longest = size;
  }
  const scale = scaleFor(longest);
  let head = 0;
  let tail = 0;
  for (let index = 0; index < sides.length; index++) {
    const side = pair(sides[index]! * scale, 0);
    const square = side.head * side.head;
    ({ head, tail } = sum(Math.max(head, square), Math.min(head, square), tail + crossTerms(side, side)));
  }
  const rough = Math.sqrt(head + tail);
  const root = headOf(rough);
  return rough === 0 ? 0 : (root + (head - root * root + tail) / (root + rough)) / scale;
}

/** A power of two that brings a length to where its square neither overflows nor loses bits. */
function scaleFor(length: number): number {
  return length > 1e100 ? twoTo(-600) : length < 1e-100 ? twoTo(600) : 1;
}

/** √(1 - x²): the head of a rough root, and then what its square falls short by. */
function otherLeg(x: number): Pair {
  const rough = Math.sqrt((1 - x) * (1 + x));
  const head = headOf(rough);
  const leg = pair(x, 0);
  const a = head * head;
  const b = leg.head * leg.head;
  const shortfall = 1 - Math.max(a, b) - Math.min(a, b) - 2 * leg.head * leg.tail - leg.tail * leg.tail;
  return { head, tail: rough === 0 ? 0 : shortfall / (head + rough) };
}

function reduce(x: number): Angle {
  let steps = Math.floor(x * (32 / Math.PI) + 0.5);
  let head: number;
  let tail: number;
  if (Math.abs(x) < 0x100000) {
    // The step in four parts. The first three have 29 bits, so their products with up to 2²⁴ steps are exact.
    const first = x - steps * 0.09817477036267519;
    const second = steps * 6.200584880614035e-11;
    const left = first - second;
    ({ head, tail } = sum(
      left,
      -steps * -7.610657363048638e-20,
      first - left - second - steps * 1.8149099837371003e-29,
    ));
  } else ({ steps, head, tail } = reduceHuge(x));
  return { steps, rest: { head, tail } };
}

function reduceHuge(x: number): Pair & { steps: number } {
  if (!Number.isFinite(+x)) return { steps: 0, head: NaN, tail: NaN };
  const shift = decompose(Math.abs(x)).exponent - 52;
  const steps = (BigInt(x * twoTo(-shift)) * STEPS_PER_RADIAN) >> BigInt(1024 - shift);
  const fraction = BigInt.asIntN(128, steps);
  const part = fromFixedPoint(fraction, 128);
  const { head, tail } = pair(part.head * STEP.head, crossTerms(part, STEP));
  return { steps: Number(((steps - fraction) >> 128n) & 63n), head, tail };
}

/** The sine of an angle that is turned by some more steps, by sin(a + r) = sin a cos r + cos a sin r. */
function sine({ steps, rest }: Angle, more: number): Pair {
  const sinA = SINES[(steps + more) & 63]!;
  const cosA = SINES[(steps + more + RIGHT) & 63]!;
  const r = round(rest);
  const z = r * r;
  const cosSeries = z * (-1 / 2 + z * (1 / 24 + z * (-1 / 720 + z * (1 / 40320))));
  const sinSeries = r * z * (-1 / 6 + z * (1 / 120 + z * (-1 / 5040 + z * (1 / 362880))));
  const lesser = sinA.tail + crossTerms(cosA, rest) + round(cosA) * sinSeries + round(sinA) * cosSeries;
  return sum(sinA.head, cosA.head * rest.head, lesser);
}

/** The angle of a point that is not below the x axis. The point is turned back by whole steps, to a gentle slope. */
function direction(y: Pair, x: Pair): number {
  const steps = stepsTo(y.head, x.head);
  const sinA = SINES[steps]!;
  const cosA = SINES[steps + RIGHT]!;
  const ofX = x.head * cosA.head;
  const ofY = y.head * sinA.head;
  const moreRun = crossTerms(x, cosA) + crossTerms(y, sinA);
  // The two products are so close that their difference is exact.
  const rise = y.head * cosA.head - x.head * sinA.head;
  const moreRise = crossTerms(y, cosA) - crossTerms(x, sinA);
  const inverse = 1 / (ofX + ofY + moreRun);
  const r = (rise + moreRise) * inverse;
  const z = r * r;
  const series = r * z * (-1 / 3 + z * (1 / 5) + z * z * (-1 / 7 + z * (1 / 9) + z * z * (-1 / 11 + z * (1 / 13))));
  const slope = headOf(r);
  const missed = remainder(rise, moreRise, sum(Math.max(ofX, ofY), Math.min(ofX, ofY), moreRun), slope) * inverse;
  return roundSum(steps * STEP.head, slope, steps * STEP.tail + missed + series);
}

/** A cubic in (y - |x|) / (y + |x|) is within a tenth of a step of the angle from the diagonal. */
function stepsTo(y: number, x: number): number {
  const t = (y - Math.abs(x)) / (y + Math.abs(x));
  const steps = (8.5 + t * (9.95 - 1.95 * t * t)) | 0;
  return x < 0 ? 2 * RIGHT - steps : steps;
}
