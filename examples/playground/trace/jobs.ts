/** Small pieces that show a job. Its text is the user's, and lit-html only ever writes it as text. */
import { html, nothing, type TemplateResult } from 'lit-html';
import type { SettlementJob } from 'quiesce';

const MAX_FIELDS = 12;
const MAX_VALUES = 24;
const MAX_TEXT = 120;

export function nameOf({ kind, key }: SettlementJob): string {
  return shorten(`${kind}:${key}`);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The first few items, and a count of the rest. */
export function firstFew<Item>(items: readonly Item[], limit: number, show: (item: Item) => unknown): unknown[] {
  const rest = items.length - limit;
  return [...items.slice(0, limit).map(show), rest > 0 ? html`<li class="more">and ${rest} more</li>` : nothing];
}

/** Everything in a job but its name. */
export function fields(job: SettlementJob): TemplateResult {
  const entries = Object.entries(job).filter(([name]) => name !== 'kind' && name !== 'key');
  return html`<ul class="fields">
    ${firstFew(entries, MAX_FIELDS, ([name, value]) => html`<li>${shorten(name)} <code>${preview(value)}</code></li>`)}
  </ul>`;
}

/** The budget also bounds the depth, which `JSON.stringify` would otherwise follow until the stack ran out. */
function preview(value: unknown): string {
  let budget = MAX_VALUES;
  return shorten(JSON.stringify(value, (_, inner: unknown) => (budget-- > 0 ? inner : '…')) ?? 'undefined');
}

function shorten(text: string): string {
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}
