/** Small pieces that show a job. Its text is the user's, and lit-html only ever writes it as text. */
import { html, nothing, type TemplateResult } from 'lit-html';
import type { Known, Unrun } from './causes.js';
import type { Inspector } from './inspector.js';
import { choose } from './panel.js';
import { nameOf } from './words.js';

/** A line that selects a job. One that did not run has no step to tell it by, so it says where it came from. */
export function jobLine(inspector: Inspector, known: Known, label?: string): TemplateResult {
  return html`<button
    class="line"
    aria-current=${known === inspector.selected}
    @click=${() => choose(inspector, known)}
  >
    <span>
      ${label ?? html`<code>${nameOf(known.job)}</code>`}
      ${known.fate === 'ran' ? nothing : html`<small>${describeUnrun(known)}</small>`}
    </span>
    <small>${known.depth > 0 ? 'nested, ' : ''}${fateOf(known)}</small>
  </button>`;
}

function describeUnrun(unrun: Unrun): string {
  const { wave, original } = unrun;
  const parts = [
    wave !== undefined && `wave ${wave}`,
    originOf(unrun),
    original && `lost to ${original.fate === 'ran' ? `#${original.step}` : 'one that waits'}`,
  ];
  return parts.filter(Boolean).join(', ');
}

function originOf({ fate, cause, parentStep, isSeed }: Unrun): string {
  if (cause) return `from ${nameOf(cause.job)} #${cause.step}`;
  if (parentStep !== undefined) return `from #${parentStep} (not in this file)`;
  return isSeed ? 'from the seeds' : `its cause needs trace: ${fate === 'deferred' ? "'full'" : true}`;
}

/** Its step, or what became of it instead. */
function fateOf(known: Known): string {
  return known.fate === 'ran' ? `#${known.step}` : known.fate;
}

/** A job's name within a sentence, which selects it. */
export function jobLink(inspector: Inspector, known: Known): TemplateResult {
  const name = `${nameOf(known.job)}${known.fate === 'ran' ? ` #${known.step}` : ''}`;
  return html`<button class="link" @click=${() => choose(inspector, known)}><code>${name}</code></button>`;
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
