import { isContainer } from '../../base/json/value.js';

/** About how many bytes a copy of a JSON value holds, erring high. Searches bound their memory by it. */
export function weighJson(value: unknown): number {
  if (typeof value === 'string') return 16 + 2 * value.length;
  if (!isContainer(value)) return typeof value === 'number' && (value | 0) !== value ? 16 : 0;
  let bytes = 56;
  if (Array.isArray(value)) for (const item of value) bytes += 8 + weighJson(item);
  // An object whose keys are data, such as ids, is a hash table with keys of its own.
  else for (const key in value) bytes += 48 + key.length + weighJson(value[key]);
  return bytes;
}
