/** Users' text in a message is short and on one line, and cannot steer a terminal. */

function printable(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 30)}…${text.slice(-30)}` : text;
  return short.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (unseen) => `\\u{${unseen.codePointAt(0)!.toString(16)}}`);
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `"${printable(value)}"`;
  if (typeof value === 'bigint') return `${value}n`;
  if (Object(value) === value) return `of type ${typeof value}`;
  return printable(String(value));
}

/** `kind:key`, with `?` for a part that is not a string. */
export function describeJob({ kind, key }: { kind: unknown; key: unknown }): string {
  return [kind, key].map((part) => (typeof part === 'string' ? printable(part) : '?')).join(':');
}
