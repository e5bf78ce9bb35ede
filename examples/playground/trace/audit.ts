/** What the audit found, and what it could not look for. */
import { html, nothing, type TemplateResult } from 'lit-html';
import type { Known } from './causes.js';
import type { Finding } from './findings.js';
import type { Inspector } from './inspector.js';
import { jobLine } from './jobs.js';
import { choose } from './panel.js';
import { count } from './words.js';

const NEEDS_FULL_TRACE = html`<p class="hint">
  Finding a lost duplicate needs a full trace, and this may not be one. Record with <code>trace: 'full'</code>.
</p>`;

/** While a job is selected the list is put away, so that nobody takes another job's finding for its own. */
export function auditNote(inspector: Inspector): TemplateResult {
  const { findings, report, selected } = inspector;
  const { length } = findings.all;
  const showAll = html`<button class="link" @click=${() => inspector.select(undefined)}>Show the whole audit</button>`;
  const clean = html`<p class="hint">No tie, lost duplicate or mixed policy shows in this file.</p>`;
  return html`<section class="audit">
    <h2>Audit of the turn: ${length > 0 ? count(length, 'finding') : 'no findings'}</h2>
    ${length === 0 ? clean : selected ? showAll : findingList(inspector, findings.all)}
    ${report.mayLackDuplicates ? NEEDS_FULL_TRACE : nothing}
  </section>`;
}

export function findingList(inspector: Inspector, findings: readonly Finding[]): TemplateResult | typeof nothing {
  if (findings.length === 0) return nothing;
  const { folds, selected } = inspector;
  const jobButton = (known: Known): TemplateResult =>
    known.fate === 'ran'
      ? html`<li><button @click=${() => choose(inspector, known)}>#${known.step}</button></li>`
      : html`<li class="unrun">${jobLine(inspector, known)}</li>`;
  const finding = ({ code, message, jobs }: Finding): TemplateResult =>
    html`<li>
      <code>${code}</code>
      <p>${message}</p>
      <ul class="steps">
        ${folds.list(
          message,
          jobs.filter((known) => known !== selected),
          6,
          jobButton,
        )}
      </ul>
    </li>`;
  return html`<ul class="findings">
    ${folds.list('findings', findings, 12, finding)}
  </ul>`;
}
