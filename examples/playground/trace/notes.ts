/** What a report holds besides its trace. */
import { html, nothing, type TemplateResult } from 'lit-html';
import type { TraceFinding } from 'quiesce';
import type { Inspector } from './inspector.js';
import { count, firstFew, nameOf } from './jobs.js';

const MAX_LISTED = 12;

export function limitNote({ report: { limit, trace } }: Inspector, outcome = ''): TemplateResult | typeof nothing {
  if (!limit) return nothing;
  const { cycle, nextJob } = limit;
  const loop = firstFew(cycle, MAX_LISTED, (job) => html`<li><code>${nameOf(job)}</code></li>`);
  return html`<section class="alarm" role="alert">
    <h2>This turn never settled</h2>
    <p>
      It hit its limit of ${count(trace.length, 'step')} with <code>${nameOf(nextJob)}</code> still to run. ${outcome}
    </p>
    ${
      cycle.length > 0
        ? html`<p>This may be a loop:</p>
            <ol class="cycle">
              ${loop}
              <li class="more">and round again</li>
            </ol>`
        : html`<p>No loop was found among that job's causes, so the limit may be too low.</p>`
    }
  </section>`;
}

export function deferredNote({ report: { deferred } }: Inspector): TemplateResult | typeof nothing {
  if (deferred.length === 0) return nothing;
  return html`<section class="deferred">
    <h2>Deferred to a later turn</h2>
    <ul>
      ${firstFew(deferred, MAX_LISTED, (job) => html`<li><code>${nameOf(job)}</code></li>`)}
    </ul>
  </section>`;
}

export function auditNote(inspector: Inspector): TemplateResult {
  const { findings } = inspector;
  const stepButton = (step: number): TemplateResult =>
    html`<li><button @click=${() => inspector.select(step)}>#${step}</button></li>`;
  const finding = ({ code, message, steps }: TraceFinding): TemplateResult =>
    html`<li>
      <code>${code}</code>
      <p>${message}</p>
      <ul class="steps">
        ${firstFew(steps, 6, stepButton)}
      </ul>
    </li>`;
  return html`<section class="audit">
    <h2>Audit: ${findings.length > 0 ? count(findings.length, 'finding') : 'no findings'}</h2>
    ${
      findings.length > 0
        ? html`<ul>
            ${firstFew(findings, MAX_LISTED, finding)}
          </ul>`
        : html`<p class="hint">No order was left to chance, and no job ran under two policies.</p>`
    }
  </section>`;
}
