import { hasOwn, setOwn } from './value.js';

/** A deep copy, in key order, of a value that is already known to be plain JSON. It checks nothing. */
export function cloneJson<Value>(value: Value): Value {
  return typeof value === 'object' && value !== null ? (cloneContainer(value) as Value) : value;
}

function cloneContainer(value: object): object {
  if (Array.isArray(value)) {
    const array: unknown[] = value.slice();
    for (let index = 0; index < array.length; index++) {
      const item = array[index];
      if (typeof item === 'object' && item !== null) array[index] = cloneContainer(item);
    }
    return array;
  }
  const object: Record<string, unknown> = {};
  for (const key in value) {
    if (!hasOwn(value, key)) continue;
    const item = (value as Record<string, unknown>)[key];
    setOwn(object, key, typeof item === 'object' && item !== null ? cloneContainer(item) : item);
  }
  return object;
}
