import { createRandom, portableMath, randomFloat } from 'quiesce';
import type { Case, Suite, Work } from '../harness/suite.js';

const CALLS = 4096;

type Range = [low: number, high: number];

function calls(call: (x: number, y: number) => number, ranges: [Range, Range]): Work {
  const random = createRandom(1);
  const [xs, ys] = ranges.map(([low, high]) =>
    Float64Array.from({ length: CALLS }, () => low + (high - low) * randomFloat(random)),
  );
  return () => {
    let total = 0;
    for (let index = 0; index < CALLS; index++) total += call(xs![index]!, ys![index]!);
    // The sides may differ in their last bits.
    return Math.fround(total);
  };
}

function race(name: keyof typeof portableMath, x: Range, y?: Range): Case {
  const side = (call: (x: number, y: number) => number) => () => calls(call, [x, y ?? x]);
  return {
    name: `${name}(${(y ? [x, y] : [x]).map((range) => range.join(' to ')).join(', ')})`,
    sides: { quiesce: side(portableMath[name]), Math: side((Math as typeof portableMath)[name]) },
    operations: CALLS,
  };
}

export default {
  title: "portableMath, a call, beside the engine's Math",
  cases: [
    race('pow', [0, 1000], [-3, 3]),
    race('exp', [-20, 20]),
    race('log', [0, 1000]),
    race('log2', [0, 1000]),
    race('log10', [0, 1000]),
    race('sin', [-7, 7]),
    race('sin', [1e7, 1e12]),
    race('cos', [-7, 7]),
    race('tan', [-7, 7]),
    race('asin', [-1, 1]),
    race('acos', [-1, 1]),
    race('atan', [-5, 5]),
    race('atan2', [-100, 100], [-100, 100]),
    race('hypot', [-100, 100], [-100, 100]),
  ],
} satisfies Suite;
