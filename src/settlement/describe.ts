import { printable } from '../base/describe.js';

/** `kind:key`, with `?` for a part that is not a string. */
export function describeJob({ kind, key }: { kind: unknown; key: unknown }): string {
  return [kind, key].map((part) => (typeof part === 'string' ? printable(part) : '?')).join(':');
}
