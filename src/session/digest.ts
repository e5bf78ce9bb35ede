/**
 * A 64-bit digest of a state: the same for all states with the same canonical JSON. It detects divergence and is no
 * signature. It hashes the value rather than its text, and adds up an object's properties rather than sorting them.
 *
 * Stored replays hold these digests, so any change here is a new replay format.
 */
import { hasOwn, isContainer, isRecord } from '../base/json/value.js';

/** A top-level field's term in the sum. It depends on nothing else in the state. */
export type FieldDigest = Readonly<Hash>;

interface Hash {
  high: number;
  low: number;
}

const NULL = 1;
const FALSE = 2;
const TRUE = 3;
const INTEGER = 4;
const NUMBER = 5;
const STRING = 6;
const ARRAY = 7;
const OBJECT = 8;
const END = 9;

/** Sixteen hexadecimal digits. `state` is already known to be plain JSON. */
export function digestState(state: unknown, knownDigestOf?: (field: object) => FieldDigest | undefined): string {
  const hash: Hash = { high: 0, low: 0 };
  if (isRecord(state)) addObject(hash, state, knownDigestOf);
  else addValue(hash, state);
  finish(hash);
  return hex(hash.high) + hex(hash.low);
}

export function digestField(key: string, field: unknown): FieldDigest {
  const hash: Hash = { high: 0, low: 0 };
  addWords(hash, OBJECT, 0);
  addField(hash, key, field);
  return hash;
}

function addValue(hash: Hash, value: unknown): void {
  if (typeof value === 'number') {
    if ((value | 0) === value) addWords(hash, INTEGER, value | 0);
    else addText(hash, NUMBER, String(value));
  } else if (typeof value === 'string') addText(hash, STRING, value);
  else if (typeof value === 'boolean') addWords(hash, value ? TRUE : FALSE, 0);
  else if (value === null) addWords(hash, NULL, 0);
  else if (Array.isArray(value)) {
    addWords(hash, ARRAY, value.length);
    for (let index = 0; index < value.length; index++) addValue(hash, value[index]);
  } else addObject(hash, value as Record<string, unknown>);
}

function addObject(
  hash: Hash,
  object: Record<string, unknown>,
  knownDigestOf?: (field: object) => FieldDigest | undefined,
): void {
  addWords(hash, OBJECT, 0);
  const { high: startHigh, low: startLow } = hash;
  let high = startHigh;
  let low = startLow;
  for (const key in object) {
    if (!hasOwn(object, key)) continue;
    const value = object[key];
    hash.high = startHigh;
    hash.low = startLow;
    const term = (knownDigestOf && isContainer(value) && knownDigestOf(value)) || addField(hash, key, value);
    high = (high + term.high) | 0;
    low = (low + term.low) | 0;
  }
  hash.high = high;
  hash.low = low;
}

function addField(hash: Hash, key: string, value: unknown): Hash {
  addText(hash, STRING, key);
  addValue(hash, value);
  finish(hash);
  return hash;
}

function addText(hash: Hash, tag: number, text: string): void {
  addWords(hash, tag, text.length);
  let { high, low } = hash;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    high = mixHigh(high, unit);
    low = mixLow(low, unit);
  }
  hash.high = high;
  hash.low = low;
}

function addWords(hash: Hash, tag: number, word: number): void {
  hash.high = mixHigh(mixHigh(hash.high, tag), word);
  hash.low = mixLow(mixLow(hash.low, tag), word);
}

// Without more rounds, two properties that swap small values could keep their sum.
function finish(hash: Hash): void {
  addWords(hash, END, hash.high ^ hash.low);
  addWords(hash, END, 0);
}

function mixHigh(lane: number, word: number): number {
  const product = Math.imul(lane ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function mixLow(lane: number, word: number): number {
  const product = Math.imul(lane ^ word, 0x85ebca6b);
  return product ^ (product >>> 13);
}

function hex(word: number): string {
  const digit = (shift: number): number => '0123456789abcdef'.charCodeAt((word >>> shift) & 15);
  return String.fromCharCode(digit(28), digit(24), digit(20), digit(16), digit(12), digit(8), digit(4), digit(0));
}
