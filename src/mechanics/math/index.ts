import { acos, asin, atan, atan2, cos, hypot, sin, tan } from './angles.js';
import { exp, log, log10, log2, pow } from './powers.js';

/**
 * Functions of `Math` that give the same bits in every engine and every release, as `Math`'s own and `**` do not.
 * Each is less than one unit in the last place from the true value, and so is exact whenever a number can be.
 * Zeros, infinities and NaN are as in `Math`.
 *
 * @example
 * troops += portableMath.pow(troops, 0.73) / 4;
 */
export const portableMath = /* @__PURE__ */ Object.freeze({
  pow,
  exp,
  log,
  log2,
  log10,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  atan2,
  hypot,
});
