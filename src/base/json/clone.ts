import { hasOwn, setOwn } from './value.js';

/**
 * A deep copy, in key order, of a value that is already known to be plain JSON. It checks nothing. The arrays
 * and objects that it makes are added to `parts`, each before those inside it.
 */
export function cloneJson<Value>(value: Value, parts?: object[]): Value {
  return typeof value === 'object' && value !== null ? (cloneContainer(value, parts) as Value) : value;
}

function cloneContainer(value: object, parts: object[] | undefined): object {
  if (Array.isArray(value)) {
    const array: unknown[] = value.slice();
    parts?.push(array);
    for (let index = 0; index < array.length; index++) {
      const item = array[index];
      if (typeof item === 'object' && item !== null) array[index] = cloneContainer(item, parts);
    }
    return array;
  }
  const object: Record<string, unknown> = {};
  parts?.push(object);
  for (const key in value) {
    if (!hasOwn(value, key)) continue;
    const item = (value as Record<string, unknown>)[key];
    setOwn(object, key, typeof item === 'object' && item !== null ? cloneContainer(item, parts) : item);
  }
  return object;
}
