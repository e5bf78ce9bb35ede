/** The notes beside a graph. They start at the top for each report, and scroll to the answer when a job is selected. */
import { html } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { redraw } from '../redraw.js';
import type { Known } from './causes.js';
import type { Inspector } from './inspector.js';

let answered: Known | undefined;

export function panel(inspector: Inspector | undefined, notes: unknown): unknown {
  if (inspector?.selected !== answered) queueMicrotask(scrollToAnswer);
  answered = inspector?.selected;
  return keyed(inspector, html`<aside class="card" tabindex="-1">${notes}</aside>`);
}

/** Selects a job from within the panel. On a phone, the whole page may have to scroll to show the answer. */
export function choose(inspector: Inspector, known: Known | undefined): void {
  inspector.select(known);
  redraw();
  // As much of the answer as fits, and its heading in any case.
  for (const part of document.querySelectorAll('.why, .why > h2')) part.scrollIntoView({ block: 'nearest' });
}

/** Scrolls the panel alone, so that the graph or the board stays under the pointer. */
function scrollToAnswer(): void {
  const aside = document.querySelector('aside');
  if (!aside || !answered) return;
  const depth = aside.querySelector('.why')!.getBoundingClientRect().top - aside.getBoundingClientRect().top;
  if (depth < 0 || depth >= aside.clientHeight / 2) aside.scrollBy(0, depth - 10);
}
