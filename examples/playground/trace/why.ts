import { html, nothing, type TemplateResult } from 'lit-html';
import type { SettlementTraceEntry } from 'quiesce';
import type { Inspector } from './inspector.js';
import { count, fields, nameOf } from './jobs.js';

/** A longer chain shows its seed and this many of its last links. */
const LAST_LINKS = 8;

/** The selected job's chain of causes. A game can add, in its own words, what each step did. */
export function why(inspector: Inspector | undefined, hint: string, tell?: (step: number) => string): TemplateResult {
  const selected = inspector?.selected?.entry;
  if (!selected)
    return html`<section class="why">
      <h2>Why?</h2>
      <p class="hint">${hint}</p>
    </section>`;

  const { chain } = inspector;
  const skipped = Math.max(0, chain.length - 1 - LAST_LINKS);
  const link = ({ step, job }: SettlementTraceEntry): TemplateResult =>
    html`<li>
      <button @click=${() => inspector.select(step)}><code>${nameOf(job)}</code><small>#${step}</small></button>
      ${tell?.(step) ? html`<p>${tell(step)}</p>` : nothing}
    </li>`;
  return html`<section class="why">
    <h2>Why <code>${nameOf(selected.job)}</code> ran</h2>
    <ol class="chain">
      ${link(chain[0]!)} ${skipped > 0 ? html`<li class="more">${count(skipped, 'more cause')}</li>` : nothing}
      ${chain.slice(1 + skipped).map(link)}
    </ol>
    ${fields(selected.job)}
  </section>`;
}
