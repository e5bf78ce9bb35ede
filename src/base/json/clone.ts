import { hasOwn, setOwn } from './value.js';

/**
 * A deep copy, in key order, of a value that is already known to be plain JSON. It checks nothing. `isFrozen` only
 * affects its speed: slicing is the quickest way to copy an array, but takes ten times as long on a frozen one.
 */
export function cloneJson<Value>(value: Value, isFrozen: boolean = false): Value {
  return typeof value === 'object' && value !== null ? (cloneContainer(value, isFrozen) as Value) : value;
}

function cloneContainer(value: object, isFrozen: boolean): object {
  if (Array.isArray(value)) {
    const array: unknown[] = isFrozen ? [...(value as unknown[])] : value.slice();
    for (let index = 0; index < array.length; index++) {
      const item = array[index];
      if (typeof item === 'object' && item !== null) array[index] = cloneContainer(item, isFrozen);
    }
    return array;
  }
  const object: Record<string, unknown> = {};
  for (const key in value) {
    if (!hasOwn(value, key)) continue;
    const item = (value as Record<string, unknown>)[key];
    setOwn(object, key, typeof item === 'object' && item !== null ? cloneContainer(item, isFrozen) : item);
  }
  return object;
}
