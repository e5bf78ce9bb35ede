/**
 * A 64-bit hash by which searches tell JSON values apart. Properties that are `undefined` do not count.
 *
 * It is never stored, so it may do what the digest's fixed format cannot: hash each text apart from its place, and so
 * remember it. The values of one search have mostly the same keys and names, in the same order.
 */
import { describeValue } from '../../base/describe.js';
import { isPlain } from '../../base/json/value.js';

/** A power of two. */
const TEXTS_REMEMBERED = 4096;

export class Fingerprint {
  /** The two halves of the last value's hash. A 32-bit integer stands for itself in both. */
  high = 0;
  low = 0;
  /** By place in the walk: the text that was last there, and its two halves. */
  private readonly texts: string[] = [];
  private readonly halves: number[] = [];
  private place = 0;

  /** The order of keys must count wherever states are told apart, since rules may read it. */
  constructor(private readonly keyOrder: 'counts' | 'is ignored') {}

  /** Throws on what it could not tell apart, such as a `Set`. */
  take(value: unknown): void {
    this.place = 0;
    this.readValue(value);
  }

  /** Takes a value, and returns as much of `high` as an engine keeps in a map without boxing it. */
  slotOf(value: unknown): number {
    this.take(value);
    return this.high & 0x3fffffff;
  }

  private readValue(value: unknown): void {
    if (typeof value === 'number' && (value | 0) === value) this.high = this.low = value | 0;
    else if (typeof value === 'string') this.readText(value);
    else if (typeof value !== 'object' || value === null) this.readRareScalar(value);
    else if (Array.isArray(value)) this.readArray(value);
    else this.readObject(value as Record<string, unknown>);
  }

  private readRareScalar(value: unknown): void {
    if (value === null || typeof value === 'boolean') {
      this.high = value === null ? 0x1b873593 : value ? 0x2c1b3c6d : 0x297a2d39;
      this.low = ~this.high;
    } else if (Number.isFinite(value)) {
      this.readText(`${value as number}`);
      this.low = ~this.low;
    } else throw notJson(value);
  }

  private readArray(array: readonly unknown[]): void {
    let high = 0x3c6ef372;
    let low = 0x1f83d9ab;
    for (let index = 0; index < array.length; index++) {
      const item = array[index];
      if (typeof item === 'number' && (item | 0) === item) {
        high = stirHigh(high, item);
        low = stirLow(low, item);
      } else {
        this.readValue(item);
        high = stirHigh(high, this.high);
        low = stirLow(low, this.low);
      }
    }
    this.high = stirHigh(high, array.length);
    this.low = stirLow(low, array.length);
  }

  /** Where order is ignored, properties are added up. With one round each, two that swap small values could keep their sum. */
  private readObject(object: Record<string, unknown>): void {
    let high = 0;
    let low = 0;
    const keepsOrder = this.keyOrder === 'counts';
    for (const key in object) {
      const value = object[key];
      if (value === undefined) continue;
      this.readText(key);
      const { high: keyHigh, low: keyLow } = this;
      this.readValue(value);
      if (keepsOrder) {
        high = stirHigh(stirHigh(high, keyHigh), this.high);
        low = stirLow(stirLow(low, keyLow), this.low);
        continue;
      }
      high = (high + stirLow(stirHigh(keyHigh, this.high), keyLow)) | 0;
      low = (low + stirHigh(stirLow(keyLow, this.low), keyHigh)) | 0;
    }
    // A Set, a Map, a Date and a promise all show no properties.
    if (high === 0 && !isPlain(object)) throw notJson(object);
    this.high = high ^ 0x510e527f;
    this.low = low ^ 0x5be0cd19;
  }

  private readText(text: string): void {
    const place = this.place++ & (TEXTS_REMEMBERED - 1);
    if (place === this.texts.length || this.texts[place] !== text) this.learn(text, place);
    this.high = this.halves[2 * place]!;
    this.low = this.halves[2 * place + 1]!;
  }

  private learn(text: string, place: number): void {
    let high = 0x6a09e667;
    let low = 0x243f6a88;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      high = stirHigh(high, unit);
      low = stirLow(low, unit);
    }
    this.texts[place] = text;
    this.halves[2 * place] = stirHigh(high, text.length);
    this.halves[2 * place + 1] = stirLow(low, text.length);
  }
}

/** A text that differs for states that rules could tell apart. For comparisons that are made seldom. */
export function signatureOf(state: unknown): string {
  const fingerprint = new Fingerprint('counts');
  fingerprint.take(state);
  return `${fingerprint.high} ${fingerprint.low}`;
}

// The shifts differ, so that no change to the next word can undo a change to this one in both halves.
function stirHigh(half: number, word: number): number {
  const product = Math.imul(half ^ word, 0x7feb352d);
  return product ^ (product >>> 16);
}

function stirLow(half: number, word: number): number {
  const product = Math.imul(half ^ word, 0x846ca68b);
  return product ^ (product >>> 14);
}

function notJson(value: unknown): TypeError {
  return new TypeError(`${describeValue(value)} is not plain JSON`);
}
