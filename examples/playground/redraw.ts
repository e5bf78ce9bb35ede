/** The page is a function of its state. It is drawn again after every input, and when other work calls `redraw`. */
import { render, type TemplateResult } from 'lit-html';

let page: () => TemplateResult;

export function mount(view: () => TemplateResult): void {
  page = view;
  // On the window, so that every handler further in has already run.
  for (const type of ['click', 'input', 'change', 'keydown', 'hashchange']) addEventListener(type, redraw);
  redraw();
}

export function redraw(): void {
  render(page(), document.body);
}
