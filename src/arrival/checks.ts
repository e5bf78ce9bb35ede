/** Throws a `TypeError` that names the rule, unless each of its fields has the right type. */
export function checkRule(
  rule: { applies?: unknown; apply: unknown },
  id: unknown,
  priority: unknown,
  position: number,
): void {
  const { applies, apply } = rule;
  if (typeof id !== 'string') throw badField(id, position, 'id', id, 'a string');
  if (typeof priority !== 'number' || Number.isNaN(priority)) {
    throw badField(id, position, 'priority', priority, 'a number');
  }
  if (typeof apply !== 'function') throw badField(id, position, 'apply', apply, 'a function');
  if (applies !== undefined && typeof applies !== 'function') {
    throw badField(id, position, 'applies', applies, 'a function');
  }
}

export function mustBe(name: string, expected: string, value: unknown): TypeError {
  return new TypeError(`arrival ${name} must be ${expected}, but is ${describe(value)}`);
}

export function refusePromise(returned: unknown, method: string, id: string, position: number): void {
  if (typeof (returned as Partial<PromiseLike<unknown>> | null)?.then !== 'function') return;
  // If it rejects unhandled, that would end the process after the caller has dealt with this error.
  if (returned instanceof Promise) returned.catch(() => {});
  throw new TypeError(`${nameOf(id, position)} returned a promise from ${method}; rules must be synchronous`);
}

function badField(id: unknown, position: number, field: string, value: unknown, expected: string): TypeError {
  return new TypeError(`${nameOf(id, position)} has ${field} ${describe(value)}; use ${expected}`);
}

function nameOf(id: unknown, position: number): string {
  return `arrival rule ${typeof id === 'string' ? `${describe(id)} ` : ''}at index ${position}`;
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80)).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '\ufffd');
  return ['number', 'boolean', 'undefined'].includes(typeof value) || value === null
    ? String(value)
    : `of type ${typeof value}`;
}
