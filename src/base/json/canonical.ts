import { assertJsonValue } from './copy.js';
import { equalJson } from './equal.js';
import type { JsonObject, JsonValue } from './value.js';

/** How to write the objects that have these keys. A list of like objects sorts and quotes its keys once. */
interface Layout {
  keys: string[];
  fields: { key: string; prefix: string }[];
}

/** The last layout that started with each key. */
type Layouts = Map<string | undefined, Layout>;

/** JSON text with keys in lexical order, so that equal values give equal text. Throws unless `value` is plain JSON. */
export function canonicalJson(value: unknown): string {
  assertJsonValue(value);
  return write(value, new Map());
}

// Not `JSON.stringify` on a sorted copy: an object lists integer keys first, which would put "2" before "10".
function write(value: JsonValue, layouts: Layouts): string {
  if (typeof value === 'string') return writeString(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, layouts)).join()}]`;
  let text = '{';
  for (const { key, prefix } of layoutOf(value, layouts).fields) text += prefix + write(value[key]!, layouts);
  return `${text}}`;
}

function layoutOf(object: JsonObject, layouts: Layouts): Layout {
  const keys = Object.keys(object);
  let layout = layouts.get(keys[0]);
  if (layout === undefined || !equalJson(layout.keys, keys)) {
    const sorted = keys.slice().sort();
    layout = { keys, fields: sorted.map((key, at) => ({ key, prefix: `${at === 0 ? '' : ','}${writeString(key)}:` })) };
    layouts.set(keys[0], layout);
  }
  return layout;
}

function writeString(text: string): string {
  return /[^ !#-[\]-\ud7ff]/.test(text) ? JSON.stringify(text) : `"${text}"`;
}
