/** The page is a function of its state. It is drawn again after every input, and when other work calls `redraw`. */
import { render, type TemplateResult } from 'lit-html';

let page: () => TemplateResult;

export function mount(view: () => TemplateResult): void {
  page = view;
  // On the window, so that every handler further in has already run.
  for (const type of ['click', 'input', 'change', 'keydown', 'hashchange']) addEventListener(type, redraw);
  redraw();
}

/** Drawing may move or remove what has the focus. It then goes back there, or to the nearest thing around it. */
export function redraw(): void {
  const path: HTMLElement[] = [];
  for (let at = document.activeElement as HTMLElement | null; at; at = at.parentElement) path.push(at);
  render(page(), document.body);
  if (document.activeElement !== document.body) return;
  path.find((at) => at.isConnected && (at === path[0] || at.hasAttribute('tabindex')))?.focus({ preventScroll: true });
}
