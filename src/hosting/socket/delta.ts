/**
 * A text as pieces of an earlier one, its _base_. A delta is a JSON array: a string stands for itself, and a pair
 * `[start, length]` for that part of the base. All counts are of UTF-16 units.
 *
 * The writer follows both texts while they agree. Where they part, it looks for what comes next in the base: first near
 * the same place, since views repeat themselves and the nearest match is mostly the true one, and then everywhere.
 */
import { isCount } from '../../base/guards.js';
import { parseJson } from '../http/response.js';

type Piece = string | [start: number, length: number];

/** The least that is looked for. Anything shorter matches the keys of some other item. */
const NEEDLE = 48;
const NEAR = 400;
/** How far past a difference it looks next, after each miss. The last stride is repeated. */
const STRIDES = [12, 36, 144, 512, 2048, 8192];
const NEAR_TRIES = 4;
/** The budget of work: searches may cover the text this many times, and a short text a little more. */
const MAX_PASSES = 8;
const EXTRA_BUDGET = 32_768;

/** `undefined` if the text has changed too much: less than half of it is found in the base, within the budget. */
export function writeDelta(base: string, text: string): string | undefined {
  const pieces: Piece[] = [];
  let budget = MAX_PASSES * text.length + EXTRA_BUDGET;
  /** How much of the text is in pieces, and how much further on the last match lay in the base. */
  let done = 0;
  let shift = 0;
  let copied = 0;
  for (let at = 0, misses = 0; at + NEEDLE <= text.length && budget > 0;) {
    const reach = misses < NEAR_TRIES ? NEAR : base.length;
    budget -= Math.min(2 * reach, base.length);
    const found = findAround(base, text.slice(at, at + NEEDLE), at + shift, reach);
    if (found === undefined) {
      at += STRIDES[Math.min(misses++, STRIDES.length - 1)]!;
      continue;
    }
    shift = found - at;
    const end = at + commonLength(base, found, text, at);
    while (at > done && text.charCodeAt(at - 1) === base.charCodeAt(at - 1 + shift)) at--;
    if (at > done) pieces.push(text.slice(done, at));
    pieces.push([at + shift, end - at]);
    copied += end - at;
    done = at = end;
    misses = 0;
  }
  if (copied < text.length / 2) return undefined;
  if (done < text.length) pieces.push(text.slice(done));
  return JSON.stringify(pieces);
}

/** `undefined` if it is no delta of that base. Only a checksum can tell that it is the right one. */
export function readDelta(base: string, delta: string): string | undefined {
  const pieces = parseJson(delta);
  if (!Array.isArray(pieces)) return undefined;
  const parts: string[] = [];
  for (const piece of pieces as unknown[]) {
    const [start, length] = Array.isArray(piece) ? (piece as unknown[]) : [];
    if (typeof piece === 'string') parts.push(piece);
    else if (isCount(start) && isCount(length)) parts.push(base.slice(start, start + length));
    else return undefined;
  }
  return parts.join('');
}

/** FNV-1a in 32 bits, taking a UTF-16 unit at a time. */
export function checksum(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** The place of `needle` that is nearest to `place`, if there is one within `reach`. */
function findAround(base: string, needle: string, place: number, reach: number): number | undefined {
  const ahead = base.slice(place, place + reach + NEEDLE).indexOf(needle);
  const from = Math.max(0, place - (ahead === -1 ? reach : ahead));
  const before = base.slice(from, place + NEEDLE - 1);
  // Engines search forwards many times faster than backwards.
  if (before.includes(needle)) return from + before.lastIndexOf(needle);
  return ahead === -1 ? undefined : place + ahead;
}

/** By slices, which the engine compares far faster than a loop could. */
function commonLength(base: string, start: number, text: string, at: number): number {
  const most = Math.min(base.length - start, text.length - at);
  let length = 0;
  for (let step = 4096; step >= 1; step /= 8) {
    while (
      length + step <= most &&
      base.slice(start + length, start + length + step) === text.slice(at + length, at + length + step)
    ) {
      length += step;
    }
  }
  return length;
}
