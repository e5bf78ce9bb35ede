/** Plain JSON: what `JSON.stringify` and `JSON.parse` carry without loss. Numbers are finite and arrays have no holes. */
export type JsonValue = JsonPrimitive | JsonValue[] | JsonObject;

/** A JSON value that holds no other. */
export type JsonPrimitive = null | boolean | number | string;

/** A plain or null-prototype object whose values are plain JSON. */
export interface JsonObject {
  [key: string]: JsonValue;
}

/** Any array or object. */
export function isContainer(value: unknown): value is Record<string | number, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Any object but an array: something whose fields can be inspected. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return isContainer(value) && !Array.isArray(value);
}

/** Not an instance of a class. Arrays and objects from another realm (a frame, a test runner's sandbox) are plain too. */
export function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (Array.isArray(value)) return Array.isArray(prototype);
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, 'isPrototypeOf');
}

/** `Object.hasOwn` in the one spelling that engines optimise away inside `for...in`. */
export function hasOwn(object: object, key: string): boolean {
  return Object.prototype.hasOwnProperty.call(object, key);
}

/** Assignment for copiers, whose keys are data: `__proto__` stays a property, and `"999"` takes no extra room. */
export function setOwn<Value>(object: Record<string, Value>, key: string, value: Value): void {
  if (key.charCodeAt(0) <= DIGIT_NINE && leavesGap(object, Number(key))) keepSparse(object);
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

const DIGIT_NINE = 57;
/** An object with any whole-number key has room for this many. */
const SMALL_INDEX = 16;
/** V8 keeps an object's whole-number keys in a hash table for good, once it has had one so large. */
const FAR_INDEX = 536_870_912;

function leavesGap(object: object, index: number): boolean {
  return index > SMALL_INDEX && index < FAR_INDEX && !(index - 1 in object);
}

// Otherwise V8 keeps them in an array, with a slot for every number up to the key: 12 kB for `{ "999": 0 }`.
function keepSparse(object: Record<number, unknown>): void {
  if (FAR_INDEX in object) return;
  object[FAR_INDEX] = null;
  delete object[FAR_INDEX];
}
