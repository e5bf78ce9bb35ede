/** Which jobs fit a query. Each of its words must fit, and the jobs that they fit best come first. */
import type { SettlementJob } from 'quiesce';
import type { Causes, Known } from './causes.js';

/** How well a word fits a job; lower is better. */
const FIT = { nameAndCase: -1, name: 0, value: 1, stepOrFate: 2, part: 3, none: Infinity };

/** A longer path keeps only its end, or a very deep payload would take the square of its size. */
const MAX_PATH = 200;

export class Matcher {
  readonly #texts: [Known, string][];

  constructor({ ran, unrun }: Causes) {
    this.#texts = [...ran, ...unrun].map((known) => [known, textOf(known.job)]);
  }

  matching(query: string): Known[] {
    const wanted = plain(query).trim();
    const words = spreadLists(wanted).split(/\s+/);
    const matches: { known: Known; fit: number }[] = [];
    for (const [known, text] of this.#texts) {
      const isNamed = text.startsWith(`.${wanted}\n`) || text.includes(`\n.key:${wanted}\n`);
      const fit = isNamed
        ? fitOfName(query.trim(), known.job)
        : words.reduce((sum, word) => sum + fitOf(word, known, text), 0);
      if (fit < FIT.none) matches.push({ known, fit });
    }
    return matches.sort((a, b) => a.fit - b.fit).map(({ known }) => known);
  }
}

/** `tags:[big, fire]` asks for `tags:big tags:fire`, and `crew:[id:ann]` for `crew.id:ann`. */
function spreadLists(query: string): string {
  const ask = (name: string, item: string): string => `${name}${item.includes(':') ? '.' : ':'}${item.trim()}`;
  return query.replace(/(?<!\S)(\S+?):\[([^\]]*)\]?/g, (_, name: string, items: string) =>
    items
      .split(',')
      .map((item) => ask(name, item))
      .join(' '),
  );
}

function fitOfName(name: string, { kind, key }: SettlementJob): number {
  return name === key || name === `${kind}:${key}` ? FIT.nameAndCase : FIT.name;
}

function fitOf(word: string, known: Known, text: string): number {
  if (text.includes(`${word.includes(':') ? '.' : ':'}${word}\n`)) return FIT.value;
  const labels = known.fate === 'ran' ? [`${known.step}`, `#${known.step}`] : known.fate.split(' ');
  if (labels.includes(word)) return FIT.stepOrFate;
  return text.includes(word) ? FIT.part : FIT.none;
}

/**
 * A line for the name and for each field: `.hit:orc`, `.unit.hp:3`. The items of a list go by the list's name.
 * It keeps a queue, because a payload may be deeper than the stack.
 */
function textOf(job: SettlementJob): string {
  let text = `.${job.kind}:${job.key}\n`;
  const containers: [object, string][] = [[job, '']];
  for (const [container, parent] of containers) {
    for (const [name, value] of Object.entries(container) as [string, unknown][]) {
      const path = Array.isArray(container) ? parent : `${parent}.${name}`.slice(-MAX_PATH);
      text += `${path}:`;
      if (typeof value === 'object' && value !== null) containers.push([value, path]);
      else text += String(value);
      text += '\n';
    }
  }
  return plain(text);
}

/** So that `hp:3`, `HP: 3` and `{"hp": 3}` find the same, as do the full-width letters of a Japanese keyboard. */
function plain(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/["{}]|(?<=:) /g, '');
}
