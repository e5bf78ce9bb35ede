/** Finds jobs, whether they ran or not, by any words of their names and payloads, or by step. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import type { SettlementJob } from 'quiesce';
import { iconButton } from '../icons.js';
import type { Causes, Known } from './causes.js';

export class Search {
  query = '';
  matches = new Set<Known>();
  #index = 0;
  #texts: Map<Known, string> | undefined;

  constructor(
    private readonly causes: Causes,
    private readonly select: (found: Known | undefined) => void,
  ) {}

  get foundNothing(): boolean {
    return this.query.trim() !== '' && this.matches.size === 0;
  }

  view(): TemplateResult {
    const { size } = this.matches;
    const tally = `${(this.#index + 1).toLocaleString('en')} of ${size.toLocaleString('en')}`;
    return html`<div class="search" role="search">
      <input
        type="search"
        aria-label="Find a job"
        placeholder="Find a job"
        title="By kind, key, payload or #step"
        autocapitalize="off"
        spellcheck="false"
        .value=${live(this.query)}
        @input=${({ target }: { target: HTMLInputElement }) => this.#find(target.value)}
        @keydown=${({ key, shiftKey }: KeyboardEvent) => key === 'Enter' && this.#move(shiftKey ? -1 : 1)}
      />
      <output>${size > 0 ? tally : this.foundNothing ? 'none' : ''}</output>
      ${
        size > 0
          ? [
              iconButton('Previous match', 'up', () => this.#move(-1)),
              iconButton('Next match', 'down', () => this.#move(1)),
            ]
          : nothing
      }
    </div>`;
  }

  #find(query: string): void {
    const wanted = plain(query).trim();
    const matches = wanted === '' ? [] : this.#matching(wanted);
    const isExact = ({ job: { kind, key } }: Known): boolean =>
      [key, `${kind}:${key}`, `${kind} ${key}`].some((name) => plain(name) === wanted);
    this.query = query;
    this.matches = new Set(matches);
    this.#index = /^\d+$/.test(wanted) ? 0 : Math.max(0, matches.findIndex(isExact));
    if (wanted !== '') this.select(matches[this.#index]);
  }

  /** `#12` is that step alone, and `12` is that step and then any job with 12 in it. */
  #matching(wanted: string): Known[] {
    const { ran, unrun, byStep } = this.causes;
    const step = /^#?\d+$/.test(wanted) ? byStep.get(Number(wanted.replace('#', ''))) : undefined;
    if (step && wanted.startsWith('#')) return [step];
    const words = wanted.split(/\s+/);
    const matches: Known[] = step ? [step] : [];
    this.#texts ??= new Map([...ran, ...unrun].map((known) => [known, textOf(known.job)]));
    for (const [known, text] of this.#texts) {
      if (known !== step && words.every((word) => text.includes(word))) matches.push(known);
    }
    return matches;
  }

  #move(by: 1 | -1): void {
    const { size } = this.matches;
    if (size === 0) return;
    this.#index = (this.#index + by + size) % size;
    this.select([...this.matches][this.#index]);
  }
}

/** `kind:key`, then each `field:value` at any depth. It keeps a list, because a payload may be deeper than the stack. */
function textOf({ kind, key, ...payload }: SettlementJob): string {
  let text = `${kind}:${key}`;
  const containers: object[] = [payload];
  for (const container of containers) {
    for (const [name, value] of Object.entries(container) as [string, unknown][]) {
      text += Array.isArray(container) ? ' ' : ` ${name}:`;
      if (typeof value === 'object' && value !== null) containers.push(value);
      else text += String(value);
    }
  }
  return plain(text);
}

/** So that `hp:3`, `HP: 3` and `"hp": 3` find the same. */
function plain(text: string): string {
  return text.toLowerCase().replace(/"|(?<=:) /g, '');
}
