import { html, nothing, type TemplateResult } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';

/** How many more items each press shows, so that a list of any length opens at once. */
const PAGE = 200;

/** What has been opened. It goes by name, so that the same part stays open from one job to the next. */
export class Folds {
  readonly #pages = new Map<string, number>();
  /** By path, the fields that were opened or closed by hand. */
  readonly fields = new Map<string, boolean>();

  /** The first few of some distinct items, and a button that opens the rest. */
  list<Item>(name: string, items: readonly Item[], few: number, show: (item: Item) => unknown): TemplateResult {
    const { shown, more } = this.fold(name, items.length, few);
    return html`${repeat(items.slice(0, shown), (item) => item, show)}${more}`;
  }

  /** How many of `total` items to show, and the list item with the button. */
  fold(name: string, total: number, few: number): { shown: number; more: TemplateResult | typeof nothing } {
    if (total <= few + 1) return { shown: total, more: nothing };
    const pages = this.#pages.get(name) ?? 0;
    const shown = Math.min(total, few + pages * PAGE);
    const more = html`<li class="more">
      <button class="link" @click=${() => this.#pages.set(name, shown < total ? pages + 1 : 0)}>
        ${shown < total ? `and ${(total - shown).toLocaleString('en')} more` : 'show fewer'}
      </button>
    </li>`;
    return { shown, more };
  }
}
