/**
 * A job is a duplicate while an earlier job holds the claim on its identity and policy.
 *
 * Claims are kept in a hash table of our own, because a `Map` is slow to grow from empty, and slow to hash a key that
 * was built a moment ago. Keys mostly differ at their ends, so the hash reads only that far. Where they do not, `Map`s
 * number the identities instead, which no choice of keys can defeat.
 */
import type { SettlementDuplicate, SettlementPolicy } from './types.js';

type ClaimPolicy = Exclude<SettlementPolicy, 'repeat'>;

export interface Claim {
  readonly kind: string;
  readonly key: string;
  readonly policy: ClaimPolicy;
  /** How many jobs have asked for it since it was last released. The first of them holds it. */
  takers: number;
  /** The step at which a `once` job that holds it started; -1 until then. */
  step: number;
  /** For a full trace: the jobs that were rejected while its holder was waiting. */
  duplicates: SettlementDuplicate[] | undefined;
  hash: number;
  next: Claim | undefined;
}

/** Each identity's number, by kind and then key. */
type Numbers = Map<string, Map<string, number>>;

export interface Claims {
  /** Its length is a power of two. */
  buckets: (Claim | undefined)[];
  /** How many claims are in the buckets, held or not. */
  size: number;
  released: number;
  numbers: Numbers | undefined;
}

const FIRST_SIZE = 16;

export function noClaims(): Claims {
  return { buckets: new Array<undefined>(FIRST_SIZE), size: 0, released: 0, numbers: undefined };
}

/** The claim on this identity. The caller holds it if it is the only taker. */
export function take(claims: Claims, kind: string, key: string, policy: ClaimPolicy): Claim {
  const { buckets } = claims;
  const hash = hashOf(claims, kind, key);
  const bucket = hash & (buckets.length - 1);
  const first = buckets[bucket];
  let passed = 0;
  for (let claim = first; claim !== undefined; claim = claim.next, passed++) {
    // `Object.is` knows a string to equal itself without making a call.
    if (claim.hash !== hash || !Object.is(claim.key, key) || claim.kind !== kind || claim.policy !== policy) continue;
    if (claim.takers++ === 0) {
      claim.duplicates = undefined;
      claims.released--;
    }
    return claim;
  }
  const claim = (buckets[bucket] = {
    kind,
    key,
    policy,
    takers: 1,
    step: -1,
    duplicates: undefined,
    hash,
    next: first,
  });
  // So many in one bucket are no accident.
  const crowded = passed >= 12;
  if (++claims.size > buckets.length || crowded) rebuild(claims, crowded);
  return claim;
}

export function release(claims: Claims, claim: Claim): void {
  claim.takers = 0;
  claims.released++;
}

function hashOf(claims: Claims, kind: string, key: string): number {
  if (claims.numbers !== undefined) return numberOf(claims.numbers, kind, key, claims.size);
  const { length } = key;
  // One code unit is enough to tell most of a few keys apart, and few is the usual case.
  const reach = claims.buckets.length === FIRST_SIZE ? 1 : 6;
  let hash = (kind.length << 8) + length;
  for (let index = length > reach ? length - reach : 0; index < length; index++) {
    hash = ((hash << 5) - hash + key.charCodeAt(index)) | 0;
  }
  // The multiplication mixes upward, so the low bits are dropped.
  return Math.imul(hash, 0x9e3779b1) >>> 8;
}

/** A new identity gets the next number, and so a bucket to itself. */
function numberOf(numbers: Numbers, kind: string, key: string, next: number): number {
  let byKey = numbers.get(kind);
  if (byKey === undefined) numbers.set(kind, (byKey = new Map<string, number>()));
  const known = byKey.get(key);
  if (known === undefined) byKey.set(key, next);
  return known ?? next;
}

/** Makes room, and forgets the released claims, so that memory follows the held ones. */
function rebuild(claims: Claims, crowded: boolean): void {
  const { buckets: old, size, released } = claims;
  // A small table grows even if few claims are held, since a board's cells are claimed again and again.
  const grow = old.length < 4096 || 2 * (size - released) > old.length;
  const buckets = new Array<Claim | undefined>(grow ? 4 * old.length : old.length);
  const wasFirst = old.length === FIRST_SIZE;
  const renumber = (crowded && !wasFirst) || (claims.numbers !== undefined && released > 0);
  if (renumber) claims.numbers = new Map();
  claims.buckets = buckets;
  claims.size = claims.released = 0;
  for (let index = 0; index < old.length; index++) {
    for (let claim = old[index], next; claim !== undefined; claim = next) {
      next = claim.next;
      if (claim.takers === 0) continue;
      if (renumber || wasFirst) claim.hash = hashOf(claims, claim.kind, claim.key);
      const bucket = claim.hash & (buckets.length - 1);
      claim.next = buckets[bucket];
      buckets[bucket] = claim;
      claims.size++;
    }
  }
}
