import { describeValue } from '../../base/describe.js';
import { assertArray, assertFunction, mustBe } from '../../base/guards.js';
import { isRecord } from '../../base/json/value.js';
import type { ScheduleStep } from './types.js';
import type { Verb } from './verb.js';

/** A verb as the schedule holds it, its types forgotten. */
export interface NamedVerb {
  name: string;
  methods: Verb<object, unknown, unknown, unknown>;
}

export function readVerbs(verbs: unknown): Map<unknown, NamedVerb> {
  if (!isRecord(verbs)) throw new TypeError(mustBe('schedule verbs', 'an object of verbs by name', verbs));
  const byName = new Map<unknown, NamedVerb>();
  for (const [name, methods] of Object.entries(verbs as Record<string, NamedVerb['methods']>)) {
    const label = `verb ${describeValue(name)}`;
    const required =
      methods?.check === undefined ? (['plan', 'apply'] as const) : (['check', 'plan', 'apply'] as const);
    for (const method of required)
      assertFunction((methods as Record<typeof method, unknown> | undefined)?.[method], `${label}: ${method}`);
    byName.set(name, { name, methods });
  }
  return byName;
}

/** The ids that a turn goes through, `'actions'` first. */
export function readStepIds(steps: unknown): string[] {
  assertArray(steps, 'schedule steps');
  const ids = new Set(['actions']);
  for (const [index, step] of (steps as ScheduleStep<never>[]).entries()) {
    const id: unknown = step?.id;
    if (typeof id !== 'string') throw new TypeError(mustBe(`schedule steps[${index}].id`, 'a string', id));
    if (ids.has(id)) {
      const cause = id === 'actions' ? '; the queued plans run under that id' : '';
      throw new Error(`duplicate step id ${describeValue(id)}${cause}`);
    }
    assertFunction((step as { run: unknown }).run, `step ${describeValue(id)}: run`);
    ids.add(id);
  }
  return [...ids];
}
