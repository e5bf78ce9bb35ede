/**
 * Writes a record as JSON. A commit leaves most parts of a session as they were, and no part is changed in place, so
 * the text of a part that is the very object of the commit before is used again. It walks whatever fields it finds,
 * so none can be left out.
 */
import type { HostRecord } from './record.js';

/** A value with its text. That of a field starts with its key. */
export interface Written {
  readonly key: string;
  readonly value: unknown;
  readonly text: string;
  /** For the record, its session and the receipts, which are written part by part. */
  readonly parts: readonly Written[] | undefined;
}

export function writeRecord(record: HostRecord, last: Written | undefined): Written {
  return writeFields('', record, last?.parts);
}

function writeFields(name: string, object: object, old: readonly Written[] | undefined): Written {
  const parts: Written[] = [];
  let fields = '';
  for (const key of Object.keys(object)) {
    const value = (object as Record<string, unknown>)[key];
    if (value === undefined) continue;
    const last = old?.[parts.length]?.key === key ? old[parts.length] : undefined;
    const part = last !== undefined && last.value === value ? last : writeField(key, value, last?.parts);
    fields += parts.length === 0 ? part.text : `,${part.text}`;
    parts.push(part);
  }
  return { key: name, value: object, text: `${name && `"${name}":`}{${fields}}`, parts };
}

function writeField(key: string, value: unknown, old: readonly Written[] | undefined): Written {
  if (key === 'session') return writeFields(key, value as object, old);
  if (key === 'receipts') return writeReceipts(key, value as readonly unknown[], old);
  return { key, value, text: `"${key}":${JSON.stringify(value)}`, parts: undefined };
}

function writeReceipts(key: string, receipts: readonly unknown[], old: readonly Written[] | undefined): Written {
  const parts = receipts.map((value, index): Written => {
    // A seat's first receipt moves the later ones up by one.
    const last = old?.[index > 0 && old[index]?.value !== value ? index - 1 : index];
    return last?.value === value ? last! : { key: '', value, text: JSON.stringify(value), parts: undefined };
  });
  return { key, value: receipts, text: `"${key}":[${parts.map((part) => part.text).join()}]`, parts };
}
