/**
 * A rule that may change the state is lent a copy. Most of a large state, such as its map, comes back as it was lent,
 * and seeing that costs far less than checking, copying and digesting it again. So a large top-level field that comes
 * back intact is shared with the state before, along with all that is known about it.
 */
import { cloneJson } from '../base/json/clone.js';
import { hasOwn, isContainer, isRecord, setOwn } from '../base/json/value.js';
import { digestField, digestState, type FieldDigest } from './digest.js';
import { keepState } from './rules.js';

/** Below this length of JSON, remembering a field costs more than it saves. */
const LARGE = 1024;

/** What is known about a large field of a session's state, which never changes. */
interface Known {
  readonly length: number;
  /** Its part of the state's digest. */
  readonly digest: FieldDigest;
}

const largeFields = /* @__PURE__ */ new WeakMap<object, Known>();

interface LentField {
  readonly stored: object;
  readonly known: Known;
  /** The arrays and objects of the copy, in the order of a walk. */
  readonly parts: object[];
}

/** A state that a rule returned. */
export interface Returned {
  /** Checked, and fit to store. */
  state: unknown;
  digest: string;
  /** For the rules that read it, which may spoil it. */
  copy: unknown;
}

/** Lets `rule` play on a copy of `stored`. Throws unless what it returns is a state. */
export function lend(stored: unknown, ruleName: string, rule: (copy: unknown) => unknown): Returned {
  let lent: Map<string, LentField> | undefined;
  const returned = rule(
    cloneFields(stored, (key, field) => {
      const known = largeFields.get(field);
      if (known === undefined) return cloneJson(field);
      const parts: object[] = [];
      (lent ??= new Map()).set(key, { stored: field, known, parts });
      return cloneJson(field, parts);
    }),
  );

  const state = keepState(returned, ruleName, (key, field, room, copy) => {
    const loan = lent?.get(key);
    if (loan !== undefined && loan.known.length <= room.lengthLeft && isIntact(field, loan)) {
      room.lengthLeft -= loan.known.length;
      return loan.stored;
    }
    lent?.delete(key);
    const before = room.lengthLeft;
    const kept = copy(field);
    const length = before - room.lengthLeft;
    if (length >= LARGE && isContainer(kept)) largeFields.set(kept, { length, digest: digestField(key, kept) });
    return kept;
  });

  return {
    state,
    digest: digestState(state, (field) => largeFields.get(field)?.digest),
    copy: cloneFields(state, (key, field) => {
      const loan = lent?.get(key);
      // Immer freezes what it returns, and a careless reader must still be able to sort its copy.
      return loan?.stored === field && Object.isExtensible(loan.parts[0]) ? loan.parts[0] : cloneJson(field);
    }),
  };
}

/** A copy in which `cloneField` makes each top-level field that is an array or an object. */
function cloneFields(state: unknown, cloneField: (key: string, field: object) => unknown): unknown {
  if (!isRecord(state)) return cloneJson(state);
  const copy: Record<string, unknown> = {};
  for (const key in state) {
    const field = state[key];
    if (hasOwn(state, key)) setOwn(copy, key, isContainer(field) ? cloneField(key, field) : field);
  }
  return copy;
}

/** Whether `field` is made of the very parts that were lent, each with the keys, order and values that it had. */
function isIntact(field: object, { stored, parts }: LentField): boolean {
  let visited = 0;
  // Two loops over one stack of entries, since reading `stored[key]` in a loop over the other object is far slower.
  const entries: unknown[] = [];
  const matches = (part: unknown, original: unknown, base: number): boolean => {
    if (part !== parts[visited++]) return false;
    if (Array.isArray(original)) {
      const items = part as unknown[];
      if (items.length !== original.length) return false;
      for (let index = 0; index < items.length; index++) {
        const item: unknown = original[index];
        if (isContainer(item) ? !matches(items[index], item, base) : items[index] !== item) return false;
      }
      return true;
    }
    let end = base;
    for (const key in original as object) {
      entries[end++] = key;
      entries[end++] = (original as Record<string, unknown>)[key];
    }
    let next = base;
    for (const key in part as object) {
      if (next === end || entries[next++] !== key) return false;
      const item = entries[next++];
      const value = (part as Record<string, unknown>)[key];
      if (isContainer(item) ? !matches(value, item, end) : value !== item) return false;
    }
    return next === end;
  };
  return matches(field, stored, 0);
}
