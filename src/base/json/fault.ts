/** Turns what a check found into a sentence for the game's author. */
import { describePath, describeValue } from '../describe.js';
import { dismissPromise } from '../guards.js';
import type { JsonRules } from './rules.js';

export interface Fault {
  problem: string;
  /** The keys from the root down to the fault, and the array or object that holds each. */
  path: (string | number)[];
  holders: object[];
}

export const TOO_LONG = 'too long';
export const TOO_DEEP = 'too deep';

export function whyNotJson(value: unknown): string {
  const kind = describeValue(value);
  return `is ${kind === 'an object' ? 'an object with a prototype of its own' : kind}, which is not plain JSON${adviceFor(value)}`;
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

export function faultToError(fault: Fault, label: string, rules: JsonRules): TypeError {
  return new TypeError(explain(fault, label, rules));
}

function explain({ problem, path, holders }: Fault, label: string, { maxLength, maxDepth }: JsonRules): string {
  const at = (length: number): string => describePath(label, path.slice(0, length));
  // The walk does not look for cycles: it follows one until it runs into a limit.
  const repeat = holders.findIndex((holder, depth) => holders.indexOf(holder) < depth);
  if (repeat !== -1) {
    return `${at(repeat)} refers back to ${at(holders.indexOf(holders[repeat]!))}, and a cycle is not plain JSON; use an id`;
  }
  const place = at(path.length);
  if (problem === TOO_DEEP) return `${place} is nested more than ${maxDepth} levels deep`;
  if (problem === TOO_LONG) {
    const limit = `${label} is too large: the limit is about ${Math.round(maxLength / 2 ** 20)} MiB of JSON`;
    return path.length === 0 ? limit : `${limit}, passed at ${place}`;
  }
  const isHole = holders.length > 0 && !(path.at(-1)! in holders.at(-1)!);
  return `${place} ${isHole ? 'is a hole in a sparse array, which is not plain JSON; use null' : problem}`;
}
