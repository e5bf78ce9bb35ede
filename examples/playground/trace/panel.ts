import { html } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import type { Known } from './causes.js';
import type { Inspector } from './inspector.js';

let answered: Known | undefined;

/** The notes beside a graph. They start at the top for each report, and scroll to the answer when a job is selected. */
export function panel(inspector: Inspector | undefined, notes: unknown): unknown {
  if (inspector?.selected !== answered) queueMicrotask(revealAnswer);
  answered = inspector?.selected;
  return keyed(inspector, html`<aside class="card" tabindex="-1">${notes}</aside>`);
}

/** Not while the panel is being used, since that would pull a list from under the pointer. */
function revealAnswer(): void {
  const aside = document.querySelector('aside')!;
  const depth = aside.querySelector('.why')!.getBoundingClientRect().top - aside.getBoundingClientRect().top;
  const isInView = depth >= 0 && depth < aside.clientHeight / 2;
  if (answered && !isInView && !aside.contains(document.activeElement)) aside.scrollBy(0, depth - 10);
}
