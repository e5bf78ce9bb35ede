/**
 * A 64-bit digest of a state: the same for all states with the same canonical JSON. It detects divergence and is no
 * signature. It hashes the value rather than its text, and adds up an object's properties rather than sorting them.
 *
 * Stored replays hold these digests, so any change here is a new replay format.
 */
import { hasOwn } from '../base/json/value.js';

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
export function digestState(state: unknown): string {
  const hash: Hash = { high: 0, low: 0 };
  addValue(hash, state);
  return hex(finishHigh(hash.high, hash.low)) + hex(finishLow(hash.high, hash.low));
}

function addValue(hash: Hash, value: unknown): void {
  if (isInteger(value)) addWords(hash, INTEGER, value);
  else if (typeof value === 'number') addText(hash, NUMBER, String(value));
  else if (typeof value === 'string') addText(hash, STRING, value);
  else if (typeof value === 'boolean') addWords(hash, value ? TRUE : FALSE, 0);
  else if (value === null) addWords(hash, NULL, 0);
  else if (Array.isArray(value)) {
    addWords(hash, ARRAY, value.length);
    addItems(hash, value);
  } else addObject(hash, value as Record<string, unknown>);
}

// The two loops keep the hash in variables and mix integers in place, which halves the time of a digest.
function addItems(hash: Hash, array: readonly unknown[]): void {
  let { high, low } = hash;
  for (let index = 0; index < array.length; index++) {
    const value = array[index];
    if (isInteger(value)) {
      high = mixHigh(mixHigh(high, INTEGER), value);
      low = mixLow(mixLow(low, INTEGER), value);
    } else {
      hash.high = high;
      hash.low = low;
      addValue(hash, value);
      ({ high, low } = hash);
    }
  }
  hash.high = high;
  hash.low = low;
}

function addObject(hash: Hash, object: Record<string, unknown>): void {
  addWords(hash, OBJECT, 0);
  let { high: sumHigh, low: sumLow } = hash;
  const keyHigh = mixHigh(sumHigh, STRING);
  const keyLow = mixLow(sumLow, STRING);
  for (const key in object) {
    if (!hasOwn(object, key)) continue;
    let high = mixHigh(keyHigh, key.length);
    let low = mixLow(keyLow, key.length);
    for (let at = 0; at < key.length; at++) {
      const unit = key.charCodeAt(at);
      high = mixHigh(high, unit);
      low = mixLow(low, unit);
    }
    const value = object[key];
    if (isInteger(value)) {
      high = mixHigh(mixHigh(high, INTEGER), value);
      low = mixLow(mixLow(low, INTEGER), value);
    } else {
      hash.high = high;
      hash.low = low;
      if (typeof value === 'string') addText(hash, STRING, value);
      else addValue(hash, value);
      ({ high, low } = hash);
    }
    sumHigh = (sumHigh + finishHigh(high, low)) | 0;
    sumLow = (sumLow + finishLow(high, low)) | 0;
  }
  hash.high = sumHigh;
  hash.low = sumLow;
}

function addText(hash: Hash, tag: number, text: string): void {
  let high = mixHigh(mixHigh(hash.high, tag), text.length);
  let low = mixLow(mixLow(hash.low, tag), text.length);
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

function isInteger(value: unknown): value is number {
  return typeof value === 'number' && (value | 0) === value;
}

// Without more rounds, two properties that swap small values could keep their sum.
function finishHigh(high: number, low: number): number {
  return mixHigh(mixHigh(mixHigh(mixHigh(high, END), high ^ low), END), 0);
}

function finishLow(high: number, low: number): number {
  return mixLow(mixLow(mixLow(mixLow(low, END), high ^ low), END), 0);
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
