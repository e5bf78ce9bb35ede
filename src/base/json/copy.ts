/**
 * One walk checks that a value is plain JSON and, if asked, copies it. It spends a budget of length as it goes, so
 * that a huge value, or a small one that holds the same array a trillion times, is refused early.
 *
 * A step returns `undefined`, which no JSON value is, for a fault. The path is gathered on the way back out, so
 * that sound values pay nothing for it.
 */
import { describeValue } from '../describe.js';
import { type Fault, faultToError, TOO_DEEP, TOO_LONG, whyNotJson } from './fault.js';
import { type JsonRules, type Problem, type Room, VALUE } from './rules.js';
import { hasOwn, isPlain, isRecord, type JsonObject, type JsonValue, setOwn } from './value.js';

interface Walk extends Room {
  readonly rules: JsonRules;
  readonly copies: boolean;
  fault: Fault | undefined;
}

/** Throws a `TypeError` that names the path, such as `label.path[2]`, unless `value` is plain JSON within the limits. */
export function assertJsonValue(value: unknown, label: string = 'value'): asserts value is JsonValue {
  checkJson(value, label, VALUE);
}

/** Like `assertJsonValue`, for a value that must also be an object and not an array. */
export function assertJsonObject(value: unknown, label: string = 'value'): asserts value is JsonObject {
  checkJsonObject(value, label, VALUE);
}

export function checkJsonObject(value: unknown, label: string, rules: JsonRules): void {
  if (!isRecord(value)) throw new TypeError(`${label} must be a JSON object, but is ${describeValue(value)}`);
  checkJson(value, label, rules);
}

/** Returns the value itself. */
export function checkJson<Value>(value: Value, label: string, rules: JsonRules, room?: Room): Value {
  run(value, label, rules, false, room);
  return value;
}

/** A checked copy that keeps key order, turns `-0` into `0`, and splits an object that is held twice. */
export function copyJson<Value>(value: Value, label: string, rules: JsonRules, room?: Room): Value {
  return run(value, label, rules, true, room) as Value;
}

function run(value: unknown, label: string, rules: JsonRules, copies: boolean, room?: Room): unknown {
  const walk: Walk = { rules, copies, lengthLeft: room?.lengthLeft ?? rules.maxLength, fault: undefined };
  const result = visit(value, 0, walk);
  if (walk.fault !== undefined) throw faultToError(walk.fault, label, rules);
  if (room !== undefined) room.lengthLeft = walk.lengthLeft;
  return result;
}

function visit(value: unknown, depth: number, walk: Walk): unknown {
  if (typeof value === 'string') return spend(value.length + 2, walk) ? value : undefined;
  if (typeof value === 'number' && Number.isFinite(value)) {
    return spend(numberLength(value), walk) ? value + 0 : undefined;
  }
  if (typeof value === 'boolean' || value === null) return spend(4, walk) ? value : undefined;
  if (typeof value !== 'object' || !isPlain(value)) return fail(whyNotJson(value), walk);
  if (depth === walk.rules.maxDepth) return fail(TOO_DEEP, walk);
  return Array.isArray(value)
    ? visitArray(value, depth + 1, walk)
    : visitObject(value as Record<string, unknown>, depth + 1, walk);
}

function visitArray(array: unknown[], depth: number, walk: Walk): unknown {
  if (!spend(array.length + 1, walk)) return undefined;
  const result = walk.copies ? array.slice() : array;
  for (let index = 0; index < result.length; index++) {
    const item = visit(result[index], depth, walk);
    if (item === undefined) return blame(array, index, walk);
    if (walk.copies) result[index] = item;
  }
  return result;
}

function visitObject(object: Record<string, unknown>, depth: number, walk: Walk): unknown {
  const objection = walk.rules.objection?.(object);
  if (objection !== undefined) return fail(objection, walk);
  const result = walk.copies ? {} : object;
  for (const key in object) {
    if (!hasOwn(object, key)) continue;
    const value = object[key];
    if (value === undefined && walk.rules.dropsUndefined) continue;
    walk.lengthLeft -= key.length + 4; // Two quotes, a colon and a comma.
    const item = visit(value, depth, walk);
    if (item === undefined) return blame(object, key, walk);
    if (walk.copies) setOwn(result, key, item);
  }
  return spend(1, walk) ? result : undefined;
}

function numberLength(value: number): number {
  if (value >= 0 && value < 10 && (value | 0) === value) return 1;
  if (!Number.isSafeInteger(value)) return String(value).length;
  let length = value < 0 ? 2 : 1;
  for (let power = 10; power <= Math.abs(value); power *= 10) length++;
  return length;
}

function spend(length: number, walk: Walk): boolean {
  if ((walk.lengthLeft -= length) >= 0) return true;
  fail(TOO_LONG, walk);
  return false;
}

function fail(problem: Problem, walk: Walk): undefined {
  walk.fault = { problem, holders: [], path: [] };
}

function blame(holder: object, key: string | number, { fault }: Walk): undefined {
  fault!.holders.unshift(holder);
  fault!.path.unshift(key);
}
