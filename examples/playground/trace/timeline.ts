import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import { iconButton } from '../icons.js';
import { graph } from './graph.js';
import type { Inspector } from './inspector.js';
import { count } from './words.js';

/** The graph scrolls over one element, and browsers stop sizing those a little past this many waves. */
const MAX_DRAWN = 100_000;

/** The graph, with the controls that search it and step through it, and its legend. */
export function timeline(title: string, inspector: Inspector): TemplateResult {
  const { ran, columns } = inspector.causes;
  const { steps } = inspector.report;
  const isUntraced = ran.length === 0 && steps > 0;
  const size = isUntraced ? count(steps, 'step') : `${count(ran.length, 'step')} in ${count(columns.length, 'wave')}`;
  const blank =
    (isUntraced && 'No trace was kept. Run without "trace: false" to see the jobs.') ||
    (ran.length === 0 && 'No job ran.') ||
    (ran.length > MAX_DRAWN && `The graph draws up to ${count(MAX_DRAWN, 'step')}. Find a job to see its causes.`);
  return html`<section class="timeline card">
    <header>
      <h2>${title} <small>${size}</small></h2>
      ${inspector.search.view()} ${stepper(inspector)}
    </header>
    ${blank ? html`<p class="blank">${blank}</p>` : graph(inspector)} ${legend(inspector)}
  </section>`;
}

function stepper(inspector: Inspector): TemplateResult {
  const { cursor, causes } = inspector;
  const end = causes.ran.length + 1;
  const now = cursor === undefined ? 'end' : cursor === 0 ? 'start' : `after #${causes.ran[cursor - 1]!.step}`;
  return html`<div class="stepper">
    ${iconButton('To the start', 'first', () => inspector.seek(0))}
    ${iconButton('Previous job', 'back', () => inspector.back())}
    ${iconButton('Next job', 'forward', () => inspector.forward())}
    ${iconButton('To the end', 'last', () => inspector.seek(end))}
    <input
      type="range"
      aria-label="Moment in the turn"
      aria-valuetext=${now}
      max=${end}
      .value=${live(String(inspector.moment))}
      @input=${({ target }: { target: HTMLInputElement }) => inspector.seek(target.valueAsNumber)}
    />
    <output>${now}</output>
  </div>`;
}

function legend({ causes, loop, findings, search }: Inspector): TemplateResult {
  return html`<ul class="legend" aria-label="Legend">
    <li><i class="swatch selected"></i>Selected</li>
    <li><i class="swatch lit"></i>Its causes</li>
    <li><i class="swatch later"></i>Yet to run</li>
    ${causes.depth > 0 ? html`<li><i class="elbow"></i>Nested</li>` : nothing}
    ${search.matches.size > 0 ? html`<li><i class="swatch found"></i>Found</li>` : nothing}
    ${loop.size > 0 ? html`<li><i class="swatch looping"></i>In the loop</li>` : nothing}
    ${findings.all.length > 0 ? html`<li><i class="flag">!</i>Audit finding</li>` : nothing}
    <li class="keys"><kbd>,</kbd><kbd>.</kbd> step <kbd>Esc</kbd> deselect</li>
  </ul>`;
}

/**
 * The keys that work wherever the focus is. Returns whether it was one of them. They go by character, and failing that
 * by position, for a layout on which a move has taken the character's key.
 */
export function stepByKey(inspector: Inspector, { key, code }: KeyboardEvent): boolean {
  if (key === '.' || (code === 'Period' && key !== ',')) inspector.forward();
  else if (key === ',' || code === 'Comma') inspector.back();
  else if (key === 'Escape') inspector.select(undefined);
  else return false;
  return true;
}
