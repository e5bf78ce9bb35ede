/** Another engine may give the number above or below, unless the result is plainly exact. */
import { portableMath } from '../../../mechanics/math/index.js';
import { HOME, type OtherMachine, type StandIn, type Vary } from './machine.js';

/** Those that `portableMath` lacks. At home they have the real machine's last bit. */
const UNCURED = ['acosh', 'asinh', 'atanh', 'cbrt', 'cosh', 'expm1', 'log1p', 'sinh', 'tanh'];

export function mathStandIns(vary: Vary): StandIn[] {
  const cure = 'Engines differ in the last bit of such functions; use portableMath, or whole numbers.';
  const engines: OtherMachine[] = [
    { ...HOME, error: 1, cure, where: 'on an engine that gives the number above' },
    { ...HOME, error: -1, cure, where: 'on an engine that gives the number below' },
    { ...HOME, scalesHypot: true, cure, where: 'on an engine that scales the sides first' },
  ];
  const portable: Record<string, ((...numbers: number[]) => number) | undefined> = portableMath;
  const float = new Float64Array(1);
  const bits = new BigInt64Array(float.buffer);
  const neighbour = (value: number, way: number): number => {
    if (way === 0) return value;
    float[0] = value;
    bits[0]! += value > 0 === way > 0 ? 1n : -1n;
    return float[0];
  };
  // Engines disagree even on whether the cube root of a cube is whole.
  const snap = (value: number): number => [neighbour(value, 1), neighbour(value, -1)].find(isShort) ?? value;

  return [...Object.keys(portable), ...UNCURED].map((key) => {
    const call = `Math.${key}`;
    return {
      holder: Math,
      key,
      effort: 3,
      run(values, _self, real) {
        const numbers = values.map((value) => +(value as number));
        if (isSpecialCase(key, numbers)) return real(numbers);
        let value = portable[key]?.(...numbers) ?? (real(numbers) as number);
        if (!portable[key] && !isShort(value)) value = snap(value);
        const scaled = key === 'hypot' && value > 0 && value < Infinity ? scaledHypot(numbers) : value;
        if (isShort(value) && Object.is(scaled, value)) return value;
        return vary(call, engines, ({ error, scalesHypot }) => (scalesHypot ? scaled : neighbour(value, error)));
      },
    };
  });
}

/** A result with so few bits is exact, and engines find it. */
function isShort(value: number): boolean {
  return Number.isSafeInteger(value) || Object.is(Math.fround(value), value);
}

function isSpecialCase(key: string, [x = NaN, y = NaN]: readonly number[]): boolean {
  if (key === 'pow') return y === 1 || y === 2 || y === 0.5;
  return key === 'atan2' && (x === 0 || y === 0 || Math.abs(x) === Math.abs(y));
}

function scaledHypot(sides: readonly number[]): number {
  const longest = Math.max(...sides.map(Math.abs));
  return longest * Math.sqrt(sides.reduce((sum, side) => sum + (side / longest) * (side / longest), 0));
}
