/** A bad argument as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'number' || value === undefined || value === null) return String(value);
  return `of type ${typeof value}`;
}
