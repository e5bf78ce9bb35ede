/**
 * Numbers of about 79 bits, so that a result is rounded only once, at the end.
 *
 * This folder uses only what IEEE 754 fixes: the four operations, `sqrt` and whole numbers. Stored games depend on every bit of its
 * results, so no constant, and no order of operations, may ever change.
 */

/** The sum of its parts. The head has 26 bits, so the product of two heads is exact. */
export interface Pair {
  readonly head: number;
  readonly tail: number;
}

/** The leading 26 bits of a number below 1e300: adding 2²⁷ times as much rounds the others away. */
export function headOf(x: number): number {
  const large = x * 134217729;
  return large - (large - x);
}

export function round(x: Pair): number {
  return x.head + x.tail;
}

/** `x + small`. */
export function pair(x: number, small: number): Pair {
  const head = headOf(x + small);
  return { head, tail: x - head + small };
}

/** `a + b + small`, where `a` is the greater or is short enough that taking the head from it is exact. */
export function sum(a: number, b: number, small: number): Pair {
  const head = headOf(a + b + small);
  return { head, tail: a - head + b + small };
}

/** `a + b + small` as one number, where `a` is the greater or is 0. */
export function roundSum(a: number, b: number, small: number): number {
  const total = a + b;
  return total + (a - total + b + small);
}

/** What `a * b` has beyond the product of the heads. */
export function crossTerms(a: Pair, b: Pair): number {
  return a.head * b.tail + a.tail * (b.head + b.tail);
}

/** What `x + small` is beyond `head * divisor`, where the head is that of their quotient. */
export function remainder(x: number, small: number, divisor: Pair, head: number): number {
  return x - head * divisor.head + small - head * divisor.tail;
}

const bytes = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** For a whole `exponent` from -1022 to 1023. */
export function twoTo(exponent: number): number {
  bytes.setInt32(0, (exponent + 1023) << 20);
  bytes.setInt32(4, 0);
  return bytes.getFloat64(0);
}

/** Writes a positive number that is not subnormal as `mantissa * 2^exponent`, with the mantissa from 1 up to 2. */
export function decompose(x: number): { mantissa: number; exponent: number } {
  bytes.setFloat64(0, x);
  const high = bytes.getInt32(0);
  bytes.setInt32(0, (high & 0xfffff) | 0x3ff00000);
  return { mantissa: bytes.getFloat64(0), exponent: (high >> 20) - 1023 };
}

/** `whole / 2^bits`. */
export function fromFixedPoint(whole: bigint, bits: number): Pair {
  const leading = Number(whole);
  return pair(leading * twoTo(-bits), Number(whole - BigInt(leading)) * twoTo(-bits));
}

/**
 * The first 65 terms of a sequence in which each follows from the two before. It is worked out in units of 2⁻¹²⁸, and
 * rounded to 96 bits, which sheds the errors: a term that should be 0 or 2 is just that.
 */
export function tabulate(first: bigint, second: bigint, next: (last: bigint, before: bigint) => bigint): Pair[] {
  const terms = [first, second];
  while (terms.length <= 64) terms.push(next(terms.at(-1)!, terms.at(-2)!));
  return terms.map((term) => fromFixedPoint((term + 0x80000000n) >> 32n, 96));
}
