import type { ScheduleStep } from './types.js';
import type { Verb } from './verb.js';

/** A verb as the schedule holds it, its types forgotten. */
export interface NamedVerb {
  name: string;
  methods: Verb<object, unknown, unknown, unknown>;
}

export function readVerbs(verbs: unknown): Map<unknown, NamedVerb> {
  if (typeof verbs !== 'object' || verbs === null || Array.isArray(verbs)) {
    throw new TypeError(`schedule verbs must be an object of verbs by name, but is ${describe(verbs)}`);
  }
  const byName = new Map<unknown, NamedVerb>();
  for (const [name, methods] of Object.entries(verbs as Record<string, NamedVerb['methods']>)) {
    const required = methods?.check === undefined ? ['plan', 'apply'] : ['check', 'plan', 'apply'];
    for (const method of required) assertMethod(`verb ${describe(name)}`, methods, method);
    byName.set(name, { name, methods });
  }
  return byName;
}

/** The ids that a turn goes through, `'actions'` first. */
export function readStepIds(steps: unknown): string[] {
  if (!Array.isArray(steps)) {
    throw new TypeError(`schedule steps must be an array, but is ${describe(steps)}`);
  }
  const ids = new Set(['actions']);
  for (const [index, step] of (steps as ScheduleStep<never>[]).entries()) {
    const id: unknown = step?.id;
    if (typeof id !== 'string')
      throw new TypeError(`schedule steps[${index}].id must be a string, but is ${describe(id)}`);
    if (ids.has(id)) {
      const cause = id === 'actions' ? '; the queued plans run under that id' : '';
      throw new Error(`duplicate step id ${describe(id)}${cause}`);
    }
    assertMethod(`step ${describe(id)}`, step, 'run');
    ids.add(id);
  }
  return [...ids];
}

function assertMethod(label: string, owner: unknown, method: string): void {
  const value = (owner as Record<string, unknown> | undefined)?.[method];
  if (typeof value !== 'function')
    throw new TypeError(`${label}: ${method} must be a function, but is ${describe(value)}`);
}

/** A user's value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'an array' : 'an object';
  return String(value);
}
