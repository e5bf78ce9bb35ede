/** All of a job, as a tree. Only the open parts are read, so its size and depth do not matter. */
import { html, nothing, type TemplateResult } from 'lit-html';
import type { SettlementJob } from 'quiesce';
import { redraw } from '../redraw.js';
import type { Folds } from './folds.js';
import { MAX_NAME } from './words.js';

/** A value that is spelled in more letters than this can be opened and closed. */
const MAX_INLINE = 32;
/** It starts open up to this many, which is enough for an ordinary unit. */
const MAX_OPEN = 800;

let copied: { job: SettlementJob; outcome: string } | undefined;

export function fields(job: SettlementJob, folds: Folds): TemplateResult {
  const { kind, key, ...payload } = job;
  return html`<section class="fields">
    <header>
      <h2>Its fields</h2>
      <button class="link" aria-live="polite" @click=${() => copy(job)}>
        ${copied?.job === job ? copied.outcome : 'Copy as JSON'}
      </button>
    </header>
    ${branch(kind.length + key.length < MAX_NAME ? payload : job, folds, [])}
  </section>`;
}

function branch(container: object, folds: Folds, path: string[]): TemplateResult {
  const show = (name: string): TemplateResult =>
    field(name, (container as Record<string, unknown>)[name], folds, [...path, name]);
  return html`<ul>
    ${folds.list(JSON.stringify(path), Object.keys(container), 24, show)}
  </ul>`;
}

function field(name: string, value: unknown, folds: Folds, path: string[]): TemplateResult {
  const text = preview(value);
  if (text.length <= MAX_INLINE) return html`<li><span>${name}</span> <code>${text}</code></li>`;
  const id = JSON.stringify(path);
  const open = folds.fields.get(id) ?? text.length <= MAX_OPEN;
  const whole = (): TemplateResult =>
    typeof value === 'object' ? branch(value!, folds, path) : html`<code>${text}</code>`;
  return html`<li>
    <button class="line" aria-expanded=${open} @click=${() => folds.fields.set(id, !open)}>
      <span>${name}</span> ${open ? nothing : html`<code>${text.slice(0, MAX_NAME)}</code>`}
    </button>
    ${open ? whole() : nothing}
  </li>`;
}

/** The budget also bounds the depth, which `JSON.stringify` would otherwise follow until the stack ran out. */
function preview(value: unknown): string {
  let budget = MAX_OPEN;
  return JSON.stringify(value, (_, inner: unknown) => (budget-- > 0 ? inner : undefined)) ?? 'undefined';
}

async function copy(job: SettlementJob): Promise<void> {
  try {
    await navigator.clipboard.writeText(JSON.stringify(job, null, 2));
    copied = { job, outcome: 'Copied' };
  } catch (error) {
    copied = { job, outcome: `Not copied: ${(error as Error).message}` };
  }
  redraw();
}
