/** Turns what a check found into a sentence for the game's author. */
import { describePath, describeValue } from '../describe.js';
import { dismissPromise } from '../guards.js';
import type { JsonRules, Problem } from './rules.js';

export interface Fault {
  problem: Problem;
  /** The keys from the root down to the fault, and the array or object that holds each. */
  path: (string | number)[];
  holders: object[];
}

export const TOO_LONG: Problem = { code: 'too_large', text: 'is too large' };
export const TOO_DEEP: Problem = { code: 'too_deep', text: 'is nested more than' };

export function whyNotJson(value: unknown): Problem {
  const kind = describeValue(value);
  const text = `is ${kind === 'an object' ? 'an object with a prototype of its own' : kind}, which is not plain JSON${adviceFor(value)}`;
  return { code: 'not_json', text };
}

function adviceFor(value: unknown): string {
  if (value === undefined) return '; use null';
  if (typeof value === 'number') return '; numbers must be finite';
  if (value instanceof Set || ArrayBuffer.isView(value)) return '; use an array';
  if (dismissPromise(value)) return '; rules must be synchronous';
  if (typeof value === 'bigint') return '; use a number or a string';
  if (typeof value !== 'object') return '';
  return 'toJSON' in value! ? '; use what its toJSON() returns' : '; use a plain object';
}

export function faultToError(
  { problem, path, holders }: Fault,
  label: string,
  { maxLength, maxDepth }: JsonRules,
): TypeError {
  const error = (message: string, code = problem.code): TypeError => Object.assign(new TypeError(message), { code });
  const at = (length: number): string => describePath(label, path.slice(0, length));
  // The walk does not look for cycles: it follows one until it runs into a limit.
  const repeat = holders.findIndex((holder, depth) => holders.indexOf(holder) < depth);
  if (repeat !== -1) {
    return error(
      `${at(repeat)} refers back to ${at(holders.indexOf(holders[repeat]!))}, and a cycle is not plain JSON; use an id`,
      'not_json',
    );
  }
  const place = at(path.length);
  if (problem === TOO_DEEP) return error(`${place} ${problem.text} ${maxDepth} levels deep`);
  if (problem === TOO_LONG) {
    const limit = `${label} ${problem.text}: the limit is about ${Math.round(maxLength / 1_048_576)} MiB of JSON`;
    return error(path.length === 0 ? limit : `${limit}, passed at ${place}`);
  }
  const isHole = holders.length > 0 && !(path.at(-1)! in holders.at(-1)!);
  return error(`${place} ${isHole ? 'is a hole in a sparse array, which is not plain JSON; use null' : problem.text}`);
}
