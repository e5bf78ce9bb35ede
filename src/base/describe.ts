/** Values and paths as error messages show them: short, on one line, and with no control characters. */
import { isPlain } from './json/value.js';

const MAX_TEXT_LENGTH = 64;
const MAX_PATH_LENGTH = 12;

export type Path = readonly (string | number)[];

export function describeValue(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return quote(value);
    case 'bigint':
      return 'a BigInt';
    case 'function':
    case 'symbol':
      return `a ${typeof value}`;
    case 'object':
      return value === null ? 'null' : describeObject(value);
    default:
      return String(value);
  }
}

/** `state.guards[2]["line of sight"]` */
export function describePath(label: string, path: Path): string {
  const steps = path.slice(0, MAX_PATH_LENGTH).map((key) => {
    if (typeof key === 'number') return `[${key}]`;
    return key.length <= MAX_TEXT_LENGTH && /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${quote(key)}]`;
  });
  return `${label}${steps.join('')}${path.length > MAX_PATH_LENGTH ? '...' : ''}`;
}

/** What a `catch` caught, which need not be an `Error`. */
export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : describeValue(error);
}

function quote(text: string): string {
  return JSON.stringify(text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}...` : text).replace(
    /[\p{Cc}\p{Zl}\p{Zp}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function describeObject(value: object): string {
  if (isPlain(value)) return Array.isArray(value) ? 'an array' : 'an object';
  const name = (value.constructor as { name?: string } | undefined)?.name;
  if (!name || name === 'Object') return 'an object with a prototype of its own';
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}
