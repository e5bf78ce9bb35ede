import { isRecord } from '../../base/json/value.js';

/** A small integer that is the same for equal JSON values, whatever their key order. It builds no text. */
export function hashJson(value: unknown): number {
  let hash = 0;
  if (typeof value === 'number') {
    hash = mix(value | 0, (value * 65_521) | 0);
  } else if (typeof value === 'string') {
    for (let index = 0; index < value.length; index++) hash = mix(hash, value.charCodeAt(index));
  } else if (Array.isArray(value)) {
    for (const item of value) hash = mix(hash + 1, hashJson(item));
  } else if (isRecord(value)) {
    for (const key in value) hash ^= mix(hashJson(key), hashJson(value[key]));
  } else if (value === true) {
    hash = 1;
  }
  return hash;
}

function mix(hash: number, word: number): number {
  const product = Math.imul(Math.imul(hash, 31) + word, 0x9e3779b1);
  return (product ^ (product >>> 15)) >> 1;
}
