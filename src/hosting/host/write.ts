/**
 * Writes a record as JSON. A commit leaves most parts of a session as they were, and no part is changed in place, so
 * the text of a part that is the very value of the commit before is used again: without that, a turn of ten seats or
 * a large state takes twice as long. It walks whatever fields it finds, so the text is that of `JSON.stringify`.
 */
import { hasOwn, isContainer } from '../../base/json/value.js';

const SHORT_LENGTH = 256;
/** The record is at depth 0, and its session at 1. */
const SESSION_FIELD_DEPTH = 2;

/** A value with its text, in its place. */
export interface Written {
  /** Absent for an item of an array. */
  readonly key: string | undefined;
  /** What comes before the value, such as `,"key":`. */
  readonly label: string;
  readonly value: unknown;
  readonly json: string;
  /** Absent if the value was written whole. */
  readonly parts: readonly Written[] | undefined;
}

export function writeRecord(record: object, last: Written | undefined): Written {
  return write(undefined, '', record, last, 0);
}

function write(
  key: string | undefined,
  label: string,
  value: unknown,
  last: Written | undefined,
  depth: number,
): Written {
  if (!isContainer(value) || !isWorthSplitting(key, last, depth)) {
    const json = typeof value === 'number' ? `${value}` : JSON.stringify(value);
    return { key, label, value, json, parts: undefined };
  }
  const isArray = Array.isArray(value);
  const parts = isArray ? writeItems(value, last?.parts, depth + 1) : writeFields(value, last?.parts, depth + 1);
  let json = isArray ? '[' : '{';
  for (let index = 0; index < parts.length; index++) json += parts[index]!.label + parts[index]!.json;
  return { key, label, value, json: json + (isArray ? ']' : '}'), parts };
}

/** Part by part is quicker for what is short, but not for many parts. */
function isWorthSplitting(key: string | undefined, last: Written | undefined, depth: number): boolean {
  if (depth < SESSION_FIELD_DEPTH || (depth === SESSION_FIELD_DEPTH && key === 'receipts')) return true;
  return last !== undefined && last.json.length < SHORT_LENGTH;
}

function writeFields(object: Record<string, unknown>, old: readonly Written[] | undefined, depth: number): Written[] {
  const parts: Written[] = [];
  for (const key in object) {
    const value = object[key];
    if (!hasOwn(object, key) || value === undefined) continue;
    const last = old?.[parts.length];
    if (last?.key === key) parts.push(last.value === value ? last : write(key, last.label, value, last, depth));
    else parts.push(write(key, `${parts.length > 0 ? ',' : ''}${JSON.stringify(key)}:`, value, undefined, depth));
  }
  return parts;
}

function writeItems(items: readonly unknown[], old: readonly Written[] | undefined, depth: number): Written[] {
  return items.map((item, index) => {
    const label = index > 0 ? ',' : '';
    // A seat's first receipt moves the later ones up by one.
    const last = index > 0 && old?.[index - 1]?.value === item ? old?.[index - 1] : old?.[index];
    return last?.label === label && last.value === item ? last : write(undefined, label, item, last, depth);
  });
}
