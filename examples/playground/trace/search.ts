/** The search field. It finds jobs whether they ran or not, and goes from match to match. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import { iconButton } from '../icons.js';
import type { Causes, Known } from './causes.js';
import { Matcher } from './matching.js';

export class Search {
  query = '';
  matches = new Set<Known>();
  #index = 0;
  #matcher: Matcher | undefined;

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
        title="By kind, key, payload, #step, or what became of it"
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
    this.query = query;
    this.#index = 0;
    this.matches = new Set();
    if (query.trim() === '') return;
    const matches = (this.#matcher ??= new Matcher(this.causes)).matching(query);
    this.matches = new Set(matches);
    this.select(matches[0]);
  }

  #move(by: 1 | -1): void {
    const { size } = this.matches;
    if (size === 0) return;
    this.#index = (this.#index + by + size) % size;
    this.select([...this.matches][this.#index]);
  }
}
