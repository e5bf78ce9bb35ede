/** Users' text in a message is short and on one line, and cannot steer a terminal. */

const MAX_TEXT = 60;

function printable(text: string): string {
  const short = text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT / 2)}…${text.slice(-MAX_TEXT / 2)}` : text;
  return short.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (unseen) => `\\u{${unseen.codePointAt(0)!.toString(16)}}`);
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `"${printable(value)}"`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return 'an object';
  return printable(String(value));
}

/** `kind:key`, with `?` for a part that is not a string. */
export function describeJob({ kind, key }: { kind: unknown; key: unknown }): string {
  return [kind, key].map((part) => (typeof part === 'string' ? printable(part) : '?')).join(':');
}
