import { isContainer } from '../../base/json/value.js';

/**
 * About how many bytes a JSON value holds, erring high. Searches bound their memory by it. Parts that are the very
 * same in `other`, at the same place, are shared, and so weigh nothing.
 */
export function weighJson(value: unknown, other?: unknown): number {
  if (typeof value === 'number') return (value | 0) === value ? 0 : 16;
  if (value === other) return 0;
  if (typeof value === 'string') return 16 + 2 * value.length;
  if (!isContainer(value)) return 0;
  const parts = isContainer(other) ? other : undefined;
  let bytes = 56;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) bytes += 8 + weighJson(value[index], parts?.[index]);
  } else {
    // An object whose keys are data, such as ids, is a hash table with keys of its own.
    for (const key in value) bytes += 48 + key.length + weighJson(value[key], parts?.[key]);
  }
  return bytes;
}
