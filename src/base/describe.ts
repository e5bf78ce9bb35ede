/** Users' values as error messages show them: short, on one line, and unable to steer a terminal. */

const MAX_PATH_LENGTH = 12;

export type Path = readonly (string | number)[];

/** Long text loses its middle, since ids mostly differ at their ends. */
export function printable(text: string, maxLength: number = 60): string {
  const short = text.length > maxLength ? `${text.slice(0, maxLength / 2)}…${text.slice(-maxLength / 2)}` : text;
  return short.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (unseen) => `\\u{${unseen.codePointAt(0)!.toString(16)}}`);
}

/** A scalar as it is written, and anything else by its kind: `"east"`, `NaN`, `an array`, `a Set`. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `"${printable(value)}"`;
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  // A BigInt is named by its prototype, like an object.
  if (Object(value) !== value && typeof value !== 'bigint') return String(value);
  // From the prototype, because JSON may have a field named "constructor".
  const name = (Object.getPrototypeOf(value) as object | null)?.constructor?.name || 'Object';
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${/^(Object|Array)$/.test(name) ? name.toLowerCase() : name}`;
}

/** Plain JSON with its contents, cut short. */
export function quoteJson(value: unknown): string {
  return printable(JSON.stringify(value), 120);
}

/** `state.guards[2]["line of sight"]` */
export function describePath(label: string, path: Path): string {
  const steps = path
    .slice(0, MAX_PATH_LENGTH)
    .map((key) =>
      typeof key === 'string' && /^[A-Za-z_$][\w$]{0,59}$/.test(key) ? `.${key}` : `[${describeValue(key)}]`,
    );
  return `${label}${steps.join('')}${path.length > MAX_PATH_LENGTH ? '...' : ''}`;
}

/** What a `catch` caught, which need not be an `Error`. */
export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : describeValue(error);
}
