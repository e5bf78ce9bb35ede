import { hasOwn, isRecord } from './value.js';

/** Whether two plain JSON values have the same canonical JSON: key order does not count, nor an `undefined` property. */
export function equalJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) if (!equalJson(a[index], b[index])) return false;
    return true;
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  let unmatched = 0;
  for (const key in a) {
    if (!hasOwn(a, key)) continue;
    const isShared = hasOwn(b, key);
    if (!equalJson(a[key], isShared ? b[key] : undefined)) return false;
    if (isShared) unmatched++;
  }
  for (const key in b) if (hasOwn(b, key)) unmatched--;
  return unmatched === 0 || Object.keys(b).every((key) => b[key] === undefined || hasOwn(a, key));
}

export function includesJson(list: readonly unknown[], value: unknown): boolean {
  return list.some((item) => equalJson(item, value));
}
