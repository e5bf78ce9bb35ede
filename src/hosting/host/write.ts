/**
 * Writes a record as JSON. A commit leaves most parts of a session as they were, and no part is changed in place, so
 * the text of a part that is the very object of the commit before is used again. It walks whatever fields it finds,
 * so none can be left out.
 */
import { hasOwn, isRecord } from '../../base/json/value.js';
import type { HostRecord } from './record.js';

/** A state is written field by field once it has this many characters a field, as one with a map has. */
const LONG_FIELDS = 1024;

/** A value with its text, and its place among the parts that hold it. */
export interface Written {
  readonly key: string;
  /** What comes before the value: `,"key":`. */
  readonly label: string;
  readonly value: unknown;
  /** With the label. */
  readonly text: string;
  /** Absent if the value was written whole. */
  readonly parts: readonly Written[] | undefined;
}

export function writeRecord(record: HostRecord, last: Written | undefined): Written {
  return writeFields('', '', record, last, writeOfRecord);
}

type Write = (key: string, label: string, value: unknown, last: Written | undefined) => Written;

const writeOfRecord: Write = (key, label, value, last) =>
  key === 'session' ? writeFields(key, label, value as object, last, writeOfSession) : writeWhole(key, label, value);

const writeOfSession: Write = (key, label, value, last) => {
  if (key === 'receipts') return writeReceipts(key, label, value as unknown[], last?.parts);
  const length = last?.text.length ?? 0;
  const hasLongFields = length > LONG_FIELDS && isRecord(value) && length > LONG_FIELDS * Object.keys(value).length;
  return hasLongFields ? writeFields(key, label, value, last, writeWhole) : writeWhole(key, label, value);
};

function writeWhole(key: string, label: string, value: unknown): Written {
  const json = typeof value === 'number' ? `${value}` : JSON.stringify(value);
  return { key, label, value, text: label + json, parts: undefined };
}

function writeFields(name: string, label: string, object: object, last: Written | undefined, write: Write): Written {
  const parts: Written[] = [];
  let text = `${label}{`;
  for (const key in object) {
    const value = (object as Record<string, unknown>)[key];
    if (!hasOwn(object, key) || value === undefined) continue;
    let part = last?.parts?.[parts.length];
    if (part?.key !== key) part = write(key, `${parts.length > 0 ? ',' : ''}${JSON.stringify(key)}:`, value, undefined);
    else if (part.value !== value) part = write(key, part.label, value, part);
    text += part.text;
    parts.push(part);
  }
  return { key: name, label, value: object, text: `${text}}`, parts };
}

function writeReceipts(key: string, label: string, receipts: unknown[], old: readonly Written[] | undefined): Written {
  let text = `${label}[`;
  const parts = receipts.map((receipt, index) => {
    // A seat's first receipt moves the later ones up by one.
    const last = old?.[index > 0 && old[index]?.value !== receipt ? index - 1 : index];
    const part = last !== undefined && last.value === receipt ? last : writeWhole('', '', receipt);
    text += index > 0 ? `,${part.text}` : part.text;
    return part;
  });
  return { key, label, value: receipts, text: `${text}]`, parts };
}
