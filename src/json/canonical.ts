import { assertJsonValue } from './copy.js';
import type { JsonValue } from './value.js';

/** JSON text with keys in lexical order, so that equal values give equal text. Throws unless `value` is plain JSON. */
export function canonicalJson(value: unknown): string {
  assertJsonValue(value);
  return write(value);
}

// Not `JSON.stringify` on a sorted copy: an object lists integer keys first, which would put "2" before "10".
function write(value: JsonValue): string {
  if (typeof value === 'string') return writeString(value);
  if (typeof value !== 'object' || value === null) return String(value);
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += text === '' ? write(item) : `,${write(item)}`;
    return `[${text}]`;
  }
  for (const key of Object.keys(value).sort()) {
    text += `${text === '' ? '' : ','}${writeString(key)}:${write(value[key]!)}`;
  }
  return `{${text}}`;
}

function writeString(text: string): string {
  return /[^ !#-[\]-\ud7ff]/.test(text) ? JSON.stringify(text) : `"${text}"`;
}
