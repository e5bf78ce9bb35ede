import { printable } from '../base/describe.js';

/** `kind:key`, with `?` for a part that is not a string. */
export function describeJob({ kind, key }: { kind: unknown; key: unknown }): string {
  return `${typeof kind === 'string' ? printable(kind) : '?'}:${typeof key === 'string' ? printable(key) : '?'}`;
}
