import { html, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import { iconButton } from '../icons.js';
import { graph } from './graph.js';
import type { Inspector } from './inspector.js';
import { count } from './jobs.js';

/** The graph, with the controls that step through it and its legend. */
export function timeline(title: string, inspector: Inspector): TemplateResult {
  const { nodes, columns } = inspector.layout;
  return html`<section class="timeline card">
    <header>
      <h2>${title} <small>${count(nodes.length, 'step')} in ${count(columns.length, 'wave')}</small></h2>
      ${stepper(inspector)}
    </header>
    ${nodes.length > 0 ? graph(inspector) : html`<p class="blank">No job ran.</p>`}
    <ul class="legend" aria-label="Legend">
      <li><i class="swatch selected"></i>Selected</li>
      <li><i class="swatch lit"></i>Its causes</li>
      <li><i class="swatch later"></i>Yet to run</li>
      <li><i class="swatch looping"></i>In the loop</li>
      <li><i class="flag">!</i>Audit finding</li>
      <li class="keys"><kbd>,</kbd><kbd>.</kbd> step <kbd>Esc</kbd> deselect</li>
    </ul>
  </section>`;
}

function stepper(inspector: Inspector): TemplateResult {
  const end = inspector.layout.nodes.length + 1;
  const now = inspector.selected ? `after #${inspector.selected.entry.step}` : inspector.cursor === 0 ? 'start' : 'end';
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

/** The keys that work wherever the focus is. Returns whether it was one of them. */
export function stepByKey(inspector: Inspector, key: string): boolean {
  if (key === '.') inspector.forward();
  else if (key === ',') inspector.back();
  else if (key === 'Escape') inspector.seek(Infinity);
  else return false;
  return true;
}
