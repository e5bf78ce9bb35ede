/** Small pieces that show a job. Its text is the user's, and lit-html only ever writes it as text. */
import { html, type TemplateResult } from 'lit-html';
import type { Known } from './causes.js';
import type { Inspector } from './inspector.js';
import { nameOf } from './words.js';

/** A line that selects a job, with its step, or with what became of it instead. */
export function jobLine(inspector: Inspector, known: Known, label?: string): TemplateResult {
  return html`<button class="line" aria-current=${known === inspector.selected} @click=${() => inspector.select(known)}>
    ${label ?? html`<code>${nameOf(known.job)}</code>`}
    <small>${known.fate === 'ran' ? `#${known.step}` : known.fate}</small>
  </button>`;
}

/** A job's name within a sentence, which selects it. */
export function jobLink(inspector: Inspector, known: Known): TemplateResult {
  return html`<button class="link" @click=${() => inspector.select(known)}><code>${nameOf(known.job)}</code></button>`;
}

/** A titled list of jobs, or nothing if there are none. */
export function jobList(inspector: Inspector, name: string, title: string, jobs: readonly Known[]): unknown {
  if (jobs.length === 0) return undefined;
  return html`<section class=${name}>
    <h2>${title}</h2>
    <ul>
      ${inspector.folds.list(name, jobs, 6, (known) => html`<li>${jobLine(inspector, known)}</li>`)}
    </ul>
  </section>`;
}
