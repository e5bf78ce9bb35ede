/**
 * Compares jobs: by the kernel's four fields, and by payload, which is all the rest. Payloads are compared by value,
 * key order aside, and a value equals what JSON makes of it, so a trace equals its saved copy.
 */
import type { Path } from '../../base/describe.js';
import { isContainer } from '../../base/json/value.js';
import type { SettlementJob } from '../../settlement/types.js';

/** Whether two jobs tie on everything that orders a wave. */
export function sameRank(a: SettlementJob, b: SettlementJob): boolean {
  return a.key === b.key && a.kind === b.kind && samePriority(a, b);
}

// Defaults and not `??`: a priority of null was infinite before it went through JSON.
export function samePriority({ priority: a = 0 }: SettlementJob, { priority: b = 0 }: SettlementJob): boolean {
  return sameScalar(a, b);
}

export function policyOf(job: SettlementJob): NonNullable<SettlementJob['policy']> {
  return job.policy ?? 'repeat';
}

type Fields = Record<string, unknown>;

/** Where a value lies: its name, in a holder that has a place of its own unless it is the job. */
interface Place {
  name: string | number;
  holder: Place | undefined;
}

/** Two objects that are still to be opened. */
interface Pair extends Place {
  left: object;
  right: object;
}

/** Compares the payloads of many pairs of jobs. What they share, such as a cyclic world, is walked only once. */
export class PayloadComparer {
  readonly #waiting: Pair[] = [];
  /** Union-find over the objects taken to be equal: each leads towards the one that stands for its group. */
  readonly #leaders = new Map<object, object>();

  /** The path of the first field that differs, shallower fields first, or `undefined` if the payloads are equal. */
  difference(a: SettlementJob, b: SettlementJob): Path | undefined {
    const waiting = this.#waiting;
    let place = a === b ? undefined : this.#inFields(a, b, undefined);
    for (let index = 0; place === undefined && index < waiting.length; index++) {
      const pair = waiting[index]!;
      // United before `toJSON` is asked, since each call makes a new object and a cycle would never close.
      if (this.#unite(pair.left, pair.right)) place = this.#inContents(jsonForm(pair.left), jsonForm(pair.right), pair);
    }
    if (waiting.length > 0) waiting.length = 0;
    if (place === undefined) return undefined;
    // Pairs are united before they are opened, so a difference voids them.
    this.#leaders.clear();
    const path = [];
    for (; place !== undefined; place = place.holder) path.push(place.name);
    return path.reverse();
  }

  #inContents(a: unknown, b: unknown, place: Place): Place | undefined {
    if (!isContainer(a) || !isContainer(b)) return sameScalar(a, b) ? undefined : place;
    if (Array.isArray(a) || Array.isArray(b)) {
      return Array.isArray(a) && Array.isArray(b) ? this.#inItems(a, b, place) : place;
    }
    if ((a instanceof Map && b instanceof Map) || (a instanceof Set && b instanceof Set)) {
      return this.#inItems([...a], [...b], place);
    }
    return this.#inFields(a, b, place);
  }

  #inItems(a: readonly unknown[], b: readonly unknown[], holder: Place): Place | undefined {
    if (a.length !== b.length) return { name: 'length', holder };
    for (let name = 0; name < a.length; name++) {
      if (!this.#maybeSame(saved(a[name]) ?? null, saved(b[name]) ?? null, name, holder)) return { name, holder };
    }
    return undefined;
  }

  #inFields(a: object, b: object, holder: Place | undefined): Place | undefined {
    for (const name of Object.keys(a)) {
      if (!isPayload(name, holder)) continue;
      const other = Object.hasOwn(b, name) ? (b as Fields)[name] : undefined;
      if (!this.#maybeSame(saved((a as Fields)[name]), saved(other), name, holder)) return { name, holder };
    }
    for (const name of Object.keys(b)) {
      const isExtra = isPayload(name, holder) && !Object.hasOwn(a, name);
      if (isExtra && saved((b as Fields)[name]) !== undefined) return { name, holder };
    }
    return undefined;
  }

  /** False if the two differ on their face. Two objects are left waiting. */
  #maybeSame(left: unknown, right: unknown, name: Place['name'], holder: Place | undefined): boolean {
    if (!isContainer(left) || !isContainer(right)) return sameScalar(jsonForm(left), jsonForm(right));
    if (left !== right) this.#waiting.push({ name, holder, left, right });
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
function sameScalar(a: unknown, b: unknown): boolean {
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

function isPayload(name: string, holder: Place | undefined): boolean {
  return holder !== undefined || (name !== 'kind' && name !== 'key' && name !== 'priority' && name !== 'policy');
}
