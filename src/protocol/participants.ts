import { describeValue } from '../base/describe.js';

/** What a seat's id looks like, as the source of a regular expression or a JSON Schema `pattern`. */
export const PARTICIPANT_ID_PATTERN = '^[A-Za-z0-9_.:@-]{1,128}$';

const PARTICIPANT_ID = /* @__PURE__ */ new RegExp(PARTICIPANT_ID_PATTERN);

/** Whether `value` can name a seat. An id is no credential: the host decides who may use it. */
export function isParticipantId(value: unknown): value is string {
  return typeof value === 'string' && PARTICIPANT_ID.test(value);
}

/** A copy in lexical order. Throws unless `ids` is an array, perhaps empty, of valid ids without repeats. */
export function sortParticipantIds(ids: unknown, label: string): string[] {
  if (!Array.isArray(ids)) {
    throw new TypeError(`${label} must be an array of participant ids, but is ${describeValue(ids)}`);
  }
  const sorted = ids.slice() as string[];
  for (let index = 0; index < sorted.length; index++) {
    if (isParticipantId(sorted[index])) continue;
    const given = describeValue(sorted[index]);
    throw new TypeError(`${label}[${index}] is ${given}, but participant ids must match ${PARTICIPANT_ID_PATTERN}`);
  }
  if (firstOutOfOrder(sorted) === undefined) return sorted;
  const repeat = firstOutOfOrder(sorted.sort());
  if (repeat !== undefined) throw new TypeError(`${label} has "${repeat}" twice, but participant ids must be unique`);
  return sorted;
}

/** The first id that does not come strictly after the one before it. */
export function firstOutOfOrder(ids: readonly string[]): string | undefined {
  for (let index = 1; index < ids.length; index++) if (!(ids[index - 1]! < ids[index]!)) return ids[index];
  return undefined;
}
