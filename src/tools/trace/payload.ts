/**
 * A job's payload is all that it holds besides the kernel's four fields. Payloads are compared by value, key order
 * aside, and a value equals what JSON makes of it, so a trace equals its saved copy.
 */
import { isContainer } from '../../base/json/value.js';
import type { SettlementJob } from '../../settlement/types.js';

type Fields = Record<string, unknown>;

/** Compares the payloads of many pairs of jobs. What they share, such as a cyclic world, is walked only once. */
export class PayloadComparer {
  /** Pairs of objects that are still to be opened, flattened. */
  readonly #waiting: object[] = [];
  /** Union-find over the objects taken to be equal: each leads towards the one that stands for its group. */
  readonly #leaders = new Map<object, object>();

  same(a: SettlementJob, b: SettlementJob): boolean {
    const waiting = this.#waiting;
    let same = a === b || this.#sameFields(a, b, isKernelField);
    while (same && waiting.length > 0) {
      const right = waiting.pop()!;
      const left = waiting.pop()!;
      // United before `toJSON` is asked, since each call makes a new object and a cycle would never close.
      if (this.#unite(left, right)) same = this.#sameContents(jsonForm(left), jsonForm(right));
    }
    if (same) return true;
    // Pairs are united before they are opened, so a difference voids them.
    waiting.length = 0;
    this.#leaders.clear();
    return false;
  }

  #sameContents(a: unknown, b: unknown): boolean {
    if (!isContainer(a) || !isContainer(b)) return sameScalar(a, b);
    if (Array.isArray(a) || Array.isArray(b)) return Array.isArray(a) && Array.isArray(b) && this.#sameItems(a, b);
    if ((a instanceof Map && b instanceof Map) || (a instanceof Set && b instanceof Set)) {
      return this.#sameItems([...a], [...b]);
    }
    return this.#sameFields(a, b);
  }

  #sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
    if (a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) {
      if (!this.#maybeSame(saved(a[index]) ?? null, saved(b[index]) ?? null)) return false;
    }
    return true;
  }

  #sameFields(a: object, b: object, skip?: (name: string) => boolean): boolean {
    for (const name of Object.keys(a)) {
      if (skip?.(name)) continue;
      const other = Object.hasOwn(b, name) ? (b as Fields)[name] : undefined;
      if (!this.#maybeSame(saved((a as Fields)[name]), saved(other))) return false;
    }
    for (const name of Object.keys(b)) {
      if (!skip?.(name) && !Object.hasOwn(a, name) && saved((b as Fields)[name]) !== undefined) return false;
    }
    return true;
  }

  /** False if the two differ on their face. Two objects are left waiting. */
  #maybeSame(a: unknown, b: unknown): boolean {
    if (!isContainer(a) || !isContainer(b)) return sameScalar(jsonForm(a), jsonForm(b));
    if (a !== b) this.#waiting.push(a, b);
    return true;
  }

  /** False if the two were already in one group. */
  #unite(a: object, b: object): boolean {
    const left = this.#leaderOf(a);
    const right = this.#leaderOf(b);
    if (left !== right) this.#leaders.set(right, left);
    return left !== right;
  }

  #leaderOf(member: object): object {
    for (let next = this.#leaders.get(member); next; next = this.#leaders.get(member)) {
      const further = this.#leaders.get(next);
      if (further) this.#leaders.set(member, further);
      member = further ?? next;
    }
    return member;
  }
}

/** JSON writes `null` for a number that is not finite, so `null` matches any of them. */
export function sameScalar(a: unknown, b: unknown): boolean {
  if (a === b || Object.is(a, b)) return true;
  const other = a === null ? b : b === null ? a : undefined;
  return typeof other === 'number' && !Number.isFinite(other);
}

/** Functions and symbols count as absent, as in JSON: two runs of one game never make the same closure. */
function saved(value: unknown): unknown {
  return typeof value === 'function' || typeof value === 'symbol' ? undefined : value;
}

function jsonForm(value: unknown): unknown {
  return isContainer(value) && typeof value.toJSON === 'function' ? (value as Pick<Date, 'toJSON'>).toJSON() : value;
}

function isKernelField(name: string): boolean {
  return name === 'kind' || name === 'key' || name === 'priority' || name === 'policy';
}
