/** What saving does to a value: it splits an object that is held twice, and turns `-0` into `0`. */
import { describePath, type Path } from '../../base/describe.js';
import { keysOf } from '../../base/json/difference.js';
import { isContainer, setOwn } from '../../base/json/value.js';

/** A copy that does neither. `copies` has what stands for each object met so far. */
export function copyWithLinks(value: unknown, copies: Map<unknown, unknown> = new Map()): unknown {
  if (!isContainer(value)) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = (Array.isArray(value) ? [] : {}) as Record<string, unknown>;
  copies.set(value, copy);
  if (Array.isArray(copy)) for (const item of Object.values(value)) copy.push(copyWithLinks(item, copies));
  else for (const key of Object.keys(value)) setOwn(copy, key, copyWithLinks(value[key], copies));
  return copy;
}

/** A sentence on the first place where it would do each. */
export function describeLosses(value: unknown, label: string): { sharing?: string; negativeZero?: string } {
  const losses: ReturnType<typeof describeLosses> = {};
  const paths = new Map<unknown, Path>();
  const visit = (item: unknown, path: Path): void => {
    const earlier = paths.get(item);
    if (earlier) {
      losses.sharing ??= `${describePath(label, earlier)} and ${describePath(label, path)} are one object, which saving splits in two; hold it once and refer to it by id.`;
    } else if (Object.is(item, -0)) {
      losses.negativeZero ??= `${describePath(label, path)} is -0, which JSON turns into 0; add 0 to a number that may be -0, as in -x + 0.`;
    } else if (isContainer(item)) paths.set(item, path);
  };
  visit(value, []);
  for (const [holder, path] of paths as Map<Record<string, unknown>, Path>) {
    for (const key of keysOf(holder)) visit(holder[key], [...path, key]);
  }
  return losses;
}
