/**
 * A job is a duplicate while an earlier job holds the lock on its identity and policy.
 *
 * Locks are kept in a hash table of our own, because a `Map` is slow to grow from empty, and slow to hash a key that
 * was built a moment ago. Keys mostly differ at their ends, so the hash reads only that far. Where they do not, `Map`s
 * number the identities instead, which no choice of keys can defeat.
 */
import type { SettlementDuplicate, SettlementPolicy } from './types.js';

type LockPolicy = Exclude<SettlementPolicy, 'repeat'>;

/** In place of the step at which the holder started. From `Waiting` up, the lock is held. */
export const enum Holder {
  /** Not yet taken, and so not to be forgotten. */
  None = -3,
  /** A `coalesce` job lets go as it starts. */
  Gone = -2,
  Waiting = -1,
}

export interface Lock {
  readonly kind: string;
  readonly key: string;
  readonly policy: LockPolicy;
  /** The step at which a `once` job that holds it started, or a `Holder`. */
  step: number;
  /** For a full trace: the jobs that were rejected while its holder was waiting. */
  duplicates: SettlementDuplicate[] | undefined;
  hash: number;
  next: Lock | undefined;
}

/** Each identity's number, by kind and then key. */
type Numbers = Map<string, Map<string, number>>;

export interface Locks {
  /** Its length is a power of two. */
  buckets: (Lock | undefined)[];
  /** How many locks are in the buckets, held or not. */
  size: number;
  numbers: Numbers | undefined;
}

const FIRST_SIZE = 16;

export function noLocks(): Locks {
  return { buckets: new Array<undefined>(FIRST_SIZE), size: 0, numbers: undefined };
}

/** The lock on this identity. It is for the caller to take, if nobody holds it. */
export function lockOf(locks: Locks, kind: string, key: string, policy: LockPolicy): Lock {
  const { buckets } = locks;
  const hash = hashOf(locks, kind, key);
  const bucket = hash & (buckets.length - 1);
  const first = buckets[bucket];
  let passed = 0;
  for (let lock = first; lock !== undefined; lock = lock.next, passed++) {
    // `Object.is` knows a string to equal itself without making a call.
    if (lock.hash !== hash || !Object.is(lock.key, key) || lock.kind !== kind || lock.policy !== policy) continue;
    if (lock.step === Holder.Gone) lock.duplicates = undefined;
    return lock;
  }
  const lock = (buckets[bucket] = {
    kind,
    key,
    policy,
    step: Holder.None,
    duplicates: undefined,
    hash,
    next: first,
  });
  // So many in one bucket are no accident.
  const crowded = passed >= 12;
  if (++locks.size > buckets.length || crowded) rebuild(locks, crowded);
  return lock;
}

/** All but the released ones, in no useful order. */
export function listLocks(buckets: Locks['buckets']): Lock[] {
  const list: Lock[] = [];
  for (let index = 0; index < buckets.length; index++) {
    for (let lock = buckets[index]; lock !== undefined; lock = lock.next) {
      if (lock.step !== Holder.Gone) list.push(lock);
    }
  }
  return list;
}

function hashOf(locks: Locks, kind: string, key: string): number {
  if (locks.numbers !== undefined) return numberOf(locks.numbers, kind, key, locks.size);
  const { length } = key;
  // One code unit is enough to tell most of a few keys apart, and few is the usual case.
  const reach = locks.buckets.length === FIRST_SIZE ? 1 : 6;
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

/** Makes room, and forgets the released locks, so that memory follows the held ones. */
function rebuild(locks: Locks, crowded: boolean): void {
  const { length } = locks.buckets;
  const kept = listLocks(locks.buckets);
  // A small table grows even if few locks are held, since a board's cells are locked again and again.
  const grow = length < 4096 || 2 * kept.length > length;
  const buckets = (locks.buckets = new Array<Lock | undefined>(grow ? 4 * length : length));
  const wasFirst = length === FIRST_SIZE;
  const renumber = (crowded && !wasFirst) || (locks.numbers !== undefined && kept.length < locks.size);
  if (renumber) locks.numbers = new Map();
  for (locks.size = 0; locks.size < kept.length; locks.size++) {
    const lock = kept[locks.size]!;
    if (renumber || wasFirst) lock.hash = hashOf(locks, lock.kind, lock.key);
    const bucket = lock.hash & (buckets.length - 1);
    lock.next = buckets[bucket];
    buckets[bucket] = lock;
  }
}
