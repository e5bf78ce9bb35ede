/** What the boxes of the graph say. They are as wide as the trace's names need, up to a limit. */
import type { SettlementJob } from 'quiesce';
import type { Causes } from './causes.js';

/** Distinct hues for kinds of job. Amber and red are left for causes and loops. */
const HUES = [250, 160, 310, 205, 125, 345, 280, 185];

/** In pixels. A box's text is monospaced, so that its width is known without drawing it. */
const LETTER = 7.3;
const PADDING = 22;
const WIDTH = { least: 104, most: 240 };
export const GAP = 34;
/** A nested job is indented, down to this depth. A deeper one has its depth written beside it. */
export const MAX_INDENTS = 5;
export const INDENT = 14;
/** Firefox ignores a width of more than 17.8 million pixels. */
const MAX_SHEET = 17_500_000;

const WORD = /(?:\p{Lu}?\p{Ll}{1,10}|\d{1,10}|.\p{M}*)[\s_:/.,-]?/gsu;
/** Symbols and East Asian scripts take the room of two letters. So do emoji, whose `length` is already 2. */
const WIDE = /[\u2190-\ud7ff\ue000-\uffff]/g;

export class Captions {
  /** Of a column. Every box reaches its right edge. */
  readonly width: number;
  readonly #hues = new Map<string, number>();
  readonly #kinds: (text: string) => string;
  readonly #keys: (text: string) => string;

  constructor({ ran, columns, depth }: Causes) {
    // A kind shares its line with the number of the step.
    const stepLetters = ` #${ran.at(-1)?.step}`.length;
    const keys = new Set<string>();
    let longest = 0;
    for (const { job } of ran) {
      if (!this.#hues.has(job.kind)) this.#hues.set(job.kind, HUES[this.#hues.size % HUES.length]!);
      keys.add(job.key);
      longest = Math.max(longest, lettersIn(job.kind) + stepLetters, lettersIn(job.key));
    }
    const wanted = Math.max(WIDTH.least, Math.ceil(longest * LETTER) + PADDING);
    const indent = indentOf(depth);
    this.width = Math.min(indent + Math.min(wanted, WIDTH.most), Math.floor(MAX_SHEET / columns.length) - GAP);
    const room = Math.floor((this.width - indent - PADDING) / LETTER);
    this.#kinds = shortener(this.#hues.keys(), room - stepLetters);
    this.#keys = shortener(keys, room);
  }

  of({ kind, key }: SettlementJob): { kind: string; key: string; hue: number } {
    return { kind: this.#kinds(kind), key: this.#keys(key), hue: this.#hues.get(kind)! };
  }
}

export function indentOf(depth: number): number {
  return Math.min(depth, MAX_INDENTS) * INDENT;
}

function lettersIn(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

/** Fits any of these texts in `room` letters. Its rarest words are kept, since they tell it from the others. */
function shortener(texts: Iterable<string>, room: number): (text: string) => string {
  const uses = new Map<string, number>();
  for (const text of texts) {
    if (lettersIn(text) > room) for (const word of text.match(WORD)!) uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  return (text) => {
    if (lettersIn(text) <= room) return text;
    const words = text.match(WORD)!;
    const rarest = [...words.keys()].sort((a, b) => uses.get(words[a]!)! - uses.get(words[b]!)!);
    const spell = (kept: number[]): string =>
      kept.map((at, index) => (at - 1 === (kept[index - 1] ?? -1) ? '' : '…') + words[at]).join('') +
      (kept.at(-1) === words.length - 1 ? '' : '…');
    let kept = rarest.slice(0, 1);
    for (const at of rarest.slice(1, room)) {
      const more = [...kept, at].sort((a, b) => a - b);
      if (lettersIn(spell(more)) <= room) kept = more;
    }
    return spell(kept);
  };
}
